// Host loops over anti-diagonals, which run as wavefronts of tiles.
// RUN: %execute %s %t
// RUN: acc2cuda --remarks=/dev/stdout %s -o /dev/null | grep -c "anti-diagonals" | FileCheck %s
// CHECK: 5
#define CHECK_LARGE_SIZES
#include "check.h"

static double wrapped(double value) { return value - 19 * (int)(value / 19); }

static void rectangle(int n, double *a, double *b, double *c) {
  const int m = n / 2 + 20, pitch = m + 1;
  int first, last;
  (void)c;
#pragma acc data copy(a[0 : (n + 1) * pitch]) copyin(b[0 : (n + 1) * pitch])
  for (int sum = 2; sum <= n + m; sum++) {
    if (sum > m)
      first = sum - m;
    else
      first = 1;
    last = sum > n ? n : sum - 1;
#pragma acc parallel loop
    for (int row = first; row <= last; row++) {
      const int at = row * pitch + sum - row;
      a[at] = wrapped(a[at - pitch - 1] + b[at] + 2 * a[at - 1] - a[at - pitch] + sum);
    }
  }
}

/// One loop takes the upper triangle, and the other counts down through the lower.
static void triangles(int n, double *a, double *b, double *c) {
  const int side = n + 1;
  int i, k;
  (void)c;
#pragma acc data copy(a[0 : side * side]) copyin(b[0 : side * side])
  {
    for (i = 0; i < n; i++) {
#pragma acc parallel loop
      for (k = 0; k <= i; k++) {
        const int at = (k + 1) * side + i + 1 - k;
        a[at] = wrapped(a[at - 1 - side] + b[at] + 3 * a[at - 1] + a[at - side]);
      }
    }
    for (i = n - 2; i >= 0; i--) {
#pragma acc parallel loop
      for (k = 0; k <= i; k++) {
        const int at = (n - k) * side + k + n - i;
        a[at] = wrapped(a[at - 1 - side] + b[at] + 3 * a[at - 1] + a[at - side]);
      }
    }
  }
}

/// A Gauss-Seidel sweep, whose loop is in the region.
static void inRegion(int n, double *a, double *b, double *c) {
  (void)b, (void)c;
#pragma acc parallel copy(a[0 : n * n])
  for (int sum = 2; sum <= 2 * n - 4; sum++) {
#pragma acc loop
    for (int j = sum > n - 1 ? sum - n + 2 : 1; j < (sum < n - 1 ? sum : n - 1); j++) {
      const int i = sum - j;
      a[i * n + j] = wrapped(a[(i - 1) * n + j] + 2 * a[i * n + j - 1] + a[(i + 1) * n + j] -
                             a[i * n + j + 1]);
    }
  }
}

/// Its cells are no rectangle, which only the host's survey shows.
static void band(int n, double *a, double *b, double *c) {
  (void)b, (void)c;
#pragma acc data copy(a[0 : (n + 9) * (n + 9)])
  for (int sum = 10; sum < 2 * n; sum++) {
#pragma acc parallel loop
    for (int i = sum / 2 - 3; i < sum / 2 + 3; i++)
      a[i * (n + 9) + sum - i] =
          wrapped(a[(i - 1) * (n + 9) + sum - i] + 2 * a[i * (n + 9) + sum - i - 1]);
  }
}

/// Row order would read the cell below and to the left too early.
static void steep(int n, double *a, double *b, double *c) {
  (void)b, (void)c;
#pragma acc data copy(a[0 : (n + 4) * (n + 4)])
  for (int sum = 0; sum < n; sum++) {
#pragma acc parallel loop
    for (int i = 0; i <= sum; i++)
      a[(i + 2) * (n + 4) + sum - i + 2] =
          wrapped(a[(i + 3) * (n + 4) + sum - i] + 2 * a[i * (n + 4) + sum - i + 3]);
  }
}

int main(void) {
  COMPARE(rectangle);
  COMPARE(triangles);
  COMPARE(inRegion);
  COMPARE(band);
  COMPARE(steep);
  return finish();
}
