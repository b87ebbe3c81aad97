// RUN: %opt --through=widen-accesses | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=packets
void fires(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// The elements are not neighbours.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=packets
void stays(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[2 * i] += b[2 * i];
}
