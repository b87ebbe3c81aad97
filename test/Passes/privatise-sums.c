// RUN: %opt --through=privatise-sums | FileCheck %s

// CHECK-LABEL: function="fires"
// CHECK: block-sums=[%bins]
void fires(int n, const int *restrict key, int *restrict bins) {
#pragma acc parallel loop copy(bins[0 : 64], key[0 : n])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    bins[key[i]]++;
  }
}

// This is no sum.
// CHECK-LABEL: function="stays"
// CHECK-NOT: block-sums=[%bins]
void stays(int n, const int *restrict key, int *restrict bins) {
#pragma acc parallel loop copy(bins[0 : 64], key[0 : n])
  for (int i = 0; i < n; i++) {
#pragma acc atomic
    bins[key[i]] *= 2;
  }
}
