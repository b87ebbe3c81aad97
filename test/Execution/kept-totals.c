// Regions that start before the host has the totals of the one before, and those that must not.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -lm -o %t.sim
// RUN: env ACC2CUDA_NOTIFY=1 %t.sim 2>&1 | FileCheck %s
// RUN: env ACC2CUDA_CHECK=compare %t.sim
#include "check.h"

#include <math.h>

static int offset = 2;

// CHECK: launch solver_{{[0-9]+}}_scalars
static void solver(int n, double *a, double *b, double *c) {
  double old = 8;
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  for (int step = 0; step < 7; step++) {
    double most = 1;
    double next = 0;
#pragma acc parallel loop reduction(max : most)
    for (int i = 0; i < n; i++)
      most = fmax(most, fabs(a[i]));
    const double alpha = old / most;
    const int end = n - offset;
#pragma acc kernels
    for (int i = 0; i < end; i++) {
      b[i] = a[i] * alpha;
      next += a[i] + offset;
    }
    const float beta = (float)(sqrt(fabs(next)) / old);
    old = most;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      c[i] = b[i] * beta;
    a[n + step] = alpha, b[n + step] = beta, c[n + step] = next;
  }
}

// The second total starts from a value that the host gives it in between.
// CHECK: launch counts_{{[0-9]+}}_scalars
static void counts(int n, double *a, double *b, double *c) {
  int count = 0;
  long sum = 5;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop reduction(+ : count, sum)
    for (int i = 0; i < n; i++) {
      count += a[i] > 0;
      sum += 3;
    }
    const long before = sum;
    sum = 100;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += (long)b[i] * count + before;
  }
  c[0] = count, c[1] = (double)sum;
}

// The arrays overlap, so one thread runs the second loop.
static void overlapping(int n, double *a, double *b, double *c) {
  double *next = b + 1;
  double first = 0;
  double second = 0;
#pragma acc data copy(a[0 : n], b[0 : n + 1])
  {
#pragma acc kernels
    for (int i = 0; i < n; i++)
      first += a[i];
    first /= 4;
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      next[i] = b[i] + first;
      second += b[i];
    }
  }
  c[0] = first, c[1] = second;
}

// The first region changes `factor` as it ends, and the second one's data is absent.
static void absent(int n, double *a, double *b, double *c) {
  double factor = 1;
  double *target = &factor;
  double sum = 0;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop reduction(+ : sum) copy(target[0 : 1])
    for (int i = 0; i < n; i++) {
      sum += a[i];
      if (i == 0)
        *target = 3;
    }
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += b[i] * factor;
    sum /= 2;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      c[i] += sum;
  }
}

// The host needs the total for a clause.
static void inClause(int n, double *a, double *b, double *c) {
  double count = 0;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop reduction(+ : count)
    for (int i = 0; i < n; i++)
      count += 1;
#pragma acc parallel loop present(b[0 : (int)count])
    for (int i = 0; i < n; i++)
      b[i] += a[i] * count;
  }
  c[0] = count;
}

int main(void) {
  COMPARE(inClause);
  COMPARE(solver);
  COMPARE(counts);
  COMPARE(overlapping);
  COMPARE(absent);
  return finish();
}
