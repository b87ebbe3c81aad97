// Every canonical form of a loop visits the same indices as it does serially.
// RUN: %execute %s %t
#include "check.h"

#include <assert.h>

#include <limits.h>

static void comparisons(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (int i = 0; i <= n * n; ++i)
    a[i] += i;
#pragma acc parallel loop
  for (int i = n * n; i > 0; i--)
    b[i] += i;
#pragma acc parallel loop
  for (int i = n; i >= 0; --i)
    c[i] += i;
#pragma acc parallel loop
  for (int i = 3; n > i; i++)
    c[100 + i] += i;
#pragma acc parallel loop
  for (int i = 0; i != n; i++)
    c[200 + i] += i;
#pragma acc parallel loop
  for (int i = n; i != 0; i--)
    c[300 + i] += i;
}

static void steps(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (int i = 1; i < 9 * n; i += 3)
    a[i] += i;
#pragma acc parallel loop
  for (int i = 9 * n; i >= 2; i -= 7)
    b[i] += i;
#pragma acc parallel loop
  for (int i = 0; i <= n; i = i + 2)
    c[i] += i;
#pragma acc parallel loop
  for (int i = 0; i < n; i = 5 + i)
    c[100 + i] += i;
#pragma acc parallel loop
  for (int i = n; i > 0; i = i - 4)
    c[200 + i] += i;
#pragma acc parallel loop
  for (int i = n; i > 0; i += -3)
    c[300 + i] += i;
}

static void runTimeSteps(int n, double *a, double *b, double *c) {
  int step = n / 8 + 1;
  int back = -step;
#pragma acc parallel loop
  for (int i = 2; i < 20 * n; i += step)
    a[i] += i;
#pragma acc kernels
  for (int i = 20 * n; i > 0; i -= step)
    b[i] += i;
#pragma acc parallel loop
  for (int i = n; i >= 0; i += back)
    c[i] += i;
}

static void indexTypes(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (size_t i = 0; i < (size_t)n * n; i++)
    a[i] += (double)i;
#pragma acc parallel loop
  for (unsigned i = n; i > 0; i--)
    b[i] += i;
#pragma acc parallel loop
  for (signed char i = -50; i < n; i++)
    b[200 + i] += i;
#pragma acc parallel loop
  for (unsigned short i = 2; i < n * n; i += 2)
    b[400 + i] += i;
#pragma acc parallel loop
  for (long long i = -n; i < n; i++)
    c[100 + i] += (double)i;
}

static void convertedBounds(int n, double *a, double *b, double *c) {
  size_t count = n;
  double limit = n / 2.0;
#pragma acc parallel loop
  for (int i = count - 1; i >= 0; i--)
    a[i] += i;
#pragma acc parallel loop
  for (int i = 0; i < limit; i++)
    b[i] += i;
#pragma acc parallel loop
  for (int i = n; i >= limit; i--)
    c[i] += i;
#pragma acc parallel loop
  for (int i = limit; i <= limit * 3; i++)
    c[100 + i] += i;
}

static void pointerIndices(int n, double *a, double *b, double *c) {
  double *end = b + n;
#pragma acc parallel loop
  for (double *p = a; p < a + n; p++)
    *p *= 2;
#pragma acc kernels
  for (double *p = b; p != end; ++p)
    p[0] += 1;
#pragma acc parallel loop
  for (double *p = c + 2 * n; p > c; p -= 2)
    p[-1] = p[0];
}

static void limitInMemory(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int limits[2] = {n / 2, n * n};
#pragma acc parallel loop copy(a[0 : CAPACITY])
  for (int i = limits[0]; i < limits[1]; i++)
    a[i] += i;
}

static void continues(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop
  for (int i = 0; i < n * n; i++) {
    if (i % 3 == 0)
      continue;
    a[i] += i;
  }
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      if (i == j)
        continue;
      b[i * n + j] = 1;
    }
}

static void endsOfTheRange(int n, double *a, double *b, double *c) {
  int top = INT_MAX;
  int bottom = INT_MIN;
#pragma acc parallel loop copy(a[0 : 70])
  for (int i = top - n; i < top; i++)
    a[top - i] += 1;
#pragma acc parallel loop copy(b[0 : 70])
  for (int i = bottom + n; i > bottom; i--)
    b[i - bottom] += 1;
#pragma acc parallel loop copy(c[0 : 70])
  for (int i = -2000000000; i < 1000000000 + n; i += 100000000)
    c[i / 100000000 + 20] += 1;
}

static void indexOutlivesLoop(int n, double *a, double *b, double *c) {
  (void)c;
  int i = -1;
  int j = -1;
#pragma acc kernels
  for (i = 0; i < n; i += 2)
    for (j = 1; j < n; j++)
      a[i * n + j] = i + j;
  b[0] = i;
  b[1] = j;
}

static void uncountedLoopsInside(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int steps = 0;
    for (int value = i + 1; value != 1; steps++)
      value = value % 2 == 0 ? value / 2 : 3 * value + 1;
    while (steps > 10)
      steps -= 7;
    do
      steps++;
    while (steps < 3);
    a[i] = steps;
  }
}

#define LAST n - 2
static void restatedTests(int n, double *a, double *b, double *c) {
  const size_t count = n;
#pragma acc parallel loop
  for (size_t i = 0; i + 1 < count; i++)
    a[i] += b[i + 1];
#pragma acc parallel loop
  for (size_t i = 0; i + 4 <= count; i += 4)
    b[i] += b[i + 3];
#pragma acc parallel loop
  for (int i = -3; i + 3 < LAST; i++)
    c[i + 3] += i;
#pragma acc parallel loop gang copy(a[0 : n + 1])
  for (int first = 0; first < n; first += 8)
#pragma acc loop vector
    for (int i = first; i < first + 8 && i < n; i++)
      a[i] *= first;
}

static int checked(int position) {
  assert(position >= 0);
  return position;
}

static void assertions(int n, double *a, double *b, double *c) {
#pragma acc parallel loop collapse(2) copy(a[0 : n * n + 1])
  for (int i = checked(1); i < checked(n); i++)
    for (int k = 0; k < checked(n - 1); k++)
      a[i * n + k] += i - k;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    assert(b[i] > -100);
    c[i] = b[i] * 2;
  }
#pragma acc parallel loop gang copy(b[0 : n * n + 1])
  for (int i = 0; i < n; i++) {
    const int first = checked(i / 2);
    double sum = 0;
    if (checked(i) % 3 != 0)
#pragma acc loop vector reduction(+ : sum)
      for (int k = checked(first); k < checked(i); k++)
        sum += b[i * n + k]++;
    c[i] += sum;
  }
}

int main(void) {
  COMPARE(assertions);
  COMPARE(restatedTests);
  COMPARE(comparisons);
  COMPARE(steps);
  COMPARE(runTimeSteps);
  COMPARE(indexTypes);
  COMPARE(convertedBounds);
  COMPARE(pointerIndices);
  COMPARE(limitInMemory);
  COMPARE(continues);
  COMPARE(endsOfTheRange);
  COMPARE(indexOutlivesLoop);
  COMPARE(uncountedLoopsInside);
  return finish();
}
