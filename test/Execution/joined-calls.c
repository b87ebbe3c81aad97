// Regions of functions that are called in a row and share a kernel, and those that must not.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.sim
// RUN: env ACC2CUDA_NOTIFY=1 %t.sim 2>&1 | FileCheck %s
#include "check.h"

static double total;
static double bias = 3;

static void scale(int n, double by, const double *restrict from, double *restrict to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i] = by * from[i];
}

static void add(int count, float by, const double *x, double *y) {
  int k;
#pragma acc kernels copy(y[0 : count])
  for (k = 0; k < count; k++)
    y[k] += by * x[k] + bias;
}

static void clear(int n, double *restrict x) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    x[i] = i;
}

// CHECK: launch scale_{{[0-9]+}}_joined
// CHECK-NOT: launch add_
// CHECK: launch scale_{{[0-9]+}},
static void row(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n + 1], b[0 : n + 1], c[0 : n + 1])
  {
    for (int step = 0; step < 2; step++) {
      scale(n + 1, 2, a, b);
      add(n + 1, step - 2, b, c);
      clear(n + 1, a);
    }
    scale(n + 1, 3, c, b);
  }
}

// The same functions, with arguments that overlap or are absent. A `restrict` holds in one call.
static void others(int n, double *a, double *b, double *c) {
  double *next = b + 1;
#pragma acc data copy(a[0 : n], b[0 : n + 1])
  {
    scale(n, 2, a, b);
    add(n, 1, b, next);
    clear(n, a);
    bias = 3;
    scale(n, 2, a, b);
    add(n, 1, b, c);
    clear(n, a);
  }
}

static void twice(int n, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    y[i] += 2 * x[i];
}

// CHECK: launch twice_{{[0-9]+}}_joined
static void repeated(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  {
    twice(n, a, b);
    twice(n, b, a);
    twice(n, a, c);
  }
}

static void gather(int n, const double *x) {
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < n; i++)
    total += x[i];
}

// Its parameter has the name of the variable that `lift` uses.
static void shift(int n, double bias, double *x) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    x[i] -= bias;
}

static void lift(int n, double *x) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    x[i] += bias;
}

static void dependent(int n, double *a, double *b, double *c) {
  total = 0;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
    gather(n, a);
    shift(n, total, a);
    lift(n, a);
  }
  c[0] = total + b[0];
}

int main(void) {
  COMPARE(row);
  COMPARE(others);
  COMPARE(repeated);
  COMPARE(dependent);
  return finish();
}
