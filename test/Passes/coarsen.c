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

// One iteration's loads would wait for the stores of another.
// CHECK-LABEL: function="scattered"
// CHECK-NOT: per-thread=2
void scattered(int n, double *a, const int *place) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[place[i]] += 1;
}
