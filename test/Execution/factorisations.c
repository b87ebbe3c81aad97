// Loops of eliminations that run in blocks. Their arithmetic is unsigned, or picks a minimum, so
// that any change in the order of a cell's updates would show exactly.
// RUN: %execute %s %t
// RUN: acc2cuda --remarks=/dev/stdout %s -o /dev/null | grep -c "blocked over" | FileCheck %s
// CHECK: 9
#define CHECK_LARGE_SIZES
#include "check.h"

static unsigned *numbers(int count, const double *from) {
  unsigned *values = (unsigned *)malloc((count + 1) * sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = (unsigned)(from[i] + 6) * 2654435761U + i;
  return values;
}

static void keep(int count, unsigned *values, double *into) {
  for (int i = 0; i < count; i++)
    into[i] = values[i];
  free(values);
}

static void decomposition(int n, double *a, double *b, double *c) {
  unsigned *m = numbers(n * n, a);
  (void)c;
#pragma acc data copy(m[0 : n * n])
  for (int k = 0; k < n - 1; k++) {
#pragma acc parallel loop
    for (int i = k + 1; i < n; i++)
      m[i * n + k] = m[i * n + k] * 3 + m[k * n + k];
#pragma acc parallel loop collapse(2)
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        m[i * n + j] = m[i * n + j] * 5 - m[i * n + k] * m[k * n + j] + k;
  }
  keep(n * n, m, b);
}

/// The loop is in the region, the matrix is stored by columns, and only a triangle changes.
static void symmetric(int n, double *a, double *b, double *c) {
  unsigned *m = numbers(n * n, a);
  (void)c;
#pragma acc kernels copy(m[0 : n * n])
  for (int k = 0; k < n; k++) {
    m[k * n + k] = m[k * n + k] * 7 + 1;
    for (int i = k + 1; i < n; i++)
      m[k * n + i] ^= m[k * n + k];
#pragma acc loop independent
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j <= i; j++)
        m[j * n + i] = m[j * n + i] * 3 - m[k * n + i] * m[k * n + j];
  }
  keep(n * n, m, b);
}

/// Each row works out its factor first, and one loop stores it and the other overwrites its cell.
static void factors(int n, double *a, double *b, double *c) {
  const int pitch = n + 3;
  unsigned *m = numbers(n * pitch, a);
  int i, j, k;
#pragma acc data copy(m[0 : n * pitch])
  {
    for (k = 0; k < n; k++) {
#pragma acc parallel loop
      for (i = k + 1; i < n; i++) {
        const unsigned factor = m[i * pitch + k] ^ m[k * pitch + k];
        m[i * pitch + k] = factor;
        for (j = k + 1; j <= n; j++)
          m[i * pitch + j] -= factor * m[k * pitch + j];
      }
    }
    c[0] = k;
    for (k = 2; k <= n - 2; k++) {
      const int next = k + 1;
#pragma acc parallel loop async(1)
      for (i = next; i < n; i++) {
        const unsigned factor = m[i * pitch + k] + m[k * pitch + k];
        for (j = k; j < n; j++)
          m[i * pitch + j] -= factor * m[k * pitch + j];
      }
    }
#pragma acc wait
  }
  keep(n * pitch, m, b);
}

/// Each cell gets all of its updates in the step that finishes it.
static void crout(int n, double *a, double *b, double *c) {
  unsigned *m = numbers(n * n, a), sum;
  int i, j, k;
  (void)c;
#pragma acc data copy(m[0 : n * n])
  for (i = 0; i < n; i++) {
#pragma acc parallel loop
    for (j = i; j < n; j++) {
      sum = m[i * n + j];
      for (k = 0; k < i; k++)
        sum = 3 * sum - m[i * n + k] * m[k * n + j];
      m[i * n + j] = sum + 1;
    }
#pragma acc parallel loop
    for (j = i + 1; j < n; j++) {
      sum = m[j * n + i];
      for (k = 0; k < i; k++)
        sum = 3 * sum - m[j * n + k] * m[k * n + i];
      m[j * n + i] = sum ^ m[i * n + i];
    }
  }
  keep(n * n, m, b);
}

static void shortestPaths(int n, double *a, double *b, double *c) {
  double (*d)[n + 1] = (double (*)[n + 1]) a;
  (void)b, (void)c;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      d[i][j] = i == j ? 0 : (d[i][j] + 7) * (d[i][j] + 7) + (i * j) % 101;
#pragma acc data copy(d[0 : n])
  for (int k = 0; k < n; k++) {
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        if (d[i][k] + d[k][j] < d[i][j])
          d[i][j] = d[i][k] + d[k][j];
  }
}

static void triangularSolves(int n, double *a, double *b, double *c) {
  const int sides = n / 2 + 1;
  unsigned *l = numbers(n * n, a), *x = numbers(n * sides, b), *y = numbers(n, c);
#pragma acc data copyin(l[0 : n * n]) copy(x[0 : n * sides], y[0 : n])
  {
    for (int k = 0; k < n; k++) {
#pragma acc parallel loop
      for (int j = 0; j < sides; j++)
        x[k * sides + j] += l[k * n + k];
#pragma acc parallel loop collapse(2)
      for (int i = k + 1; i < n; i++)
        for (int j = 0; j < sides; j++)
          x[i * sides + j] = 3 * x[i * sides + j] - l[i * n + k] * x[k * sides + j];
    }
    for (int k = 0; k < n; k++) {
#pragma acc serial
      y[k] ^= l[k * n + k];
#pragma acc parallel loop
      for (int i = k + 1; i < n; i++)
        y[i] = 3 * y[i] - l[i * n + k] * y[k];
    }
  }
  free(l);
  keep(n * sides, x, b);
  keep(n, y, c);
}

static void eliminate(int n, int pitch, unsigned *m, const unsigned *weights) {
  for (int k = 0; k < n; k++) {
#pragma acc kernels
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        m[i * pitch + j] += m[i * pitch + k] * m[k * pitch + j] + weights[j];
  }
}

/// The tests at launch fail: the rows overlap, the weights are in the matrix, or no data is present.
static void fallbacks(int n, double *a, double *b, double *c) {
  n = n > 40 ? 40 : n;
  unsigned *m = numbers(n * n, a), *weights = numbers(n, c);
#pragma acc data copy(m[0 : n * n], weights[0 : n])
  {
    eliminate(n, n, m, weights);
    eliminate(n, n / 2, m, weights);
    eliminate(n, n, m, m + n * (n / 2));
  }
  eliminate(n, n, m, weights);
  free(weights);
  keep(n * n, m, b);
}

int main(void) {
  COMPARE(decomposition);
  COMPARE(symmetric);
  COMPARE(factors);
  COMPARE(crout);
  COMPARE(shortestPaths);
  COMPARE(triangularSolves);
  COMPARE(fallbacks);
  return finish();
}
