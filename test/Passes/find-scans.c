// RUN: %opt --through=find-scans | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: chained> description="as a scan of 'sum'
// CHECK: name="fires_{{[0-9]+}}_ordered"
void fires(int n, const int *a, int *b) {
  int sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += a[i];
    b[i] = sum;
  }
}

// Each share depends on the total so far.
// CHECK-LABEL: function="stays"
// CHECK-NOT: as a scan
void stays(int n, const int *a, int *b) {
  int sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    sum += a[i] * sum;
    b[i] = sum;
  }
}
