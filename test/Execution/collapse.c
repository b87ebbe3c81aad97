// Collapsed and implicitly joined nests visit each cell once.
// RUN: %execute %s %t
#include "check.h"

static void twoLoops(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop collapse(2)
  for (int i = 1; i < n; i++)
    for (int j = 2; j <= n; j += 2)
      a[i * (n + 1) + j] += i * 100 + j;
}

static void columnsOutside(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop collapse(2)
  for (int j = 0; j < n; j++)
    for (int i = n - 1; i >= 0; i--)
      a[i * n + j] += i * 100 + j;
}

static void sixLoops(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int (*cells)[3][4][2][3][5] = (int (*)[3][4][2][3][5])calloc(70, sizeof *cells);
#pragma acc parallel loop collapse(6)
  for (int i = 2; i < n; i++)
    for (int j = 1; j < 3; j++)
      for (int k = 1; k < 4; k++)
        for (int l = 0; l < 2; l++)
          for (int m = 2; m >= 1; m--)
            for (int p = 1; p < 5; p++)
              cells[i][j][k][l][m][p] += 1 + p;
  for (int i = 0; i < CAPACITY; i++)
    a[i] = ((int *)cells)[i];
  free(cells);
}

static void withStatedSizes(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop collapse(3) num_gangs(4) vector_length(96)
  for (int i = 0; i < 3; i++)
    for (int j = 1; j < n; j++)
      for (int k = 2; k < n; k++)
        a[(i * n + j) * n + k] += i + j + k;
#pragma acc parallel loop gang vector collapse(2) vector_length(64)
  for (int j = 0; j < n; j++)
    for (int k = 0; k < n; k++)
      b[j * n + k] += j - k;
}

static void ofOneLevel(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop gang collapse(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++) {
#pragma acc loop vector collapse(2)
      for (int k = 0; k < n / 2; k++)
        for (int l = 0; l < n; l++)
          a[(i * 3 + j) * 2300 + k * n + l] += k + l;
    }
}

static void triangle(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      a[i * n + j] += i + j;
}

static void scalarsBetweenLoops(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int row;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    row = i * n;
    const int twice = 2 * i;
#pragma acc loop
    for (int j = 0; j < n; j++)
      a[row + j] += twice + j;
  }
}

static void interiorOfAVolume(int n, double *a, double *b, double *c) {
  (void)c;
  const int side = n / 3 + 2;
#pragma acc kernels
  for (int k = 1; k < side - 1; k++)
    for (int j = 1; j < side - 1; j++)
      for (int i = 1; i < side - 1; i++) {
        int at = (k * side + j) * side + i;
        b[at] = a[at - 1] + a[at + 1] + a[at - side] + a[at + side * side];
      }
}

static void tallerThanAGrid(void) {
  int rows = 70000;
  char *cells = (char *)calloc(rows, 2);
  int wrong = 0;
  int columns = 130;
#pragma acc parallel loop gang collapse(2) copy(cells[0 : 2 * rows])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns / 65; j++) {
#pragma acc loop vector
      for (int k = 0; k < 1; k++)
        cells[2 * i + j] += 1;
    }
#pragma acc parallel loop gang copy(cells[0 : 2 * rows])
  for (int i = 0; i < rows; i++)
#pragma acc loop gang vector
    for (int j = 0; j < columns / 65; j++)
      cells[2 * i + j] *= 3;
  for (int i = 0; i < 2 * rows; i++)
    wrong += cells[i] != 3;
  EXPECT(wrong == 0);
  free(cells);
}

int main(void) {
  COMPARE(twoLoops);
  COMPARE(columnsOutside);
  COMPARE(sixLoops);
  COMPARE(withStatedSizes);
  COMPARE(ofOneLevel);
  COMPARE(triangle);
  COMPARE(scalarsBetweenLoops);
  COMPARE(interiorOfAVolume);
  tallerThanAGrid();
  return finish();
}
