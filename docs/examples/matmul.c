// The product of two matrices as three plain loops, in float and in double.
#include <stdio.h>
#include <stdlib.h>

static void multiplyFloat(int n, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2) copyin(a[0 : n * n], b[0 : n * n]) copyout(c[0 : n * n])
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

// With `kernels`, the compiler finds the parallel loops and the extents of the arrays.
static void multiplyDouble(int n, const double *a, const double *b, double *c) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

int main(int argc, char **argv) {
  const int n = argc > 1 ? atoi(argv[1]) : 150;
  if (n < 1 || n > 20000) {
    fprintf(stderr, "usage: %s [SIZE], with SIZE from 1 to 20000\n", argv[0]);
    return 2;
  }
  const size_t count = (size_t)n * n;
  float *floats = malloc(3 * count * sizeof *floats);
  double *doubles = malloc(3 * count * sizeof *doubles);
  if (!floats || !doubles) {
    fprintf(stderr, "out of memory\n");
    return 2;
  }
  // Small whole numbers keep every sum exact.
  for (size_t i = 0; i < 2 * count; i++)
    doubles[i] = floats[i] = (float)(i * 7 % 11) - 5;

  multiplyFloat(n, floats, floats + count, floats + 2 * count);
  multiplyDouble(n, doubles, doubles + count, doubles + 2 * count);

  int wrong = 0;
  for (int i = 0; i < n; i++) {
    const int j = i * 13 % n;
    double sum = 0;
    for (int k = 0; k < n; k++)
      sum += doubles[i * n + k] * doubles[count + k * n + j];
    wrong += floats[2 * count + i * n + j] != sum || doubles[2 * count + i * n + j] != sum;
  }
  printf("%d x %d product: %d of %d checked elements are wrong\n", n, n, wrong, n);
  free(floats);
  free(doubles);
  return wrong != 0;
}
