// RUN: %opt --through=narrow-counters | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: narrow>
void fires(int n, float *a, const float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// There may be more than 2^31 iterations.
// CHECK-LABEL: function="stays"
// CHECK-NOT: narrow>
void stays(long n, float *a, const float *b) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    a[i] += b[i];
}
