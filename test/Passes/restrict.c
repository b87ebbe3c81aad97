// RUN: %opt --through=restrict | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: unaliased=[
void fires(int n, float *restrict a, const float *restrict b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// A pointer that is loaded may point anywhere.
// CHECK-LABEL: function="stays"
// CHECK-NOT: unaliased=[
void stays(int n, float *restrict a, float **restrict b) {
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < n; i++)
    a[i] += b[i][0];
}
