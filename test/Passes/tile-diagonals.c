// RUN: %opt --through=tile-diagonals | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=wavefront
void fires(int n, int a[1000][1000]) {
  for (int sum = 2; sum < n; sum++) {
#pragma acc parallel loop present(a)
    for (int i = 1; i < sum; i++)
      a[i][sum - i] = a[i - 1][sum - i] + a[i][sum - i - 1];
  }
}

// A cell needs one that is no neighbour.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=wavefront
void stays(int n, int a[1000][1000]) {
  for (int sum = 2; sum < n; sum++) {
#pragma acc parallel loop present(a)
    for (int i = 1; i < sum; i++)
      a[i][sum - i] = a[i - 1][sum - i] + a[i / 2][sum - i - 1];
  }
}
