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

int main(void) {
  COMPARE(sparseRows);
  COMPARE(oneElement);
  return finish();
}
