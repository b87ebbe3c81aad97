// RUN: %opt --through=alternate-order | FileCheck %s

void observe(void);

// CHECK-LABEL: function="fires"
// CHECK: reversed
void fires(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}

// Anything may happen between the regions.
// CHECK-LABEL: function="stays"
// CHECK-NOT: reversed
void stays(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
  observe();
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
