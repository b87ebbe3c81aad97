// RUN: %opt --through=skip-waits | FileCheck %s

void observe(void);

// CHECK-LABEL: function="fires"
// CHECK: leaveWaitToNextRegion
void fires(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}

// The call may be a timer.
// CHECK-LABEL: function="stays"
// CHECK-NOT: leaveWaitToNextRegion
void stays(int n, float *a) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += 1;
  observe();
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] *= 2;
}
