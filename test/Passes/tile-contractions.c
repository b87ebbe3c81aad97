// RUN: %opt --through=tile-contractions | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=contraction
void fires(int n, float (*restrict a)[512], const float (*restrict b)[512],
           const float (*restrict c)[512]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += b[i][k] * c[k][j];
      a[i][j] = sum;
    }
}

// No two cells of a column share their elements of c.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=contraction
void stays(int n, float (*restrict a)[512], const float (*restrict b)[512],
           const float (*restrict c)[512]) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += b[i][k] * c[k][i + j];
      a[i][j] = sum;
    }
}
