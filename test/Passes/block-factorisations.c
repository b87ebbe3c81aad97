// RUN: %opt --through=block-factorisations | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: updateCross
// CHECK: updateRest
void fires(int n, float *a) {
  for (int k = 0; k < n; k++) {
#pragma acc parallel loop collapse(2) present(a)
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
  }
}

// A cell needs one that is in neither the row nor the column of the step.
// CHECK-LABEL: function="stays"
// CHECK-NOT: updateCross
void stays(int n, float *a) {
  for (int k = 1; k < n; k++) {
#pragma acc parallel loop collapse(2) present(a)
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * a[(k - 1) * n + j];
  }
}
