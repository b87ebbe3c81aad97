// RUN: %opt --through=prefetch-sweeps | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: // {{.*}}hasFewThreads() && acc2cuda::tripsBelow(i, n) > 16
// CHECK: // acc2cuda::prefetch(x[(i + 16)][j])
void fires(int n, float (*x)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++)
      x[i][j] -= x[i - 1][j];
}

// The loop may end before it gets to later elements.
// CHECK-LABEL: function="stays"
// CHECK-NOT: prefetch(
void stays(int n, float (*x)[512]) {
#pragma acc parallel loop
  for (int j = 0; j < 512; j++)
    for (int i = 1; i < n; i++) {
      x[i][j] -= x[i - 1][j];
      if (x[i][j] < 0)
        break;
    }
}
