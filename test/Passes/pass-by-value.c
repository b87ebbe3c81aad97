// RUN: %opt --through=pass-by-value | FileCheck %s

typedef struct {
  int n;
  double scale;
} Settings;

// CHECK-LABEL: function="fires"
// CHECK: byValue
void fires(Settings given, double *a) {
#pragma acc parallel loop
  for (int i = 0; i < given.n; i++)
    a[i] *= given.scale;
}

// The device may have a copy with other values.
// CHECK-LABEL: function="stays"
// CHECK-NOT: byValue
void stays(const Settings *given, double *a) {
#pragma acc parallel loop
  for (int i = 0; i < given->n; i++)
    a[i] *= given->scale;
}
