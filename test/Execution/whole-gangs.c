// A `vector_length` on an outer loop gives the size of a gang, and not the lanes of a loop inside
// that has no directive.
// RUN: %execute %s %t
// RUN: acc2cuda -Minfo %s -o %t.cu 2>&1 | FileCheck %s
#include "check.h"

static void sparseRows(int n, double *a, double *b, double *c) {
  int starts[68];
  for (int i = 0; i <= n; i++)
    starts[i] = i * (i + 1) / 2;
  const int count = starts[n];
#pragma acc parallel loop vector_length(128) copyin(starts[0 : n + 1], a[0 : count]) copy(b[0 : n])
  // CHECK: :[[@LINE+1]]: remark: loop gang worker
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = starts[i]; k < starts[i + 1]; k++)
      sum += a[k];
    b[i] = sum;
  }
#pragma acc parallel loop vector_length(96) copyin(starts[0 : n + 1], b[0 : n]) copy(c[0 : count])
  // CHECK: :[[@LINE-1]]: remark: kernel {{.*}} has gangs of 32 x 3 threads
  for (int i = 0; i < n; i++)
    for (int k = starts[i]; k < starts[i + 1]; k++)
      c[k] += b[i];
}

/// The inner loop walks no memory, so it gains nothing from neighbouring threads.
static void oneElement(int n, double *a, double *b, double *c) {
  const int size = n / 9;
#pragma acc parallel loop vector_length(64) copy(a[0 : n])
  // CHECK: :[[@LINE+1]]: remark: loop gang vector
  for (int i = 0; i < n; i++)
    for (int k = i * size; k < (i + 1) * size; k++) {
#pragma acc atomic
      a[i] += k % 2;
    }
}

static void normalised(int n, double *a, double *b, double *c) {
  const int m = n % 40 + 1;
#pragma acc parallel loop vector_length(64) copyin(a[0 : n * m]) copy(b[0 : n * m])
  // CHECK: :[[@LINE+1]]: remark: loop gang worker
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < m; j++)
      b[i * m + j] += a[i * m + j];
    for (int j = 0; j < m; j++)
      sum += b[i * m + m - 1 - j];
    for (int j = 0; j < m; j++)
      b[i * m + j] -= sum;
  }
}

static void schemes(int n, double *a, double *b, double *c) {
  float *x = (float *)calloc(n * n + 1, sizeof(float));
#pragma acc data copyin(a[0 : n * n]) copy(b[0 : n * n], c[0 : n * n], x[0 : n * n])
  {
#pragma acc parallel loop collapse(2) vector_length(256)
    // CHECK: :[[@LINE+1]]: remark: {{.*}} in squares
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i * n + j] = a[j * n + i];
#pragma acc parallel loop collapse(2) vector_length(256)
    // CHECK: :[[@LINE+1]]: remark: {{.*}} in tiles
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++) {
        double sum = 0;
        for (int k = 0; k < n; k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
#pragma acc parallel loop vector_length(96)
    // CHECK: :[[@LINE-1]]: remark: kernel {{.*}} has gangs of 96 threads
    // CHECK: :[[@LINE+1]]: remark: {{.*}} in wide loads
    for (int i = 0; i < n * n; i++)
      x[i] += (float)i;
#pragma acc parallel loop vector_length(160)
    // CHECK: :[[@LINE+1]]: remark: {{.*}} in strips of shared memory
    for (int i = 0; i < 20 * n * (n > 20); i++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += a[j] * (i + j);
      b[i] = sum;
    }
  }
  for (int i = 0; i < n * n; i++)
    a[i] = x[i];
  free(x);
}

int main(void) {
  COMPARE(normalised);
  COMPARE(schemes);
  COMPARE(sparseRows);
  COMPARE(oneElement);
  return finish();
}
