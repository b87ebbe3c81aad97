// RUN: %opt --through=swap-grids | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: swapGrids
// CHECK: hasSwappedGrids
void fires(int n, float *old, float *next) {
  for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      next[i] = old[i - 1] + old[i + 1] + old[n - i];
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      old[i] = next[i];
  }
}

// The second kernel is more than a copy.
// CHECK-LABEL: function="stays"
// CHECK-NOT: swapGrids
void stays(int n, float *old, float *next) {
  for (int t = 0; t < 100; t++) {
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      next[i] = old[i - 1] + old[i + 1] + old[n - i];
#pragma acc parallel loop present(old, next)
    for (int i = 1; i < n - 1; i++)
      old[i] = next[i] / 2;
  }
}
