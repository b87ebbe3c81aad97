// Jacobi iteration for Laplace's equation, step 2: each nest becomes a kernel.
// The compiler finds the reduction on `error`, and what to copy to the device and back.
#include <math.h>
#include <stdio.h>

#ifndef SIZE
#define SIZE 256
#endif
#ifndef STEPS
#define STEPS 200
#endif

static double A[SIZE][SIZE];
static double Anew[SIZE][SIZE];

int main(void) {
  const int n = SIZE;
  const int m = SIZE;
  const int iter_max = STEPS;
  const double tol = 1.0e-6;

  for (int j = 0; j < n; j++)
    A[j][0] = 1.0;

  double error = 1.0;
  int iter = 0;
  while (error > tol && iter < iter_max) {
    error = 0.0;

#pragma acc kernels
    for (int j = 1; j < n - 1; j++) {
      for (int i = 1; i < m - 1; i++) {
        Anew[j][i] = 0.25 * (A[j][i + 1] + A[j][i - 1] + A[j - 1][i] + A[j + 1][i]);
        error = fmax(error, fabs(Anew[j][i] - A[j][i]));
      }
    }

#pragma acc kernels
    for (int j = 1; j < n - 1; j++) {
      for (int i = 1; i < m - 1; i++) {
        A[j][i] = Anew[j][i];
      }
    }

    if (iter % 50 == 0)
      printf("%5d, %0.6f\n", iter, error);
    iter++;
  }

  printf("A[%d][8] = %0.6f after %d iterations\n", n / 2, A[n / 2][8], iter);
  return 0;
}
