// Loops that are called independent, and whose iterations all update one place, always or only
// under a condition. The loops inside one that must run in order still get the whole device.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o %t.cu 2>&1 | FileCheck %s --implicit-check-not="one gang"
// RUN: FileCheck %s --check-prefix=CUDA < %t.cu
#include "check.h"

static void always(int n, double *a, double *b, double *c) {
#pragma acc parallel loop collapse(2)
  // CHECK-DAG: stated-races.c:[[@LINE+2]]:{{.*}} warning: {{.*}} of 'b', so it runs in order;
  // CHECK-DAG: stated-races.c:[[@LINE+1]]: remark: loop runs in order on the host
  for (int k = 0; k < 3; k++)
    // CHECK-DAG: stated-races.c:[[@LINE+1]]: remark: loop gang vector
    for (int i = 0; i < n * n; i++) {
      b[i] += a[k * n * n + i];
      c[k * n * n + i] = b[i];
    }
}

// CUDA-LABEL: void underFlag(
// CUDA: noteSerialVersion
// CUDA-NEXT: for (int k = 0;
// CUDA: region.launch({{.*}}_ordered, grid
static void underFlag(int n, double *a, double *b, double *c) {
  const int mode = n % 3;
  double sum = 0;
#pragma acc parallel loop collapse(3) reduction(+ : sum)
  // CHECK-DAG: stated-races.c:[[@LINE+2]]:{{.*}} warning: {{.*}} so it runs in order unless
  // CHECK-DAG: stated-races.c:[[@LINE+1]]: remark: loop gang vector on blockIdx.z
  for (int k = 0; k < 3; k++)
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++) {
        if (mode == 2)
          a[j * n + i] += k + 1;
        b[(k * n + j) * n + i] = a[(k * n + j) * n + i] + 2;
        sum += k;
      }
  c[0] = sum;
}

static void underLoadedFlag(int n, double *a, double *b, double *c) {
  int modes[1] = {0};
#pragma acc parallel loop
  // CHECK-DAG: stated-races.c:[[@LINE+2]]:{{.*}} warning: {{.*}} may write the same part of 'c'; if
  // CHECK-DAG: stated-races.c:[[@LINE+1]]: remark: loop gang vector
  for (int i = 0; i < n; i++) {
    if (modes[0] == 1)
      c[0] += 1;
    b[i] = a[i];
  }
}

// CUDA-LABEL: void shifted(
// CUDA: noteSerialVersion
// CUDA-NEXT: for (int j = 0;
static void shifted(int n, double *a, double *b, double *c) {
  double (*rows)[70] = (double (*)[70])a;
  const int shift = n % 2;
#pragma acc kernels copy(rows[0 : 70])
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      rows[j + shift][i] += rows[j][i];
  (void)b, (void)c;
}

int main(void) {
  COMPARE(always);
  COMPARE(underFlag);
  COMPARE(underLoadedFlag);
  COMPARE(shifted);
  return finish();
}
