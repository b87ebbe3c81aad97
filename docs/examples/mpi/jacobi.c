// Jacobi iteration with the rows split over the ranks. Each has a halo row above and below, which
// goes through the host. The result does not depend on the number of ranks.
#include "ranks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef SIZE
#define SIZE 1024
#endif

enum { ITERATIONS = 100 };

int main(int argc, char **argv) {
  const Ranks ranks = startRanks(&argc, &argv);
  const int first = firstRow(SIZE, ranks.rank, ranks.count);
  const int rows = firstRow(SIZE, ranks.rank + 1, ranks.count) - first;
  const int above = ranks.rank > 0 ? ranks.rank - 1 : MPI_PROC_NULL;
  const int below = ranks.rank + 1 < ranks.count ? ranks.rank + 1 : MPI_PROC_NULL;
  double (*a)[SIZE] = calloc(rows + 2, sizeof *a), (*next)[SIZE] = calloc(rows + 2, sizeof *next);
  for (int i = 0; i < rows + 2; i++)
    a[i][0] = first + i;

  double error = 0;
#pragma acc data copyin(a[0 : rows + 2]) create(next[0 : rows + 2])
  for (int iteration = 0; iteration < ITERATIONS; iteration++) {
    error = 0;
#pragma acc parallel loop collapse(2) reduction(max : error)
    for (int i = 1; i <= rows; i++) {
      for (int j = 1; j < SIZE - 1; j++) {
        next[i][j] = 0.25 * (a[i][j - 1] + a[i][j + 1] + a[i - 1][j] + a[i + 1][j]);
        error = fmax(error, fabs(next[i][j] - a[i][j]));
      }
    }
#pragma acc parallel loop collapse(2)
    for (int i = 1; i <= rows; i++)
      for (int j = 1; j < SIZE - 1; j++)
        a[i][j] = next[i][j];

#pragma acc update self(a[1 : 1], a[rows : 1])
    MPI_Sendrecv(a[1], SIZE, MPI_DOUBLE, above, 0, a[rows + 1], SIZE, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(a[rows], SIZE, MPI_DOUBLE, below, 0, a[0], SIZE, MPI_DOUBLE, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(a[0 : 1], a[rows + 1 : 1])
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  }

  if (ranks.rank == 0)
    printf("error %.12f after %d iterations\n", error, ITERATIONS);
  free(a);
  free(next);
  MPI_Finalize();
}
