// Regions call the file's own functions and the math library.
// RUN: %execute %s %t
#include "check.h"

#include <assert.h>
#include <math.h>

static const double gravity = 9.5;

#pragma acc routine seq
static double square(double x) { return x * x; }

static int factorial(int k);
#pragma acc routine(factorial) seq

static int factorial(int k) { return k < 2 ? 1 : k * factorial(k - 1); }

static double weight(double mass) { return gravity * square(mass); }

static double sumOf(const double *values, int count) {
  double sum = 0;
#pragma acc loop seq
  for (int i = 0; i < count; i++)
    sum += values[i];
  return sum;
}

static void split(double value, double *half, double *rest) {
  *half = floor(value / 2);
  *rest = value - *half;
}

static void accumulate(double *values, int at) { values[at + 1] += values[at]; }

static void withAndWithoutRoutine(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = weight(a[i]) + factorial(i % 6);
}

static void readingThroughAPointer(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc kernels copyin(a[0 : n * n])
  for (int i = 0; i < n; i++)
    b[i] = sumOf(a + i * n, n);
}

static void resultsThroughPointers(int n, double *a, double *b, double *c) {
  double half, rest;
#pragma acc kernels
  for (int i = 0; i < n * n; i++) {
    split(a[i], &half, &rest);
    split(half * rest, &b[i], &c[i]);
  }
}

static void hiddenDependence(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels copy(a[0 : n + 1])
  for (int i = 0; i < n; i++)
    accumulate(a, i);
}

static void mathLibrary(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int exponent;
    double x = fabs(a[i]) + 1;
    double sum = sin(x) + exp(-x) + log(x) + pow(x, 1.5) + pow(x, 2) + atan2(x, 2) + sqrt(i) +
                 frexp(x, &exponent);
    assert(!isnan(sum));
    b[i] = round(1000 * sum) + exponent + abs(i - 9) + floorf(sqrtf((float)x));
  }
}

static void switchesAndLabels(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    switch (i % 4) {
    case 0:
      continue;
    case 1:
      a[i] = 1;
      break;
    default:
      a[i] *= 2;
    }
    b[i] = 0;
  }
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      goto next;
    c[i] = 5;
  next:;
  }
}

int main(void) {
  COMPARE(withAndWithoutRoutine);
  COMPARE(readingThroughAPointer);
  COMPARE(resultsThroughPointers);
  COMPARE(hiddenDependence);
  COMPARE(mathLibrary);
  COMPARE(switchesAndLabels);
  return finish();
}
