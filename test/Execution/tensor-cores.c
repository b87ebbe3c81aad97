// Products in double precision, which a GPU computes on its tensor cores.
// RUN: %execute %s %t -O1
// RUN: acc2cuda -Minfo %s -o %t.cu 2>&1 | FileCheck %s
#define CHECK_LARGE_SIZES
#include "check.h"

static void plain(int n, double *a, double *b, double *c) {
  const int m = n + 3, depth = n + 5;
#pragma acc parallel loop collapse(2) copyin(a[0 : n * depth], b[0 : depth * m]) copy(c[0 : n * m])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} on tensor cores
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < depth; k++)
        sum += a[i * depth + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

static void scaledAndTurned(int n, double *a, double *b, double *c) {
  const double alpha = n % 5 - 1;
#pragma acc kernels copyin(a[0 : n * n], b[0 : n * n]) copy(c[0 : n * n])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} on tensor cores
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double left = 2 * c[i * n + j];
      for (int k = 1; k < n; k++)
        left = left - alpha * b[j * n + k] * a[k * n + i];
      c[i * n + j] = left;
    }
}

static void noProduct(int n, double *a, double *b, double *c) {
#pragma acc parallel loop collapse(2) copyin(a[0 : n * n], b[0 : n * n]) copy(c[0 : n * n])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} cells a thread{{$}}
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += k * a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

int main(void) {
  COMPARE(plain);
  COMPARE(scaledAndTurned);
  COMPARE(noProduct);
  return finish();
}
