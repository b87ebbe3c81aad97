// RUN: %opt --through=widen-stencils | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=patches
void fires(int n, float *a, const float *b) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 2; x < n - 2; x++)
      a[y * n + x] = b[y * n + x - 2] + b[y * n + x + 2];
}

// No two rows are aligned alike.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=patches
void stays(int n, float *a, const float *b) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 2; x < 999; x++)
      a[y * 1001 + x] = b[y * 1001 + x - 2] + b[y * 1001 + x + 2];
}
