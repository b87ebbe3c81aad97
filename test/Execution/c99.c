// Parameters of variable shape, designated initialisers and compound literals keep their meaning.
// RUN: %execute %s %t
#include "check.h"

static double corner(int n, int m, const double (*)[n][m]);

static double trace(int n, double matrix[n][n]) {
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += matrix[i][i];
  return sum;
}

static void scale(int n, int m, double rows[restrict n][m], const double by[m]) {
#pragma acc parallel loop collapse(2) copy(rows) copyin(by)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      rows[i][j] *= by[j];
}

static double corner(int n, int m, const double (*cube)[n][m]) { return cube[1][n - 1][m - 1]; }

static void variableShapes(int n, double *a, double *b, double *c) {
  const int size = n + 1;
  double (*matrices)[size][size] = (void *)a;
  scale(size, size, matrices[0], b);
#pragma acc parallel loop copyin(matrices[0 : 3])
  for (int i = 0; i < 3; i++)
    c[i] = trace(size, matrices[i]) + corner(size, size, matrices);
  c[3] = trace(size, matrices[0]);
}

static void knownShapes(void) {
  double square[2][2] = {{1, 2}, {3, 4}};
  scale(2, 2, square, (double[]){10, 100});
  EXPECT(square[1][0] == 30 && trace(2, square) == 410);
}

struct Point {
  int x, y, z;
};

struct Shape {
  const char *name;
  struct Point corners[3];
  union {
    int sides;
    float radius;
  } size;
};

static const struct Shape shape = {
    .size.radius = 2.5, .corners = {[2] = {.z = 7, .x = 1}, [0].y = 4}, .name = "odd"};

static int lengthOf(const struct Point *point) { return point->x + point->y + point->z; }

static void initialisers(void) {
  const int sparse[] = {[4] = 9, 8, [1] = 3};
  struct Point *kept = &(struct Point){.y = 5};
  int *list = (int[]){1, 2, 3};
  kept->x = lengthOf(&(struct Point){1, 2, 3});
  list[1] += kept->x;
  EXPECT(shape.size.radius == 2.5 && lengthOf(&shape.corners[2]) == 8 && shape.corners[0].y == 4);
  EXPECT(sizeof sparse == 6 * sizeof(int) && sparse[5] == 8 && sparse[1] == 3 && sparse[0] == 0);
  EXPECT(lengthOf(kept) == 11 && list[1] == 8 && shape.name[0] == 'o');

  int results[2];
#pragma acc parallel loop
  for (int i = 0; i < 2; i++) {
    const struct Point own = {.z = i, .x = sparse[4]};
    results[i] = lengthOf(&own);
  }
  EXPECT(results[1] == 10);
}

static void sureRaceRunsInOrder(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < n; j++)
      c[i] = a[i * n + j] * b[j] - c[i];
}

int main(void) {
  COMPARE(variableShapes);
  knownShapes();
  initialisers();
  COMPARE(sureRaceRunsInOrder);
  return finish();
}
