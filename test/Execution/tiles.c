// Nests that the optimiser tiles, stages or widens, at sizes that fit no tile.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu -Minfo=accel 2>&1 | FileCheck %s
#define CHECK_LARGE_SIZES
#include "check.h"

#include <math.h>

enum { DEPTH = 37 };

static void product(int n, double *a, double *b, double *c) {
  const int m = n + 2;
#pragma acc parallel loop collapse(2)
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of 128 x 128
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < DEPTH; k++)
        sum += a[i * DEPTH + k] * b[k * m + j];
      c[i * m + j] = 2 * sum + c[i * m + j];
    }
}

// The shortest path over one stop, in floats, with both operands turned and an aligned pitch.
static void minPlus(int n, double *a, double *b, double *c) {
  const int side = n / 4 * 4;
  float *from = (float *)malloc(2 * sizeof(float) * (side + 1) * DEPTH), *to = from + side * DEPTH;
  for (int i = 0; i < 2 * side * DEPTH; i++)
    from[i] = (float)b[i];
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of 128 x 128
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      float best = (float)a[j];
      for (int k = DEPTH - 1; k >= 0; k--)
        best = fminf(best, from[k * side + i] + to[j * DEPTH + k] + (float)k);
      c[i * side + j] = best;
    }
  free(from);
}

static void batchedWithRowsFirst(int n, double *a, double *b, double *c) {
  int batch, i, j, k;
#pragma acc kernels
  for (batch = 0; batch < 2; batch++)
    // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of 128 x 128
    for (i = 1; i <= n; i++) {
      for (j = 0; j < n; j++)
        c[(batch * n + i - 1) * n + j] *= 3;
      // CHECK: :[[@LINE+1]]: remark: loop is moved innermost
      for (k = 0; k < 19; k++) {
        const double left = a[batch + i * 19 + k];
        for (j = 0; j < n; j++)
          c[(batch * n + i - 1) * n + j] += left * b[k * n + j];
      }
    }
}

static void fourOperands(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of 64 x 64
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < n; j++)
#pragma acc loop
      for (int k = 0; k < 20; k++) {
        c[i * n + j] += a[i * 20 + k] * b[j * 20 + k];
        c[i * n + j] += b[i * 20 + k] * a[j * 20 + k];
      }
}

static void allPairs(int n, double *a, double *b, double *c) {
  const int bodies = n * 53, others = n + 600 * (n == 5);
  double total = 0;
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, a thread an iteration, with 'a' in strips
  for (int i = 0; i < bodies; i++) {
    double pull = b[i];
    for (int j = 1; j < others; j++) {
      if (j == i)
        continue;
      for (int axis = 0; axis < 3; axis++)
        pull += a[4 * j + axis] * a[4 * i + axis];
      total += b[j];
    }
    c[i + 1] = pull;
  }
  c[0] = total;
}

static void triangles(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of
  for (int i = 0; i < n; i++)
#pragma acc loop
    for (int j = 0; j < i; j++)
      for (int k = 0; k < DEPTH; k++)
        c[i * n + j] += a[i * DEPTH + k] * a[j * DEPTH + k];
#pragma acc kernels loop independent
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of
  for (int i = 0; i < n; i++)
#pragma acc loop independent
    for (int j = i; j < n; j++) {
      double least = 0;
      for (int k = 0; k < DEPTH; k++)
        least = fmin(least, a[k * n + i] - a[k * n + j]);
      b[i * n + j] = b[j * n + i] = least;
    }
}

/// Each thread has a row of its own, at an address that may not be aligned.
static void nearest(int n, double *a, double *b, double *c) {
  const double *points = a + n % 2;
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, a thread an iteration, with 'b' in strips
  for (int i = 0; i < n * 53; i++) {
    double least = 1e9;
    for (int centre = 0; centre < 9 + n % 5; centre++) {
      double distance = 0;
      for (int axis = 0; axis < 6; axis++)
        distance += fabs(points[6 * i + axis] - b[6 * centre + axis]);
      least = fmin(least, distance);
    }
    c[i] = least;
  }
}

static void transposes(int n, double *a, double *b, double *c) {
  const int m = n + 3;
#pragma acc parallel loop collapse(3)
  for (int plane = 0; plane < 2; plane++)
    // CHECK: :[[@LINE+1]]: remark: loop gang vector, in squares of 32 x 32, with 'a' turned
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        c[(plane * m + j) * n + i] = a[(plane * n + i) * m + j] + b[j * n + i];
}

static void streams(int n, double *a, double *b, double *c) {
  const int count = n * n;
  float *x = (float *)malloc((count + 1) * sizeof(float));
  short *y = (short *)malloc((count + 1) * sizeof(short));
  for (int i = 0; i <= count; i++)
    x[i] = (float)a[i], y[i] = (short)b[i];
  for (int shift = 0; shift < 2; shift++) {
    int sum = 0;
    float *shifted = x + shift;
#pragma acc data copy(x[0 : count + 1])
#pragma acc parallel loop
    // CHECK: :[[@LINE+1]]: remark: loop gang vector, 4 neighbouring iterations a thread
    for (int i = 0; i < count; i++) {
      sum += y[i];
      shifted[i] += (float)(y[i] * (i % 5));
    }
    a[shift] = sum;
  }
  for (int i = 0; i <= count; i++)
    c[i] = x[i];
  free(x);
  free(y);
}

int main(void) {
  COMPARE(product);
  COMPARE(minPlus);
  COMPARE(batchedWithRowsFirst);
  COMPARE(fourOperands);
  COMPARE(allPairs);
  COMPARE(triangles);
  COMPARE(nearest);
  COMPARE(transposes);
  COMPARE(streams);
  return finish();
}
