// A value that comes from read-only data or from data that the kernel changes. nvcc merges the two
// loads, and must not send that load through the read-only cache.
// RUN: %execute %s %t
// RUN: acc2cuda %s --disable-pass=carry-elements -o - | grep -v '^ *//' | FileCheck %s
#include "check.h"

#define MAX(x, y) ((x) > (y) ? (x) : (y))
#define RESTRICT restrict
typedef const double *restrict Input;

// With no choice, the read-only cache is safe.
// CHECK: typedef const double * Input;
// CHECK: Pointer<const double, unaliased> b
static void recurrence(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[j * n + i] = a[(j - 1) * n + i] + b[j * n + i] * c[j];
}

// CHECK-LABEL: void inOneExpression_
// CHECK-NOT: {{__restrict__ (const )?(b|fixed)|const double \*__restrict__|RESTRICT}}
// CHECK-NOT: {{Pointer<const|unaliased> b}}
static void inOneExpression(int n, double *a, double *b, double *c) {
#pragma acc serial
  for (int i = 1; i < n; i++)
    a[0] = MAX(MAX(a[0], b[i]), b[i - 1]);
#pragma acc serial
  for (int i = 1; i < n; i++)
    c[i] = (i % 3 ? b[i] : c[i / 2]) + 1;
}

static void inOneVariable(int n, double *a, double *b, double *c) {
#pragma acc serial
  for (int i = 1; i < n; i++) {
    double chosen = b[i];
    if (i % 3)
      chosen = a[i / 2];
    a[i] = chosen + 1;
  }
#pragma acc serial
  {
    double carried = b[0];
    for (int i = 1; i < n; i++) {
      c[i] = carried + 1;
      carried = c[i / 2];
    }
  }
}

static void inMemory(int n, double *a, double *b, double *c) {
#pragma acc serial
  for (int i = 1; i < n; i++) {
    if (i % 3)
      a[i / 2] = b[i];
    c[i] = a[i / 2];
  }
}

static double pick(int i, const double *RESTRICT fixed, Input other, const double *changing) {
  if (i % 5 == 0)
    return other[i];
  return i % 3 ? fixed[i] : changing[i / 2];
}

static void ownQualifiers(int n, double *a, double *b, double *c) {
#pragma acc serial copy(a[0 : n]) copyin(b[0 : n], c[0 : n])
  for (int i = 1; i < n; i++)
    a[i] = pick(i, b, c, a) + 1;
#pragma acc serial copy(a[0 : n]) copyin(b[0 : n])
  {
    const double *restrict const fixed = b;
    for (int i = 1; i < n; i++)
      a[i] = (i % 3 ? fixed[i] : a[i / 2]) + 1;
  }
}

int main(void) {
  COMPARE(recurrence);
  COMPARE(inOneExpression);
  COMPARE(inOneVariable);
  COMPARE(inMemory);
  COMPARE(ownQualifiers);
  return finish();
}
