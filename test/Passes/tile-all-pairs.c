// RUN: %opt --through=tile-all-pairs | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: plan=all-pairs
void fires(int n, float *restrict a, const float *restrict b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++)
      sum += 1 / (1 + b[i] * b[j]);
    a[i] = sum;
  }
}

// Each iteration sweeps other data.
// CHECK-LABEL: function="stays"
// CHECK-NOT: plan=all-pairs
void stays(int n, float *restrict a, const float *restrict b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++)
      sum += 1 / (1 + b[i] * b[i + j]);
    a[i] = sum;
  }
}
