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

// The short loop keeps its array in registers as it is.
// CHECK-LABEL: function="staysShort"
// CHECK: for (int k{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// for (int j
void staysShort(int n, float *restrict a, const float *restrict b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    float sums[3] = {0};
    for (int k = 0; k < n; k++)
      for (int j = 0; j < 3; j++)
        sums[j] += b[k] * (float)(i + j);
    a[i] = sums[0] * sums[1] * sums[2];
  }
}
