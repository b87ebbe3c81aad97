// RUN: %opt --through=carry-elements | FileCheck %s
// RUN: acc2cuda %s -o - | grep -v CHECK | FileCheck %s --check-prefix=CHECK-CUDA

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

// The other inputs still go through the read-only cache.
// CHECK-LABEL: function="solves"
// CHECK-CUDA: __global__ void solves_
// CHECK-CUDA-NEXT: const float (*__restrict__ y)
void solves(int n, float (*restrict x)[512], const float (*restrict y)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++)
      x[i][j] = y[i][j] - x[i - 1][j];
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
