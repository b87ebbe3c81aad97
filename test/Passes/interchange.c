// RUN: %opt --through=interchange | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: for (int i{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// for (int j
void fires(int n, float (*restrict a)[512], const float (*restrict b)[512]) {
#pragma acc kernels
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = b[i][j];
}

// The program forbids it.
// CHECK-LABEL: function="stays"
// CHECK-NOT: for (int i{{.*([[:space:]]+[^/[:space:]].*)+[[:space:]]+}}// for (int j
void stays(int n, float (*restrict a)[512], const float (*restrict b)[512]) {
#pragma acc kernels
#pragma openarc transform noploopswap
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      a[i][j] = b[i][j];
}
