// RUN: %opt --through=share-rows | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: workersForRows
void fires(int n, float *restrict y, const float (*restrict a)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++)
      sum += a[i][j];
    y[i] = sum;
  }
}

// The inner loop is no reduction.
// CHECK-LABEL: function="stays"
// CHECK-NOT: workersForRows
void stays(int n, float *restrict y, const float (*restrict a)[512]) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < n; j++)
      sum = sum / 2 + a[i][j];
    y[i] = sum;
  }
}

// CHECK-LABEL: function="fewSums"
// CHECK: fewSums_{{[0-9]+}}_few
void fewSums(int n, int m, float *restrict y, const float *restrict x) {
#pragma acc parallel loop vector_length(128)
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += x[j] / (float)(i + 1);
    y[i] = sum;
  }
}
