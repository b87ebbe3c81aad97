// The clauses of `#pragma openarc cuda`, and OpenARC's other pragmas, change no result.
// RUN: %execute %s %t
#include "check.h"

struct Pair {
  short low, high;
  float weight;
};

static double grid[70][72];

static void constantAndTexture(int n, double *a, double *b, double *c) {
  const double weights[3] = {1, 2, 3};
  struct Pair pairs[70] = {{1, 2, 3}, {4, 5, 6}};
  for (int i = 0; i < n; i++)
    grid[i][i] = i;
#pragma openarc cuda constant(weights, c) texture(a, pairs, grid)
#pragma acc parallel loop copyin(c[2 : 8])
  for (int i = 0; i < n; i++)
    b[i] = weights[i % 3] * a[i] + *(a + i + 1) + c[2 + i % 8] + pairs[i % 2].high + grid[i][i];
}

static void fromADataConstructAndOverridden(int n, double *a, double *b, double *c) {
#pragma acc data copyin(a[0 : 80], c[0 : 80])
#pragma openarc cuda constant(a) texture(c)
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] = a[i] + c[i];
#pragma acc parallel loop
#pragma openarc cuda noconstant(a), notexture(c)
    for (int i = 0; i < n; i++)
      b[i] += a[i + 1] * c[i];
  }
}

static void shifted(int n, double *to, const double *from) {
#pragma openarc cuda texture(from)
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    to[2 * i] = 5;
    to[2 * i + 1] = from[2 * i];
  }
#pragma openarc cuda sharedRO(from)
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    to[2 * i] += 1;
    to[2 * i + 1] += from[2 * i];
  }
}

static void overlappingArrays(int n, double *a, double *b, double *c) {
  shifted(n, a, a);
  shifted(n, b, c);
}

static void stagedStencils(int n, double *a, double *b, double *c) {
#pragma acc parallel loop vector_length(64)
#pragma openarc cuda sharedRO(a)
  for (int i = 1; i < n * n; i++)
    b[i] = a[i - 1] + 2 * a[i] + a[i + 1];
#pragma openarc cuda sharedRO(a)
#pragma acc kernels
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      c[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + a[i * n + j + 1];
  memcpy(grid, a, sizeof grid);
#pragma openarc cuda sharedRO(grid)
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = grid[j][i] + (i > 0 ? grid[j][i - 1] : 0);
}

static void stagedAndStoredBack(int n, double *a, double *b, double *c) {
#pragma openarc cuda sharedRW(a, b)
#pragma acc parallel loop
  for (int i = 0; i < n * n; i++) {
    a[2 * i] += 1;
    if (i % 3 == 0)
      b[i] = a[2 * i];
  }
#pragma openarc cuda sharedRW(c)
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
    for (int round = 0; round < 3; round++) {
#pragma acc loop vector
      for (int j = 0; j < 40; j++)
        c[i * 50 + j] += j + round;
    }
}

static void stagedTable(int n, double *a, double *b, double *c) {
  (void)c;
  double table[19];
  double total = 0;
  for (int i = 0; i < 19; i++)
    table[i] = i * i;
#pragma openarc cuda sharedRO(table)
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < n * n; i++)
    total += table[(int)a[i] + 6];
  b[0] = total;
}

static void elementsInRegisters(int n, double *a, double *b, double *c) {
#pragma openarc cuda registerRW(c[i]) registerRO(b[i : 1], n)
#pragma acc parallel loop gang vector
  for (int i = 0; i < n; i++)
    for (int k = 0; k < i; k++)
      c[i] += a[k * n + i] * b[i];
#pragma openarc cuda registerRW(a[2 * i]) registerRO(b[i]) noregister(b)
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    a[2 * i] += b[i];
    if (i % 2 == 0)
      a[2 * i] *= b[i];
  }
}

