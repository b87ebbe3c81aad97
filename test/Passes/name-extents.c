// RUN: %opt --through=name-extents | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: const long long trips =
void fires(int n, double *a, double *b) {
#pragma acc kernels copy(a[0 : 99], b[0 : 99])
  {
    for (int i = 0; i < n; i++)
      a[i] = 0;
    for (int i = 0; i < n; i++)
      b[i] = 1;
  }
}

// The first kernel changes the number of iterations of the others.
// CHECK-LABEL: function="stays"
// CHECK-NOT: const long long trips =
void stays(int n, double *a, double *b) {
#pragma acc kernels copy(a[0 : 99], b[0 : 99])
  {
    for (int i = 0; i < 9; i++)
      n += a[i] > 0;
    for (int i = 0; i < n; i++)
      a[i] = 0;
    for (int i = 0; i < n; i++)
      b[i] = 1;
  }
}
