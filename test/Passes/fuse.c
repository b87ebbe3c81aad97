// RUN: %opt --through=fuse | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: // a[i_k] =
void fires(int n, float *restrict a, float *restrict b) {
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
    for (int k = 0; k < n; k++)
      a[k] = b[k] + 1;
  }
}

// The second loop needs a later iteration of the first.
// CHECK-LABEL: function="stays"
// CHECK-NOT: // a[i_k] =
void stays(int n, float *restrict a, float *restrict b) {
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      b[i] = 2 * a[i];
    for (int k = 0; k < n; k++)
      a[k] = b[k + 1];
  }
}
