// RUN: %opt --through=coarsen | acc2cuda-opt --passes=split-interiors | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: margin=1
void fires(int n, int m, float *a, const float *b) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      a[y * n + x] = b[(y < n - 1 ? y + 1 : y) * n + x];
}

// The test is not for an end of the loop.
// CHECK-LABEL: function="stays"
// CHECK-NOT: margin=
void stays(int n, int m, float *a, const float *b) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      a[y * n + x] = b[(y < m - 1 ? y + 1 : y) * n + x];
}
