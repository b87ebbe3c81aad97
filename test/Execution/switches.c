// A `switch` may choose among parallel loops, in a gang or between kernels.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o /dev/null 2>&1 | FileCheck %s
#include "check.h"

static void inGang(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang copy(a[0 : n], b[0 : n * n], c[0 : n])
  for (int row = 0; row < n; row++) {
    switch ((unsigned)row % 7 - 1) {
    case 0:
      c[row] += 1;
      __attribute__((fallthrough));
    default:
    case 4:
#pragma acc loop vector
      // CHECK: switches.c:[[@LINE+1]]: remark: loop vector
      for (int i = 0; i < n; i++)
        b[row * n + i] += a[i];
      break;
    case -1U: {
      double sum = 0;
#pragma acc loop vector reduction(+ : sum)
      for (int i = 0; i < n; i++)
        sum += a[i];
      c[row] = sum;
      break;
    }
    case 2:
      continue;
    case 3:
      break;
    }
    c[row] *= 2;
  }
}

enum Step { ADD, SCALE, NONE };

static void betweenKernels(int n, double *a, double *b, double *c) {
  const enum Step step = (enum Step)(n % 3);
#pragma acc parallel copy(a[0 : n], b[0 : n], c[0 : n])
  switch (step) {
  case SCALE:
#pragma acc loop
    // CHECK: switches.c:[[@LINE+1]]: remark: loop gang vector
    for (int i = 0; i < n; i++)
      b[i] *= c[i];
    break;
  case NONE:
  case ADD:
#pragma acc loop
    for (int i = 0; i < n; i++)
      b[i] += a[i];
  }
}

int main(void) {
  COMPARE(inGang);
  COMPARE(betweenKernels);
  return finish();
}
