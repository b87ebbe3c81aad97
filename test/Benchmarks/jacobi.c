#include <math.h>

#ifndef SIZE
#define SIZE 4096
#endif

// One pass of the loop in step 3 of the tutorial.
double jacobiStep(int n, int m, double A[SIZE][SIZE], double Anew[SIZE][SIZE]) {
  double error = 0.0;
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
  return error;
}

double jacobiStepInParallel(int n, int m, double A[SIZE][SIZE], double Anew[SIZE][SIZE]) {
  double error = 0.0;
#pragma acc parallel loop collapse(2) reduction(max : error)
  for (int j = 1; j < n - 1; j++) {
    for (int i = 1; i < m - 1; i++) {
      Anew[j][i] = 0.25 * (A[j][i + 1] + A[j][i - 1] + A[j - 1][i] + A[j + 1][i]);
      error = fmax(error, fabs(Anew[j][i] - A[j][i]));
    }
  }
#pragma acc parallel loop collapse(2)
  for (int j = 1; j < n - 1; j++)
    for (int i = 1; i < m - 1; i++)
      A[j][i] = Anew[j][i];
  return error;
}

// The loop of the tutorial, which tests for convergence after each step.
double jacobi(int steps, int n, int m, double A[SIZE][SIZE], double Anew[SIZE][SIZE]) {
  double error = 1.0;
  for (int step = 0; error > 1e-6 && step < steps; step++) {
    error = 0.0;
#pragma acc parallel loop collapse(2) reduction(max : error)
    for (int j = 1; j < n - 1; j++) {
      for (int i = 1; i < m - 1; i++) {
        Anew[j][i] = 0.25 * (A[j][i + 1] + A[j][i - 1] + A[j - 1][i] + A[j + 1][i]);
        error = fmax(error, fabs(Anew[j][i] - A[j][i]));
      }
    }
#pragma acc parallel loop collapse(2)
    for (int j = 1; j < n - 1; j++)
      for (int i = 1; i < m - 1; i++)
        A[j][i] = Anew[j][i];
  }
  return error;
}
