// RUN: %opt --through=join-time-steps | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: TimeSteps
void fires(int n, float *old, float *next) {
  for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      next[i] = old[i - 1] + old[i + 1];
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      old[i] = next[i];
  }
}

// Each step needs a cell that is far away.
// CHECK-LABEL: function="stays"
// CHECK-NOT: TimeSteps
void stays(int n, float *old, float *next) {
  for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      next[i] = old[i - 1] + old[i + 1] + old[n - i];
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      old[i] = next[i];
  }
}
