// RUN: %opt --through=sink-sweeps | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: for (int j{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// for (int k
void fires(int n, float (*restrict a)[512], const float (*restrict b)[512],
           const float (*restrict c)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        a[i][j] += b[i][k] * c[k][j];
}

// Each pass reads what an earlier one has written.
// CHECK-LABEL: function="stays"
// CHECK-NOT: for (int j{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// for (int k
void stays(int n, float (*restrict a)[512], const float (*restrict b)[512],
           const float (*restrict c)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int k = 0; k < n; k++)
      for (int j = 0; j < n; j++)
        a[i][j] += a[i][k] * c[k][j];
}
