// Regions in which an index or a local variable hides another variable that they use.
// RUN: %execute %s %t
#include "check.h"

static void repeatedNest(int n, double *a, double *b, double *c) {
  const int repeats = 1 + (c[0] > 100);
#pragma acc parallel loop vector_length(64) copyin(a[0 : n * n]) copy(b[0 : n * n])
  for (int i = 0; i < repeats; i++) {
#pragma acc loop vector collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i * n + j] = 2 * a[i * n + j];
  }
}

static void hiddenBound(int n, double *a, double *b, double *c) {
  const int m = n / 2;
#pragma acc parallel loop collapse(2) copyin(a[0 : n * n]) copy(b[0 : n * n])
  for (int i = 0; i < m; i++)
    for (int m = 0; m < n; m++)
      b[m * n + i] += a[m * n + i];
#pragma acc kernels copyin(a[0 : n * n]) copy(c[0 : n * n])
  for (int i = m; i < n; i++)
    for (int m = 1; m < n; m++)
      c[m * n + i] += a[m * n + i];
#pragma acc parallel loop tile(4, 8) copyin(a[0 : n * n]) copy(c[0 : n * n])
  for (int i = 0; i < m; i++)
    for (int m = 0; m < n; m++)
      c[i * n + m] += a[m * n + i];
}

static void hiddenInRows(int n, double *a, double *b, double *c) {
  const int m = n / 2;
#pragma acc parallel loop copyin(a[0 : n * n]) copy(b[0 : n * n])
  for (int i = m; i < n; i++)
#pragma acc loop
    for (int m = 1; m < n; m++)
      b[i * n + m] += a[i * n + m];
#pragma acc parallel loop collapse(4) copy(c[0 : 30 * n])
  for (int k = m; k < m + 2; k++)
    for (int m = 1; m < 4; m++)
      for (int i = 0; i < n; i++)
        for (int j = 0; j < 5; j++)
          c[((k % 2 * 3 + m - 1) * n + i) * 5 + j] += k;
}

static void deepNest(int n, double *a, double *b, double *c) {
  const int once = 1 + (c[0] > 100);
  const int side = n % 9;
#pragma acc parallel loop collapse(5) copyin(a[0 : 1000]) copy(b[0 : 1000])
  for (int i = 0; i < once; i++)
    for (int j = 0; j < once; j++)
      for (int i = 0; i < side; i++)
        for (int j = 0; j < side; j++)
          for (int k = 0; k < side; k++)
            b[(i * 9 + j) * 9 + k] += a[k];
}

static void usedAndThenHidden(int n, double *a, double *b, double *c) {
  int last = -1, step = 2;
  double sum = 0;
#pragma acc kernels copyin(a[0 : n]) copy(b[0 : n])
  for (int i = 0; i < n; i++) {
    last = i;
    sum += a[i] * step;
    double *last = b + i;
    const double sum = a[i] + 1, step = sum * 2;
    *last += sum + step;
  }
  c[0] = last;
  c[1] = sum;
}

int main(void) {
  COMPARE(usedAndThenHidden);
  COMPARE(repeatedNest);
  COMPARE(hiddenBound);
  COMPARE(hiddenInRows);
  COMPARE(deepNest);
  return finish();
}
