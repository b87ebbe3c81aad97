// RUN: %verify
// RUN: acc2cuda %s -o /dev/null -- -fdiagnostics-parseable-fixits 2>&1 | FileCheck %s
// CHECK: fix-it:{{.*}}"#pragma acc data copy(field)\n"
#include <stdio.h>

static double field[1000];

int main(void) {
  // expected-warning@+1 {{copies 'field' on each pass of this loop}}
  for (int step = 0; step < 10; step++) {
#pragma acc kernels
    for (int i = 0; i < 1000; i++)
      field[i] += i;
    printf("%g\n", field[1]);
  }
  for (int step = 0; step < 10; step++) {
#pragma acc kernels
    for (int i = 0; i < 1000; i++)
      field[i] += i;
    printf("step %d\n", step);
  }
}
