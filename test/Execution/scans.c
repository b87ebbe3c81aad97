// Loops with a running total, at sizes on both sides of the one at which they run in parallel.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu -Minfo=accel 2>&1 | FileCheck %s
#include "check.h"

static int stretched(int n) { return n * n + n % 7; }

// CHECK: scans.c:[[#@LINE+5]]:{{.*}} as a scan of 'sum'
static void inclusive(int n, double *a, double *b, double *c) {
  n = stretched(n);
  double sum = 2;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += a[i];
    b[i] = sum;
  }
  c[0] = sum;
}

// CHECK: scans.c:[[#@LINE+5]]:{{.*}} as a scan of 'offset'
static void exclusiveInPlace(int n, double *a, double *b, double *c) {
  n = stretched(n);
  long offset = 0;
#pragma acc kernels
  for (int i = n - 1; i >= 0; i--) {
    const int length = (int)a[i];
    a[i] = offset;
    offset += length + (int)b[i];
  }
  c[0] = offset;
}

// CHECK: scans.c:[[#@LINE+4]]:{{.*}} as a scan of 'b'
static void fromLastElement(int n, double *a, double *b, double *c) {
  n = stretched(n);
#pragma acc kernels
  for (int i = 1; i < n; i++)
    b[i] = b[i - 1] + a[i] * c[i];
  // CHECK: scans.c:[[#@LINE+2]]:{{.*}} as a scan of 'a'
#pragma acc kernels
  for (int i = 0; i < n; i++)
    a[i + 1] += a[i];
}

// CHECK: scans.c:[[#@LINE+5]]:{{.*}} as a scan of 'count'
static void compaction(int n, double *a, double *b, double *c) {
  n = stretched(n);
  unsigned count = 3;
#pragma acc kernels copy(b[0 : n + 3])
  for (int i = 0; i < n; i++)
    if (a[i] > 2)
      b[count++] = a[i] + i;
  c[0] = count;
}

// CHECK: scans.c:[[#@LINE+6]]:{{.*}} as a scan of 'count'
static void pairsWithTotal(int n, double *a, double *b, double *c) {
  n = stretched(n);
  int count = 0;
  double total = 0;
#pragma acc kernels copy(b[0 : 2 * n])
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      continue;
    b[2 * count] = i;
    b[2 * count + 1] = a[i];
    total += a[i];
    count++;
  }
  c[0] = count;
  c[1] = total;
}

// CHECK: scans.c:[[#@LINE+5]]:{{.*}} as a scan of 'highest'
static void runningMaximum(int n, double *a, double *b, double *c) {
  n = stretched(n);
  int highest = -100;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    const int value = (int)a[i] + i / 50;
    highest = value > highest ? value : highest;
    b[i] = highest;
  }
  c[0] = highest;
}

// CHECK: scans.c:[[#@LINE+8]]:{{.*}} as a scan of 'sum'
static void betweenOtherLoops(int n, double *a, double *b, double *c) {
  n = stretched(n);
  double sum = 0;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      a[i] += 1;
    for (int i = 0; i < n; i++) {
      b[i] = sum;
      sum += a[i];
    }
    for (int i = 0; i < n; i++)
      c[i] = sum - b[i];
  }
}

// The test at launch finds the overlap.
// CHECK: scans.c:[[#@LINE+6]]:{{.*}} as a scan of 'sum'
static void overlapping(int n, double *a, double *b, double *c) {
  n = stretched(n);
  double *next = a + 1;
  int sum = 0;
#pragma acc kernels copy(a[0 : n + 1])
  for (int i = 0; i < n; i++) {
    sum += (int)a[i] % 3;
    next[i] = sum;
  }
  b[0] = c[0] = sum;
}

// CHECK-NOT: as a scan
static void notScans(int n, double *a, double *b, double *c) {
  n = stretched(n);
  int sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += sum > 40 ? -50 : (int)a[i];
    b[i] = sum;
  }
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += (int)c[i] % 5;
    c[i + 1] = sum;
  }
  int count = 0;
#pragma acc kernels copy(b[0 : n + 1])
  for (int i = 0; i < n; i++) {
    b[count] = a[i];
    if (a[i] > 0)
      count++;
  }
}

int main(void) {
  COMPARE(inclusive);
  COMPARE(exclusiveInPlace);
  COMPARE(fromLastElement);
  COMPARE(compaction);
  COMPARE(pairsWithTotal);
  COMPARE(runningMaximum);
  COMPARE(betweenOtherLoops);
  COMPARE(overlapping);
  COMPARE(notScans);
  return finish();
}
