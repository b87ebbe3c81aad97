// Time loops whose steps are joined, or whose grids swap their roles. Both grids must end as the
// serial code leaves them, edges and all.
// RUN: %execute %s %t -lm
// RUN: acc2cuda --remarks=/dev/stdout %s -o /dev/null > %t.json
// RUN: grep -c "steps of its stencil" %t.json | FileCheck %s --check-prefix=JOINED
// RUN: grep -c "swap their roles" %t.json | FileCheck %s --check-prefix=SWAPPED
// JOINED: 5
// SWAPPED: 4
#define CHECK_LARGE_SIZES
#include "check.h"

#include <math.h>

/// Whole numbers stay small, so that no product is rounded.
#define TAME(value) ((value) - 16 * floor((value) / 16))

static void swappedPointers(int n, double *a, double *b, double *c) {
  float *old = (float *)malloc((n * n + 1) * sizeof *old),
        *next = (float *)malloc((n * n + 1) * sizeof *old);
  float *const one = old, *const other = next;
  for (int i = 0; i < n * n; i++)
    old[i] = (float)a[i], next[i] = (float)b[i];
#pragma acc data copy(one[0 : n * n], other[0 : n * n]) copyin(c[0 : n * n])
  for (int t = 0; t < 9 + n % 11; t++) {
#pragma acc parallel loop collapse(2) present(old[0 : n * n], next[0 : n * n])
    for (int y = 0; y < n; y++)
      for (int x = 0; x < n; x++) {
        const float here = old[y * n + x];
        const float north = y > 0 ? old[(y - 1) * n + x] : here;
        const float east = x < n - 1 ? old[y * n + x + 1] : here;
        const int sum = (int)(north + 2 * east + 3 * here + (float)c[y * n + x]);
        next[y * n + x] = (float)(sum % 23);
      }
    float *const spare = old;
    old = next;
    next = spare;
  }
  for (int i = 0; i < n * n; i++)
    a[i] = one[i], b[i] = other[i];
  c[0] = old == one;
  free(one);
  free(other);
}

static void copiedBack(int n, double *a, double *b, double *c) {
  const int m = n + 70;
  int t, i, j;
#pragma acc data copy(a[0 : n * m], b[0 : n * m])
  for (t = 1; t <= 19; t++) {
#pragma acc kernels loop independent
    for (i = 1; i < n - 1; i++)
      for (j = 1; j < m - 1; j++)
        b[i * m + j] = TAME(a[(i - 1) * m + j - 1] + 2 * a[(i + 1) * m + j + 1] + a[i * m + j]);
#pragma acc parallel loop collapse(2)
    for (i = 1; i < n - 1; i++)
      for (j = 1; j < m - 1; j++)
        a[i * m + j] = b[i * m + j];
  }
  c[0] = t;
}

/// The loop is in the region, and the stencil reaches two cells.
static void thereAndBack(int n, double *a, double *b, double *c) {
  double (*u)[n + 1] = (double (*)[n + 1]) a, (*v)[n + 1] = (double (*)[n + 1]) b;
  (void)c;
#pragma acc kernels copy(u[0 : n], v[0 : n])
  for (int t = 0; t < 6; t++) {
    for (int i = 2; i < n - 2; i++)
      for (int j = 2; j < n - 2; j++)
        v[i][j] = TAME(u[i - 2][j] + 2 * u[i][j + 2] + 3 * u[i + 1][j - 1]);
    for (int y = 2; y < n - 2; y++)
      for (int x = 2; x < n - 2; x++)
        u[y][x] = TAME(v[y - 2][x] + 2 * v[y][x + 2] + 3 * v[y + 1][x - 1]);
  }
}

static void line(int n, int steps, double *old, double *next) {
  double *spare;
  for (int t = steps; t > 0; t--) {
    spare = next;
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      next[i] = TAME(old[i - 1] + 2 * old[i + 1]);
    next = old;
    old = spare;
  }
  for (int t = steps; t > 0; t--) {
    spare = old;
    old = next;
    next = spare;
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      next[i] = TAME(old[i - 1] + 2 * old[i + 1]);
  }
}

static void lines(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copy(a[0 : 9 * n], b[0 : 9 * n])
  line(9 * n, 17, a, b);
  line(n, 9, a, b);
}

/// A row's last cell is the neighbour of the next row's first, unless the pitch leaves a gap.
static void rows(int n, int pitch, double *a, double *b) {
  for (int t = 0; t < 10; t++) {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i * pitch + j] = TAME(a[i * pitch + j - 1] + 2 * a[(i - 1) * pitch + j]);
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < n; i++)
      for (int j = 0; j < n; j++)
        a[i * pitch + j] = b[i * pitch + j];
  }
}

