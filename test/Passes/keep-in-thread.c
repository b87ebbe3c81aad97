// RUN: %opt --through=keep-in-thread | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: acc2cuda::suitsOneThread(
void fires(int n, int side, float *a, const float *b) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma acc loop vector collapse(2) reduction(+ : sum)
    for (int u = 0; u < side; u++)
      for (int v = 0; v < side; v++)
        sum += b[u * n + i + v];
    a[i] = sum;
  }
}

// The program has sized the inner loop's team.
// CHECK-LABEL: function="stays"
// CHECK-NOT: suitsOneThread
void stays(int n, int side, float *a, const float *b) {
#pragma acc kernels loop gang independent
  for (int i = 0; i < n; i++) {
    float sum = 0;
#pragma acc loop vector(32) collapse(2) reduction(+ : sum)
    for (int u = 0; u < side; u++)
      for (int v = 0; v < side; v++)
        sum += b[u * n + i + v];
    a[i] = sum;
  }
}

// Only the device knows the size of each window.
// CHECK-LABEL: function="windows"
// CHECK: acc2cuda::suitsOneThread(
void windows(int n, const int *radius, float *restrict a, const float *restrict b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    const int r = radius[i];
    float sum = 0;
    for (int u = -r; u <= r; u++)
      for (int v = -r; v <= r; v++)
        sum += b[u * n + i + v];
    a[i] = sum;
  }
}
