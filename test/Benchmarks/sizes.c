// The pack has this file twice: for the GPU, and with --multicore under another name.
#ifndef PRODUCT
#define PRODUCT product
#endif

void PRODUCT(int n, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}
