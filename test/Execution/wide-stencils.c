// Stencils whose threads take patches of iterations, at aligned addresses and at others.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.sim
// RUN: env ACC2CUDA_NOTIFY=1 %t.sim 2>&1 | FileCheck %s
#include "check.h"

enum { RADIUS = 4, ROWS = 18 };

static void wave(int rows, int pitch, int end, const float *now, const float *speed, float *next) {
  const float weights[RADIUS + 1] = {-4, 2, -1, 3, 1};
#pragma acc parallel loop collapse(2) copyin(now[0 : rows * pitch], speed[0 : rows * pitch])       \
    copy(next[0 : rows * pitch])
  for (int y = RADIUS; y < rows - RADIUS; y++) {
    for (int x = RADIUS; x < end; x++) {
      const int at = y * pitch + x;
      float sum = weights[0] * now[at];
      for (int k = 1; k <= RADIUS; k++)
        sum += weights[k] * (now[at - k] + now[at + k] + now[at - k * pitch] + now[at + k * pitch]);
      next[at] = speed[at] * sum - next[at];
    }
  }
}

// CHECK-DAG: launch wave_{{[0-9]+}},
// CHECK-DAG: launch wave_{{[0-9]+}}_plain
static void waves(int n, double *a, double *b, double *c) {
  const int pitch = n == 5 ? 1041 : 1040;
  const int count = ROWS * pitch;
  float *data = malloc(3 * count * sizeof *data);
  for (int i = 0; i < count; i++) {
    data[i] = (float)a[i];
    data[count + i] = (float)b[i];
    data[2 * count + i] = (float)c[i];
  }
  wave(ROWS, pitch, 1030 + n % 7, data, data + count, data + 2 * count);
  for (int i = 0; i < count; i++)
    c[i] = data[2 * count + i];
  free(data);
}

// The stores start in the middle of 16 bytes, and the loads end with the data.
// CHECK-DAG: launch shifted_{{[0-9]+}},
static void shifted(int n, double *a, double *b, double *c) {
  const double (*from)[1032] = (const double (*)[1032])a;
  double (*to)[1032] = (double (*)[1032])b;
  const int rows = 8 + n % 2;
#pragma acc kernels copyin(from[0 : 2 * rows]) copy(to[0 : 2 * rows])
  for (long y = 0; y < 2 * rows; y++)
    for (long x = 0; x < 1027; x++)
      to[y][x + 1] += from[y][x] - from[y][x + 5] + (double)(x % 3);
  c[0] = rows;
}

int main(void) {
  COMPARE(waves);
  COMPARE(shifted);
  return finish();
}
