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

// One iteration has enough loads in flight.
// CHECK-LABEL: function="manyFields"
// CHECK-NOT: per-thread
void manyFields(int n, double (*u)[512][512]) {
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < n; i++)
      u[0][j][i] += u[1][j][i] * u[2][j][i] + u[3][j][i] * u[4][j][i];
}
