// RUN: %opt --through=distribute | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: acc2cuda::suitsParts(
// CHECK: _part1
// CHECK: _part2
void fires(int n, float *a, float *b) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] = j;
#pragma acc loop vector
    for (int j = 1; j < n; j++)
      b[i * n + j] = a[i * n + j - 1];
  }
}

// The parts share a private array.
// CHECK-LABEL: function="stays"
// CHECK-NOT: _part
void stays(int n, float *b) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    float row[100];
#pragma acc loop vector
    for (int j = 0; j < 100; j++)
      row[j] = j;
#pragma acc loop vector
    for (int j = 1; j < 100; j++)
      b[i * 100 + j] = row[j - 1];
  }
}
