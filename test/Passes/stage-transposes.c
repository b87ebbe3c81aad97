// RUN: %opt --through=stage-transposes | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=transpose
void fires(int n, float (*restrict a)[512], const float (*restrict b)[512]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i][j] = b[j][i];
}

// One order of the loops suits both arrays.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=transpose
void stays(int n, float (*restrict a)[512], const float (*restrict b)[512]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[j][i] = b[j][i];
}
