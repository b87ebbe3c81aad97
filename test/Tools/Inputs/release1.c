// The schedule and the profile beside this file were stored for it. Its code must stay as it is.
#include <stdio.h>

static void product(int n, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}

static void rows(int n, int m, const float *a, float *y) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    float sum = 0;
    for (int j = 0; j < m; j++)
      sum += a[i * m + j];
    y[i] = sum;
  }
}

static float turn(int n, const float *a, float *b) {
  float total = 0;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i * n + j] = a[j * n + i];
    for (int i = 0; i < n; i++)
      total += b[i];
  }
  return total;
}

int main(void) {
  enum { N = 40 };
  static float a[N * N], b[N * N], c[N * N];
  for (int i = 0; i < N * N; i++)
    a[i] = (float)(i % 3);
  const float total = turn(N, a, b);
  product(N, a, b, c);
  rows(N, N, c, b);
  printf("%g %g\n", total, b[N - 1]);
}