static void privateArrays(int n, double *a, double *b, double *c) {
  (void)c;
  double near[4], far[100], sum = 0, t;
#pragma openarc cuda sharedRW(near, sum, t, inside) global(far)
#pragma acc parallel loop private(near, far, t) reduction(+ : sum)
  for (int i = 0; i < n * n; i++) {
    double inside[2] = {1, a[i]};
    t = a[i];
    for (int k = 0; k < 100; k++)
      far[k] = near[k % 4] = t + k;
    sum += near[i % 4] + far[i % 100] + inside[i % 2];
  }
  b[0] = sum;
}

static void arraysOfAGang(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang
#pragma openarc cuda noshared(first) sharedRW(second, scale) global(third)
  for (int i = 0; i < n; i++) {
    double first[70], second[70], third[70];
    double scale = a[i];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      first[j] = second[j] = third[j] = a[i * n + j] * scale;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[i * n + j] = first[n - 1 - j] + second[j / 2] + third[0];
  }
}

static void moreThan48Kilobytes(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang copyin(a[0 : 9000])
  for (int i = 0; i < n % 3; i++) {
    double all[9000], few[3];
#pragma acc loop vector
    for (int j = 0; j < 9000; j++)
      all[j] = a[j] + i;
    few[1] = all[8999];
#pragma acc loop vector
    for (int j = 0; j < 9000; j++)
      b[i * 9000 + j] = all[8999 - j] + few[1];
  }
}

// clang-format off
#pragma openarc #define ROWS (n / 2)
#pragma openarc #define BOTH copy(a[0 : \ROWS * n])
// clang-format on

static void transformations(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels loop gang worker BOTH
#pragma openarc transform permute(j, i) noploopswap
  for (int i = 0; i < n / 2; i++)
    for (int j = 0; j < n; j++) {
#pragma openarc transform unroll(4)
      for (int k = 0; k < j; k++)
        a[i * n + j] += k;
    }
}

static void permuteOverlapping(int n, double *a, double *b, double *c) {
  double (*to)[8] = (double (*)[8])(a + 7), (*from)[8] = (double (*)[8])a;
#pragma acc kernels copy(a[0 : 8 * n + 7])
#pragma openarc transform permute(j, i)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      to[i][j] = from[i][j] + 1;
  b[0] = c[0];
}

static void permuteRecurrence(int n, double *a, double *b, double *c) {
#pragma acc kernels copy(a[0 : 8 * n])
#pragma openarc transform permute(j, i)
  for (int i = 1; i < n; i++)
    for (int j = 1; j < 8; j++)
      a[i * 8 + j] = (a[(i - 1) * 8 + j] - a[i * 8 + j - 1]) / 2;
  b[0] = c[0];
}

#define AT(array, index) array[index]

static void otherSpellings(int n, double *a, double *b, double *c) {
#pragma openarc cuda sharedRO(b) registerRW(c[i])
#pragma acc parallel loop gang vector
  for (int i = 0; i < n; i++)
    for (int k = 0; k < 3; k++) {
      AT(c, i) += AT(b, i + k);
      *(c + i) -= a[i];
    }
}

static void twoPlacesForOneArray(int n, double *a, double *b, double *c) {
#pragma openarc cuda sharedRO(a) texture(a) constant(c) sharedRO(c)
#pragma acc parallel loop copyin(c[0 : 8])
  for (int i = 0; i < n; i++)
    b[i] = a[i] + a[i + 1] + c[i % 8];
}

int main(void) {
  COMPARE(constantAndTexture);
  COMPARE(fromADataConstructAndOverridden);
  COMPARE(overlappingArrays);
  COMPARE(stagedStencils);
  COMPARE(stagedAndStoredBack);
  COMPARE(stagedTable);
  COMPARE(elementsInRegisters);
  COMPARE(privateArrays);
  COMPARE(arraysOfAGang);
  COMPARE(moreThan48Kilobytes);
  COMPARE(twoPlacesForOneArray);
  COMPARE(transformations);
  COMPARE(permuteOverlapping);
  COMPARE(permuteRecurrence);
  COMPARE(otherSpellings);
  return finish();
}
