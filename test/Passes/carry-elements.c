// RUN: %opt --through=carry-elements | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: // x_carried = x[i - 1][j]
// CHECK: // x_element -= x_carried
// CHECK: // x[i][j] = x_element
// CHECK: // x_carried = x_element
void fires(int n, float (*x)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++)
      x[i][j] -= x[i - 1][j];
}

// The second store may change the element that would be carried.
// CHECK-LABEL: function="stays"
// CHECK-NOT: x_carried
void stays(int n, int row, float (*x)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++) {
      x[i][j] -= x[i - 1][j];
      x[row][j] = 0;
    }
}
