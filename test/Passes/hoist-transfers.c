// RUN: %opt --through=hoist-transfers | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: modifiers=["keep"]
void fires(int n, float *a) {
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += 1;
  }
}

// The host uses the data in its loop.
// CHECK-LABEL: function="stays"
// CHECK-NOT: modifiers=["keep"]
void stays(int n, float *a) {
  for (int step = 0; step < 10; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += 1;
    a[0] = 0;
  }
}
