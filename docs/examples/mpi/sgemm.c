// C = A B, with the rows of A and C split over the ranks. Each rank checks its own part.
#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef SIZE
#define SIZE 1024
#endif

int main(int argc, char **argv) {
  const Ranks ranks = startRanks(&argc, &argv);
  const int first = firstRow(SIZE, ranks.rank, ranks.count);
  const int rows = firstRow(SIZE, ranks.rank + 1, ranks.count) - first;
  float (*a)[SIZE] = malloc(rows * sizeof *a), (*c)[SIZE] = malloc(rows * sizeof *c);
  float (*b)[SIZE] = malloc(SIZE * sizeof *b);

  // Small whole numbers, so that every sum is exact.
  for (int i = 0; i < rows; i++)
    for (int k = 0; k < SIZE; k++)
      a[i][k] = (first + i + k) % 5;
  for (int k = 0; k < SIZE && ranks.rank == 0; k++)
    for (int j = 0; j < SIZE; j++)
      b[k][j] = (k + 2 * j) % 7;
  MPI_Bcast(b, SIZE * SIZE, MPI_FLOAT, 0, MPI_COMM_WORLD);

#pragma acc parallel loop collapse(2) copyin(a[0 : rows], b[0 : SIZE]) copyout(c[0 : rows])
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < SIZE; j++) {
      float sum = 0;
      for (int k = 0; k < SIZE; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
  }

  int wrong = 0;
  for (int i = 0; i < rows; i++) {
    const int j = (first + i) * 7 % SIZE;
    int expected = 0;
    for (int k = 0; k < SIZE; k++)
      expected += (first + i + k) % 5 * ((k + 2 * j) % 7);
    wrong += c[i][j] != expected;
  }
  MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  printf("rank %d: %d rows on device %d, %d wrong in all\n", ranks.rank, rows,
         acc_get_device_num(acc_get_device_type()), wrong);
  free(a);
  free(b);
  free(c);
  MPI_Finalize();
  return wrong != 0;
}
