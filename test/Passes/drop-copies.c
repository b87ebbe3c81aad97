// RUN: %opt --through=drop-copies | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: action=copyout
void fires(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

// Some elements may keep their values.
// CHECK-LABEL: function="stays"
// CHECK-NOT: action=copyout
void stays(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (b[i] > 0)
      a[i] = b[i];
}
