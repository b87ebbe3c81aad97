// RUN: %opt --through=promote-elements | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: y_element +=
void fires(int n, float *restrict y, const float (*restrict a)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i][j];
}

// The loop may read the element by another name.
// CHECK-LABEL: function="stays"
// CHECK-NOT: y_element +=
void stays(int n, float *restrict y, const float (*restrict a)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      y[i] += a[i][j] * y[j];
}
