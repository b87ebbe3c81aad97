// Row reductions of every shape, histograms, and nests that are fused.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu -Minfo=accel 2>&1 | FileCheck %s
#define CHECK_LARGE_SIZES
#include "check.h"

static void timesVector(int rows, int columns, const double *a, const double *x, double *y) {
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]: remark: loop gang worker on blockIdx.x, threadIdx.y
  for (int i = 0; i < rows; i++)
#pragma acc loop
    // CHECK: :[[@LINE+1]]: remark: 'y[i]' is kept in a register
    for (int j = 0; j < columns; j++)
      y[i] += a[i * columns + j] * x[j];
}

static void rowShapes(int n, double *a, double *b, double *c) {
  timesVector(n, n, a, b, c);
  timesVector(3, 20 * n, a, b, c);
  timesVector(8 * n, 7, a, b, c);
  timesVector(n, 0, a, b, c);
}

static void columns(int n, double *a, double *b, double *c) {
#pragma acc kernels
  for (int j = 0; j < n; j++) {
    c[j] = 0;
    for (int i = 0; i < n + 1; i++)
      c[j] = c[j] + a[i * n + j] * b[i];
    c[j] /= 2;
  }
}

static void sparseRows(int n, double *a, double *b, double *c) {
  int *starts = (int *)calloc(n + 1, sizeof(int));
  for (int i = 0; i < n; i++)
    starts[i + 1] = starts[i] + i * 7 % n;
#pragma acc parallel loop copyin(starts[0 : n + 1], a[0 : starts[n]], b[0 : 5])
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
      sum += a[k] * b[k % 5];
    c[i] = sum;
  }
  free(starts);
}

static void histograms(int n, double *a, double *b, double *c) {
  int counts[19] = {0};
  double *weights = c + 100;
  // CHECK: :[[@LINE+2]]: remark: each gang adds to its own copy of 'counts'
  // CHECK: :[[@LINE+1]]: remark: each gang adds to its own copy of 'weights'
#pragma acc parallel loop reduction(+ : counts) copy(weights[-6 : 19])
  for (int i = 0; i < n * n; i++) {
    const int bin = (int)a[i];
    counts[bin + 6]++;
#pragma acc atomic
    weights[bin] -= b[i];
  }
  for (int i = 0; i < 19; i++)
    c[i] = counts[i];
}

static void chain(int n, double *a, double *b, double *c) {
  double sum = 0;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
    // CHECK: :[[@LINE+1]]: remark: loop is fused
    for (int i = 0; i < n; i++) {
      const double twice = b[i];
      sum += twice;
      c[i] = twice + 1;
    }
    // CHECK-NOT: loop is fused
    for (int i = 0; i < n; i++)
      a[i] = c[i + 1];
  }
  c[n + 1] = sum;
}

static void fusion(int n, double *a, double *b, double *c) {
  chain(n, a, b, c);
  chain(n, a, b, b + 1);
}

static void sumOverAll(int sums, int terms, const double *x, double *y, double *z) {
#pragma acc parallel loop copyin(x[0 : terms]) copy(y[0 : sums])
  for (int i = 0; i < sums; i++) {
    double sum = y[i];
    for (int j = 0; j < terms; j++)
      sum += x[j] * (i - j % 3);
    y[i] = sum;
  }
#pragma acc parallel loop vector_length(96) copyin(x[0 : terms]) copy(z[0 : sums])
  for (int i = 0; i < sums; i++) {
    double sum = 0;
    for (int j = 0; j < terms; j++)
      sum += x[j] > z[i] ? x[j] : 1;
    z[i] = sum;
  }
}

static void fewLongSums(int n, double *a, double *b, double *c) {
  sumOverAll(n % 7, 40 * n, a, b, c);
}

int main(void) {
  COMPARE(fewLongSums);
  COMPARE(rowShapes);
  COMPARE(columns);
  COMPARE(sparseRows);
  COMPARE(histograms);
  COMPARE(fusion);
  return finish();
}
