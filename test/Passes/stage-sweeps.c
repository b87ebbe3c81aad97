// RUN: %opt --through=stage-sweeps | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=lines
void fires(int n, float (*x)[512]) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 1; j < 512; j++)
      x[i][j] -= x[i][j - 1];
}

// Neighbouring lines are neighbours in memory already.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=lines
void stays(int n, float (*x)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++)
      x[i][j] -= x[i - 1][j];
}
