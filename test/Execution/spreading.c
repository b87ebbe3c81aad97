// Nests whose levels the compiler spreads, cuts up or leaves to one thread, and line solvers.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o /dev/null 2>&1 | FileCheck %s
#define CHECK_LARGE_SIZES
#include "check.h"

static void threeLevels(int n, double *a, double *b, double *c) {
  double sum = 0;
#pragma acc parallel loop gang reduction(+ : sum)
  for (int k = 0; k < 2; k++) {
    const int plane = k * n * n;
#pragma acc loop worker reduction(+ : sum)
    for (int j = 0; j < n; j++)
#pragma acc loop vector reduction(+ : sum)
      // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: loop gang vector on blockIdx.x, threadIdx.x
      for (int i = 0; i < n; i++) {
        b[plane + j * n + i] += a[plane + j * n + i];
        sum += a[i];
      }
  }
  c[0] = sum;
}

static void keptSizes(int n, double *a, double *b, double *c) {
  // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: kernel {{.*}} has gangs of 96 threads
#pragma acc parallel loop gang vector_length(96)
  for (int j = 0; j < n; j++)
#pragma acc loop vector
    // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: loop gang vector on blockIdx.x, threadIdx.x
    for (int i = 0; i < n; i++)
      b[j * n + i] += a[i] * c[j];
}

static void parts(int n, double *a, double *b, double *c) {
  const int length = n == 67 ? 0 : n == 5 ? 13200 : n;
  double *wide = malloc((size_t)(n * length + 1) * sizeof *wide);
#pragma acc parallel loop gang create(wide[0 : n * length]) copy(a[0 : 9000], b[0 : 9000])
  // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: the 3 parts of this loop get a kernel each
  for (int j = 0; j < n; j++) {
    const int row = j * length;
#pragma acc loop vector
    for (int i = 0; i < length; i++)
      wide[row + i] = a[i % 9000] + j;
#pragma acc loop vector
    for (int i = 0; i < length / 2; i++)
      wide[row + i] += wide[row + length - 1 - i];
    b[j] = length > 0 ? wide[row] + wide[row + length / 3] : -1;
  }
  free(wide);
  (void)c;
}

static void windows(int n, double *a, double *b, double *c) {
  const int side = n % 5 + 2;
#pragma acc parallel loop gang collapse(2)
  // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: each iteration has one thread {{.*}} if the launch
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++) {
      double sum = 0;
#pragma acc loop vector collapse(2) reduction(+ : sum)
      for (int u = 0; u < side; u++)
        for (int v = 0; v < side; v++)
          sum += a[(j + u) * n + i + v] * c[u * side + v];
      b[j * n + i] = sum;
    }
#pragma acc parallel loop gang
  // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: each iteration has one thread {{.*}} are short
  for (int j = 0; j < n * n; j++) {
    double terms[3];
#pragma acc loop vector
    for (int u = 0; u < 3; u++)
      terms[u] = a[j + u] * u;
    c[j] = terms[1] - terms[2];
  }
}

static void lines(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang
  for (int k = 0; k < 2; k++)
#pragma acc loop vector
    for (int j = 0; j < n; j++) {
      // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: elements of 'b' stay in registers
      for (int i = 2; i < n; i++) {
        const int here = (k * n + i) * n + j, before = here - n;
        b[here] = a[here] + b[before] - b[before - n];
      }
      // CHECK-DAG: spreading.c:[[@LINE+1]]: remark: elements of 'c' stay in registers
      for (int i = n - 2; i >= 0; i--)
        c[(k * n + i) * n + j] -= c[(k * n + i + 1) * n + j];
    }
}

// All the elements of such a line are one.
static void strideOfZero(int n, double *a, double *b, double *c) {
  const int stride = n % 2;
#pragma acc parallel loop copy(b[0 : 9 * n])
  for (int j = 0; j < n; j++)
    for (int i = 1; i < 9; i++) {
      b[9 * j + i * stride] += a[i];
      c[j] += b[9 * j + (i - 1) * stride];
    }
}

static void overlappingLines(int n, double *a, double *b, double *c) {
  double *same = a + 1;
#pragma acc parallel loop copy(a[0 : 10 * n + 1])
  for (int j = 0; j < n; j++)
    for (int i = 1; i < 9; i++) {
      a[10 * j + i] += a[10 * j + i - 1];
      same[10 * j + i - 1] -= b[i] + c[j];
    }
}

int main(void) {
  COMPARE(threeLevels);
  COMPARE(keptSizes);
  COMPARE(parts);
  COMPARE(windows);
  COMPARE(lines);
  COMPARE(strideOfZero);
  COMPARE(overlappingLines);
  return finish();
}
