// RUN: %opt --through=find-wavefronts | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: skew=1
// CHECK: as a wavefront
void fires(int n, float (*u)[512]) {
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < 511; j++)
      u[i][j] = u[i - 1][j + 1] + u[i][j - 1];
}

// The distance to the mirrored element is not the same everywhere.
// CHECK-LABEL: function="stays"
// CHECK-NOT: as a wavefront
void stays(int n, float (*u)[512]) {
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < 511; j++)
      u[i][j] = u[i - 1][511 - j] + u[i][j - 1];
}