static void runTogether(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copy(a[0 : n * (n + 1)], b[0 : n * (n + 1)])
  {
    rows(n, n + 1, a, b);
    rows(n, n, a, b);
  }
}

static double relax(int n, double *a, double *b) {
  double change = 0;
#pragma acc parallel loop collapse(2) reduction(+ : change)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      b[i * n + j] = TAME(a[i * n + j + 1] + 2 * a[(i - 1) * n + j] + a[(i + 1) * n + j - 1]);
      change += fabs(b[i * n + j] - a[i * n + j]);
    }
#pragma acc parallel loop collapse(2)
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      a[i * n + j] = b[i * n + j];
  return change;
}

/// Now and then another region looks at both grids, or the grids change places.
static void converging(int n, double *a, double *b, double *c) {
  double total = 0, seen = 0;
#pragma acc data copy(a[0 : n * n], b[0 : n * n])
  {
    for (int t = 0; t < 30 && total < 1e9; t++) {
      total += t == 25 ? relax(n, b, a) : relax(n, a, b);
      if (t == 5) {
#pragma acc parallel loop reduction(+ : seen)
        for (int i = 0; i < n * n; i++)
          seen += a[i] + 3 * b[i];
      }
    }
    total += relax(n, a, b);
  }
  c[0] = total;
  c[1] = seen;
}

static void inOneRegion(int n, double *a, double *b, double *c) {
  const int side = n / 4 + 3;
  double (*u)[side][5] = (double (*)[side][5])a, (*v)[side][5] = (double (*)[side][5])b;
  int t = 0;
#pragma acc data copy(u[0 : side], v[0 : side])
  while (t++ < 13 + n % 2) {
#pragma acc kernels
    {
      for (int i = 1; i < side - 1; i++)
        for (int j = 1; j < side - 1; j++)
          for (int k = 1; k < 4; k++)
            v[i][j][k] = TAME(u[i - 1][j][k] + 2 * u[i][j + 1][k] + u[i][j][k - 1] + t);
      for (int i = 1; i < side - 1; i++)
        for (int j = 1; j < side - 1; j++)
          for (int k = 1; k < 4; k++)
            u[i][j][k] = v[i][j][k];
    }
  }
  c[0] = t;
}

static void ownLoop(int n, double *a, double *b, double *c) {
  double most = 0;
#pragma acc kernels copy(a[0 : 3 * n], b[0 : 3 * n])
  for (int t = 0; t < 12 + n % 2; t++) {
    for (int i = 1; i < 3 * n - 1; i++) {
      b[i] = TAME(a[i - 1] + 3 * a[i + 1]);
      most = fmax(most, b[i] + t);
    }
    for (int i = 1; i < 3 * n - 1; i++)
      a[i] = b[i];
  }
  c[0] = most;
}

/// No construct holds the data. At one step, the copy asks for more of it than is on the device.
static void keptData(int n, double *a, double *b, double *c) {
  const int count = 20 * n + 2;
  for (int t = 0; t < 30; t++) {
    const int wanted = count + (t >= 14 + n % 2 ? 9 : 0);
#pragma acc parallel loop copy(a[0 : count], b[0 : count])
    for (int i = 1; i < count - 1; i++)
      b[i] = TAME(a[i - 1] + 3 * a[i + 1] + t);
#pragma acc parallel loop copy(a[0 : count], b[0 : wanted])
    for (int i = 1; i < count - 1; i++)
      a[i] = b[i];
  }
  c[0] = a[n] + b[n];
}

/// The copy reaches one cell more than the sweep has stored, and so is needed.
static void widerCopy(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copy(a[0 : n], b[0 : n])
  for (int t = 0; t < 12; t++) {
#pragma acc parallel loop
    for (int i = 1; i < n - 1; i++)
      b[i] = TAME(a[i - 1] + 3 * a[i + 1]);
#pragma acc parallel loop
    for (int i = 0; i < n - 1; i++)
      a[i] = b[i];
  }
}

int main(void) {
  COMPARE(swappedPointers);
  COMPARE(copiedBack);
  COMPARE(thereAndBack);
  COMPARE(lines);
  COMPARE(runTogether);
  COMPARE(converging);
  COMPARE(inOneRegion);
  COMPARE(ownLoop);
  COMPARE(keptData);
  COMPARE(widerCopy);
  return finish();
}
