// Nests whose iterations need their neighbours, at sizes that fit no tile.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu -Minfo=accel 2>&1 | FileCheck %s
#include "check.h"

static double larger(double x, double y) { return x > y ? x : y; }

// CHECK: wavefronts.c:[[#@LINE+4]]:{{.*}} as a wavefront of tiles of 32 x 32 in shared memory
static void alignment(int n, double *a, double *b, double *c) {
  const int m = n + 40, pitch = m + 1;
#pragma acc kernels copy(a[0 : (n + 1) * pitch], b[0 : (n + 1) * pitch])
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      const int at = i * pitch + j;
      a[at] = larger(a[at - pitch - 1] + b[at], larger(a[at - 1], a[at - pitch]) - 2);
    }
  c[0] = 0;
}

// CHECK: wavefronts.c:[[#@LINE+5]]:{{.*}} as a wavefront
static void localAlignment(int n, double *a, double *b, double *c) {
  double (*score)[n + 1] = (double (*)[n + 1]) a;
  int best = 0;
#pragma acc kernels
  for (int i = 1; i <= n; i++) {
    const double letter = b[i - 1];
    for (int j = 1; j <= n; j++) {
      if (letter == c[j - 1])
        score[i][j] = score[i - 1][j - 1] + 2;
      else
        score[i][j] = larger(0, larger(score[i - 1][j], score[i][j - 1]) - 1);
      const int own = (int)score[i][j];
      best = own > best ? own : best;
    }
  }
  c[0] = best;
}

// The corners skew the tiles, and the host runs the steps.
// CHECK: wavefronts.c:[[#@LINE+6]]:{{.*}} as a wavefront
static void gaussSeidel(int n, double *a, double *b, double *c) {
  double (*u)[100] = (double (*)[100])a;
  int step, i, j;
#pragma acc kernels
  for (step = 0; step < 2; step++)
    for (i = 1; i < n - 1; i++)
      for (j = 1; j < n + 20; j++)
        u[i][j] = (u[i - 1][j - 1] + u[i - 1][j + 1] + u[i][j - 1] + u[i][j + 1] + u[i + 1][j - 1] +
                   u[i + 1][j]) /
                  8;
  b[0] = c[0];
}

// CHECK: wavefronts.c:[[#@LINE+4]]:{{.*}} as a wavefront
static void backwards(int n, double *a, double *b, double *c) {
  double (*u)[70] = (double (*)[70])a, (*v)[70] = (double (*)[70])b;
#pragma acc kernels
  for (long i = n - 1; i >= 0; i--)
    for (int j = n - 1; j >= 0; j--) {
      v[i][j] = (u[i + 2][j] - v[i][j + 1]) / 2;
      if (c[j] > 9)
        continue;
      u[i][j] = (v[i][j] + u[i][j + 2]) / 2;
    }
}

// CHECK: wavefronts.c:[[#@LINE+4]]:{{.*}} as a wavefront
static void volume(int n, double *a, double *b, double *c) {
  double (*u)[70][4] = (double (*)[70][4])a;
#pragma acc kernels
  for (int k = 1; k < n; k++)
    for (int j = 1; j < n; j++)
      for (int i = 1; i < 4; i++)
        u[k][j][i] = (u[k - 1][j][i] + u[k][j - 1][i] + u[k][j][i - 1]) / 4 + b[i] * c[j];
}

// The tests at launch find that rows overlap, and then that arrays do.
// CHECK: wavefronts.c:[[#@LINE+6]]:{{.*}} as a wavefront
static void overlapping(int n, double *a, double *b, double *c) {
  for (int pitch = n / 2; pitch <= n; pitch += n / 2 + 1) {
    const double *source = pitch < n ? b : a + 5;
#pragma acc kernels copy(a[0 : n * n + n + 5]) copyin(source[0 : n * n + n])
    for (int i = 1; i < n; i++)
      for (int j = 1; j < n; j++)
        a[i * pitch + j] =
            (a[(i - 1) * pitch + j] + a[i * pitch + j - 1]) / 4 + source[i * pitch + j];
  }
  c[0] = 0;
}

// CHECK-NOT: as a wavefront
static void notUniform(int n, double *a, double *b, double *c) {
  double (*u)[70] = (double (*)[70])a;
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      u[i][j] = (u[i - 1][n - j] + u[i][j - 1]) / 2;
  double last = 0;
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      last = u[i][j] = (u[i - 1][j] + u[i][j - 1] + last) / 4;
  b[0] = c[0] = last;
}

int main(void) {
  COMPARE(alignment);
  COMPARE(localAlignment);
  COMPARE(gaussSeidel);
  COMPARE(backwards);
  COMPARE(volume);
  COMPARE(overlapping);
  COMPARE(notUniform);
  return finish();
}
