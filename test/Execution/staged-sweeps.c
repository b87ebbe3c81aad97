// Line solvers along rows, whose data pass through shared memory in strips.
// RUN: %execute %s %t
// RUN: acc2cuda -Minfo %s -o %t.cu 2>&1 | FileCheck %s
#include "check.h"

static void thereAndBack(int n, double *a, double *b, double *c) {
  const int m = 2 * n + 3;
#pragma acc parallel loop copyin(a[0 : n * m]) copy(b[0 : n * m], c[0 : n * m])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} in strips of 16
  for (int i = 0; i < n; i++) {
    const double first = a[i * m] + 1;
    c[i * m] = first;
    for (int j = 1; j < m; j++) {
      const int at = i * m + j;
      c[at] = (int)(a[at] - c[at - 1] * 3) % 17;
      b[at] = (int)(b[at] + b[at - 1] * c[at]) % 13;
    }
    b[i * m + m - 1] += first;
    for (int j = m - 2; j >= 0; j--)
      b[i * m + j] = (int)(b[i * m + j] - c[i * m + j] * b[i * m + j + 1]) % 11;
  }
}

static void carriedScalar(int n, double *a, double *b, double *c) {
  const int m = n + 30;
#pragma acc parallel loop collapse(2) copyin(a[0 : 2 * n * m]) copy(b[0 : 2 * n * m], c[0 : 2 * n])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} in strips of 32
  for (int plane = 0; plane < 2; plane++)
    for (int i = 0; i < n; i++) {
      const double *row = a + (plane * n + i) * m;
      double smooth = 0;
      for (int j = 2; j < m - 2; j++) {
        smooth = (int)(2 * smooth + row[j - 2] + row[j + 2] + (j % 3 ? row[j] : a[j])) % 19;
        b[(plane * n + i) * m + m - 1 - j] = smooth;
      }
      c[plane * n + i] = smooth;
    }
}

/// The store that may not happen stays in global memory, and so does the column.
static void partly(int n, double *a, double *b, double *c) {
  short (*small)[70] = (short (*)[70])calloc(70, sizeof *small);
#pragma acc kernels copyin(a[0 : n * n]) copy(b[0 : n * n], small[0 : 70])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} in strips of 32
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++) {
      small[i][j] = (short)((small[i][j - 1] + (int)a[j * n + i]) % 7);
      small[i][j - 1] += 2;
      if (small[i][j] > 2)
        b[i * n + j] = b[i * n + j - 1] + 1;
    }
  for (int i = 0; i < 70 * 70; i++)
    c[i] = small[i / 70][i % 70];
  free(small);
}

static void sweepRows(int n, double *to, const double *from) {
#pragma acc parallel loop present(to[0 : n * n], from[0 : n * n])
  // CHECK: :[[@LINE+1]]: remark: {{.*}} in strips of 32
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      to[i * n + j] = (int)(to[i * n + j - 1] + from[i * n + j - 1]) % 23;
}

static void overlapping(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n * n], b[0 : n * n])
  {
    sweepRows(n, a, a);
    sweepRows(n, b, a);
  }
}

int main(void) {
  COMPARE(thereAndBack);
  COMPARE(carriedScalar);
  COMPARE(partly);
  COMPARE(overlapping);
  return finish();
}
