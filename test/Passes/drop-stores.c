// RUN: %opt --through=drop-stores | FileCheck %s

// Only the version that runs in order keeps the store.
// CHECK-LABEL: function="fires"
// CHECK-NOT: // in[0] += 1
// CHECK: // out[j][i] = in[i]
// CHECK: // in[0] += 1
void fires(int n, int flag, float (*restrict out)[64], float *restrict in) {
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = 0; i < 64; i++) {
      if (flag)
        in[0] += 1;
      out[j][i] = in[i];
    }
}

// The iterations store to different places, so no test rules the store out.
// CHECK-LABEL: function="stays"
// CHECK: // in[i] += 1
void stays(int n, int flag, float *restrict out, float *restrict in) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    if (flag)
      in[i] += 1;
    out[i] = in[i];
  }
}
