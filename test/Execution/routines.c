// Routines of every level, whose loops share the threads of the region that calls them.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o /dev/null 2>&1 | FileCheck %s
#include "check.h"

#pragma acc routine vector
static double rowSum(const double *row, int n) {
  double sum = 0;
  if (n < 2)
    return -1;
#pragma acc loop vector reduction(+ : sum)
  // CHECK-DAG: routines.c:[[@LINE+1]]: remark: loop vector on threadIdx.x
  for (int i = 0; i < n; i++)
    sum += row[i];
  return sum;
}

#pragma acc routine worker
static void centre(double *rows, int n, int count) {
  double sum;
#pragma acc loop worker private(sum)
  for (int i = 0; i < count; i++) {
    sum = rowSum(rows + i * n, n);
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      rows[i * n + j] -= sum;
  }
}

#pragma acc routine gang
static void centreAll(double *a, int n) {
#pragma acc loop gang
  // CHECK-DAG: routines.c:[[@LINE+1]]: remark: loop gang on blockIdx.x
  for (int i = 0; i < n; i++)
    centre(a + 3 * i * n, n, 3);
}

static void everyLevel(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : CAPACITY], b[0 : CAPACITY], c[0 : n])
  {
#pragma acc parallel num_gangs(3)
    centreAll(a, n);
#pragma acc parallel
    centreAll(b, n);
#pragma acc parallel loop gang
    for (int i = 0; i < n; i++) {
      const double sum = rowSum(a + i * n, n) + 2 * rowSum(b, i);
      c[i] = sum;
    }
  }
}

static void callsThatStay(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop copyin(a[0 : CAPACITY])
  for (int i = 0; i < n; i++)
    // CHECK-DAG: routines.c:[[@LINE+1]]: remark: the loops of 'rowSum' are sequential
    b[i] = i % 2 == 0 ? rowSum(a + i, n) : 0;
}

#pragma acc routine vector
static void scale(double *from, double *to, int count, double by) {
  count -= 1;
#pragma acc loop
  for (int i = 0; i < count; i++)
    to[i] = by * from[i];
}

static void argumentsByValue(int n, double *a, double *b, double *c) {
  int count = n, by = 3;
#pragma acc kernels copy(a[0 : 200], b[0 : 200], c[0 : 1])
  {
    scale(a, b, count, by);
    scale(b, a + 100, count++, by / 2.0);
    c[0] = count;
  }
}

#pragma acc routine seq nohost
static int onDevice(int x) { return x + 1; }
#pragma acc routine seq bind(onDevice)
static int bound(int x) { return x + 2; }
static int caller(int x) { return 10 * bound(x); }

static void bindings(void) {
  int results[2];
#pragma acc serial
  {
    results[0] = bound(results[1] = 0);
    int *room = (int *)malloc(sizeof *room);
    *room = caller(1);
    results[1] = *room;
    free(room);
  }
  EXPECT(hasOwnMemory() ? results[0] == 1 && results[1] == 20 : results[0] == 2);
  EXPECT(caller(1) == 30 && onDevice(0) == 1);
}

int main(void) {
  COMPARE(everyLevel);
  COMPARE(callsThatStay);
  COMPARE(argumentsByValue);
  bindings();
  return finish();
}
