// Neighbouring regions that share a kernel, and those that must not.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.sim
// RUN: env ACC2CUDA_NOTIFY=1 %t.sim 2>&1 | FileCheck %s
// RUN: env ACC2CUDA_CHECK=compare %t.sim compared
#include "check.h"

// CHECK: launch chain_{{[0-9]+}}_joined
// CHECK-NOT: launch chain_{{[0-9]+}},
static void chain(int n, double *a, double *b, double *c) {
  const double scale = 3;
  double sum = 1;
  int i = 0;
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (i = 0; i < n; i++)
      b[i] += a[i];
#pragma acc kernels
    for (int k = 0; k < n; k++) {
      const double i = b[k] * scale;
      c[k] = i + step;
    }
#pragma acc parallel loop reduction(+ : sum) present(c[0 : n])
    for (i = 0; i < n; i++)
      sum += c[i];
  }
  a[n] = sum;
}

// The last region needs a total that the first leaves to be fetched later.
// CHECK: launch totals_{{[0-9]+}}_joined
static void totals(int n, double *a, double *b, double *c) {
  double sum = 0;
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += a[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] += c[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      c[i] = b[i] + sum;
  }
}

// CHECK: launch overlapping_[[#@LINE+8]],
static void overlapping(int n, double *a, double *b, double *c) {
  const double *next = b + 1;
#pragma acc data copy(a[0 : n], b[0 : n + 1], c[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      c[i] = next[i] + a[i];
  }
}

// The first region's copy of `a` ends with it.
static void ownCopies(int n, double *a, double *b, double *c) {
#pragma acc data copy(b[0 : n], c[0 : n])
  {
#pragma acc parallel loop copyin(a[0 : n])
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
#pragma acc parallel loop copy(a[0 : n])
    for (int i = 0; i < n; i++)
      a[i] = b[i] + c[i];
  }
}

static void otherSection(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] += a[i];
#pragma acc parallel loop copy(a[100 : n])
    for (int i = 0; i < n; i++)
      a[100 + i] = b[i];
  }
}

// The host loop keeps the data, of which the first region owes nothing back.
static void kept(int n, double *a, double *b, double *c) {
  (void)c;
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] += a[i];
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] -= b[i];
  }
}

static void otherMacro(int n, double *a, double *b, double *c) {
  enum { SHIFT = 2 };
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n + SHIFT])
  {
#define SCALE 2
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] += SCALE * a[i];
#undef SCALE
#define SCALE 3
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += SCALE * b[i];
#pragma acc parallel loop present(c[SHIFT : n])
    for (int i = 0; i < n; i++)
      c[i + SHIFT] += SCALE * a[i];
  }
}

// Each region has its own value of `scale`.
static void presentScalar(void) {
  double a[4] = {1, 1, 1, 1};
  double scale = 2;
#pragma acc data copy(a) copyin(scale)
  {
    scale = 5;
#pragma acc kernels
    for (int i = 0; i < 4; i++)
      a[i] *= scale;
#pragma acc parallel loop firstprivate(scale)
    for (int i = 0; i < 4; i++)
      a[i] += scale;
  }
  EXPECT(a[3] == (hasOwnMemory() ? 7 : 10));
}

int main(int argc, char **argv) {
  (void)argv;
  COMPARE(chain);
  COMPARE(totals);
  COMPARE(overlapping);
  COMPARE(ownCopies);
  COMPARE(otherSection);
  COMPARE(kept);
  COMPARE(otherMacro);
  if (argc == 1)
    presentScalar();
  return finish();
}
