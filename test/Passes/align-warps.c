// RUN: %opt --through=align-warps | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: starts-at-zero
void fires(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 1; i < n; i++)
    a[i] += b[i];
}

// The loop skips elements.
// CHECK-LABEL: function="stays"
// CHECK-NOT: starts-at-zero
void stays(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 1; i < n; i += 2)
    a[i] += b[i];
}
