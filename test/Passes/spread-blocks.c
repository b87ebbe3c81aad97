// RUN: %opt --through=spread-blocks | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: fewer-threads
void fires(int n, double *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
}

// The program has chosen the size.
// CHECK-LABEL: function="stays"
// CHECK-NOT: fewer-threads
void stays(int n, double *a) {
#pragma acc parallel loop vector_length(256)
  for (int i = 0; i < n; i++)
    a[i] += 1;
}
