// RUN: %opt --through=keep-totals | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: starts-early=2
// CHECK: function="fires"
// CHECK: wasStartedEarly
void fires(int n, double *a) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  const double mean = sum / n;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] -= mean;
}

// The host needs the total to size the launch.
// CHECK-LABEL: function="stays"
// CHECK-NOT: starts-early
void stays(int n, int *a) {
  int count = 0;
#pragma acc parallel loop reduction(+ : count)
  for (int i = 0; i < n; i++)
    count += a[i];
#pragma acc parallel loop
  for (int i = 0; i < count; i++)
    a[i] = 0;
}

// The device could fuse the product with the sum, and get other bits than the host.
void inexact(int n, double *a, double by) {
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += a[i];
  by = by * sum + 1;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= by;
}
