// RUN: %opt --through=coarsen | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: per-thread=2
void fires(int n, double *a, const double *b) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

// The program has chosen its sizes.
// CHECK-LABEL: function="stays"
// CHECK-NOT: per-thread=2
void stays(int n, double *a, const double *b) {
#pragma acc parallel loop num_gangs(64)
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}
