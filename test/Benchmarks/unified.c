// The loop of the Jacobi tutorial, with its transfers.
#include <math.h>

#ifndef SIZE
#define SIZE 4096
#endif

double relax(int steps, double A[SIZE][SIZE], double Anew[SIZE][SIZE]) {
  double error = 0.0;
  for (int step = 0; step < steps; step++) {
    error = 0.0;
#pragma acc kernels
    for (int j = 1; j < SIZE - 1; j++) {
      for (int i = 1; i < SIZE - 1; i++) {
        Anew[j][i] = 0.25 * (A[j][i + 1] + A[j][i - 1] + A[j - 1][i] + A[j + 1][i]);
        error = fmax(error, fabs(Anew[j][i] - A[j][i]));
      }
    }
#pragma acc kernels
    for (int j = 1; j < SIZE - 1; j++)
      for (int i = 1; i < SIZE - 1; i++)
        A[j][i] = Anew[j][i];
  }
  return error;
}

double relaxInDataRegion(int steps, double A[SIZE][SIZE], double Anew[SIZE][SIZE]) {
  double error;
#pragma acc data copy(A[0 : SIZE]) create(Anew[0 : SIZE])
  error = relax(steps, A, Anew);
  return error;
}
