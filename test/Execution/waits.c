// Host code that only starts regions waits once, also through calls. Timers stay true.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.exe
// RUN: env ACC2CUDA_NOTIFY=launch,wait %t.exe 2>&1 | FileCheck %s
// RUN: acc2cuda %s -o %t.cu && acc2cuda-c++ -acc=sim -I %checks %t.cu -o %t.exe
// RUN: env ACC2CUDA_NOTIFY=launch,wait %t.exe 2>&1 | FileCheck %s
#include "check.h"

enum { COUNT = 100 };

static void add(double *values, double amount) {
#pragma acc parallel loop present(values[0 : COUNT])
  for (int i = 0; i < COUNT; i++)
    values[i] += amount;
}

static int twice(double *values, int step) {
  if (step == 0)
    return 0;
#pragma acc data present(values[0 : COUNT])
  {
#pragma acc parallel loop
    for (int i = 0; i < COUNT; i++)
      values[i] *= 2;
  }
  return 1;
}

static double total(const double *values) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) present(values[0 : COUNT])
  for (int i = 0; i < COUNT; i++)
    sum += values[i];
  return sum;
}

static void mark(const char *text) { fprintf(stderr, "-- %s\n", text); }

static int leaveEarly(double *values) {
  for (int step = 0; step < 9; step++) {
    add(values, 1);
    if (step == 1)
      return step;
  }
  return -1;
}

static void copied(double *values) {
#pragma acc data copy(values[0 : COUNT])
  add(values, 1);
}

int main(void) {
  double values[COUNT] = {0};
  double sum = 0;
#pragma acc data copy(values)
  {
    // CHECK: -- loop
    // CHECK-NEXT: launch add
    // CHECK-NEXT: launch add
    // CHECK-NEXT: launch twice
    // CHECK-NEXT: wait
    mark("loop");
    for (int step = 0; step < 2; step++) {
      add(values, 1);
      sum += twice(values, step);
    }
    // CHECK-NEXT: -- timed
    // CHECK-NEXT: launch add
    // CHECK-NEXT: wait
    // CHECK-NEXT: -- timed
    // CHECK-NEXT: launch add
    // CHECK-NEXT: wait
    for (int step = 0; step < 2; step++) {
      mark("timed");
      add(values, 1);
    }
    // CHECK-NEXT: -- calls
    // CHECK-NEXT: launch add_{{[0-9]+}}_joined
    // CHECK-NEXT: wait
    mark("calls");
    add(values, 1);
    add(values, 1);
    // CHECK-NEXT: -- return
    // CHECK-NEXT: launch add
    // CHECK-NEXT: launch add
    // CHECK-NEXT: wait
    // CHECK-NEXT: -- sums
    mark("return");
    sum += leaveEarly(values);
    mark("sums");
    for (int step = 0; step < 2; step++) {
      add(values, 1);
      sum += total(values);
    }
  }
  EXPECT(sum == 2 + 11 * COUNT + 12 * COUNT);
  for (int step = 0; step < 3; step++)
    copied(values);
  EXPECT(values[0] == 15 && values[COUNT - 1] == 15);
  return finish();
}
