// Subscripts that wrap round in a signed type of 8 or 16 bits, which nvcc would step through evenly.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o - | FileCheck %s
#include "check.h"

// CHECK: middle[acc2cuda::shielded((signed char)(i * 64))]
// CHECK: shielded(next)
// CHECK: middle + acc2cuda::shielded(turn)
static void wrapping(int n, double *a, double *b, double *c) {
  double *middle = a + 128;
#pragma acc serial copy(middle[-128 : 257]) copyin(b[0 : 100])
  {
    for (int i = n; i > 0; i--)
      middle[(signed char)(i * 64)] += b[i];
    for (int i = 0; i < n; i++) {
      const signed char at = i * 32;
      const int next = at + 1;
      middle[next] += b[i];
    }
    signed char turn = 100;
    for (int i = 0; i < n; i++, turn++)
      *(middle + turn) += i;
  }
}

// CHECK: middle[acc2cuda::shielded(at)]
static void spin(int n, double *middle) {
  for (int i = n; i > 0; i--) {
    const int at = (signed char)(i * 64);
    middle[at] += i;
  }
}

static void inRoutine(int n, double *a, double *b, double *c) {
#pragma acc serial copy(a[0 : 256])
  spin(n, a + 128);
}

// CHECK: b[order[i]] = a[i];
static void loaded(int n, double *a, double *b, double *c) {
  short order[67];
  for (int i = 0; i < n; i++)
    order[i] = (short)(n - 1 - i);
#pragma acc parallel loop copyin(a[0 : n], order[0 : n]) copy(b[0 : n])
  for (int i = 0; i < n; i++)
    b[order[i]] = a[i];
}

int main(void) {
  COMPARE(wrapping);
  COMPARE(inRoutine);
  COMPARE(loaded);
  return finish();
}
