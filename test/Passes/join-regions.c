// RUN: %opt --through=join-regions | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: followers=[2]
// CHECK: function="fires"
// CHECK: wasRunAhead
void fires(int n, float *a, float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] += 1;
}

// The second region needs a later iteration of the first.
// CHECK-LABEL: function="stays"
// CHECK-NOT: followers
void stays(int n, float *a, float *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = 2 * a[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = b[i + 1];
}

// Only one thread starts the first region.
void underOpenMp(int n, float *a) {
#pragma omp single
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
