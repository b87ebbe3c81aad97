// RUN: %opt --through=sink-scalars | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: for (int j{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// int row
void fires(int n, float *a) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    int row = i * n;
    for (int j = 0; j < n; j++)
      a[row + j] = 0;
  }
}

// The inner loop changes what the scalar is loaded from.
// CHECK-LABEL: function="stays"
// CHECK-NOT: for (int j{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// int row
void stays(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int row = (int)a[i * n];
#pragma acc loop
    for (int j = 0; j < n; j++)
      a[i * n + j] = row;
  }
}
