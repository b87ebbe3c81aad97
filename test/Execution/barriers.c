// Loops with barriers, with as many threads as iterations and with more. On the host these loops
// are rewritten too, so each case also checks its result against plain serial code.
// RUN: %execute %s %t
#include "check.h"

#define TILE 8

static void reverses(int n, double *a, double *b, double *c) {
  (void)b;
  memcpy(c, a, 3 * 70 * sizeof *a);
#pragma acc kernels loop gang(2) copy(a[0 : 210])
  for (int row = 0; row < 3; row++) {
    double held[70];
#pragma acc loop worker(70)
    for (int t = 0; t < n; t++) {
      held[t] = a[row * 70 + t];
#pragma acc barrier
      a[row * 70 + t] = held[n - 1 - t];
    }
  }
  for (int i = 0; i < 3 * n; i++)
    EXPECT(a[i / n * 70 + i % n] == c[i / n * 70 + n - 1 - i % n]);
}

static void scansWithValuesThatCrossBarriers(int n, double *a, double *b, double *c) {
  memcpy(c, a, 70 * sizeof *a);
#pragma acc parallel num_gangs(1) copy(a[0 : 70])
#pragma acc loop vector
  for (int t = 0; t < n; t++) {
    double own[2] = {a[t], 0};
    for (int distance = 1; distance < n; distance *= 2) {
      const double other = t >= distance ? a[t - distance] : 0;
#pragma acc barrier(acc_mem_fence_global)
      own[0] += other;
      a[t] = own[0];
#pragma acc barrier
    }
    if (t % 2 == 1)
      continue;
    b[t] = own[0];
  }
  for (int i = 1; i < n; i++)
    EXPECT(a[i] == a[i - 1] + c[i]);
}

static void multipliesRaggedTiles(int n, double *a, double *b, double *c) {
  const int tiles = (n + TILE - 1) / TILE;
#pragma acc kernels loop gang(tiles) copyin(a[0 : n * n], b[0 : n * n])                            \
    copyout(c[0 : n * n]) if (n > 0)
  for (int tileY = 0; tileY < tiles; tileY++) {
#pragma acc loop gang(tiles)
    for (int tileX = 0; tileX < tiles; tileX++) {
      double left[TILE][TILE], right[TILE][TILE];
#pragma acc loop worker(TILE)
      for (int y = 0; y < TILE; y++) {
#pragma acc loop worker(TILE)
        for (int x = 0; x < TILE; x++) {
          const int row = tileY * TILE + y, column = tileX * TILE + x;
          double sum = 0;
          for (int start = 0; start < n; start += TILE) {
            left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
            right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
#pragma acc barrier
            for (int k = 0; k < TILE; k++)
              sum += left[y][k] * right[k][x];
#pragma acc barrier
          }
          if (row < n && column < n)
            c[row * n + column] = sum;
        }
      }
    }
  }
  for (int i = 0; i < n * n; i++) {
    double sum = 0;
    for (int k = 0; k < n; k++)
      sum += a[i / n * n + k] * b[k * n + i % n];
    EXPECT(c[i] == sum);
  }
}

static void transposesWithTripsThatOnlyTheDeviceKnows(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang collapse(2) copyin(a[0 : 70 * 70]) copy(b[0 : 70 * 70])
  for (int top = 0; top < n; top += TILE)
    for (int left = 0; left < n; left += TILE) {
      double tile[TILE][TILE];
      const int rows = n - top < TILE ? n - top : TILE;
      const int columns = n - left < TILE ? n - left : TILE;
#pragma acc loop vector collapse(2)
      for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
          tile[y][x] = a[(top + y) * n + left + x];
#pragma acc barrier
          const int flat = y * columns + x;
          b[(left + flat / rows) * n + top + flat % rows] = tile[flat % rows][flat / rows];
        }
    }
  for (int i = 0; i < n * n; i++)
    EXPECT(b[i] == a[i % n * n + i / n]);
}

static void amongTheLanesOfAWorker(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop gang worker num_workers(3) vector_length(16) copy(a[0 : CAPACITY])
  for (int row = 0; row < n; row++) {
    const int length = row % 17;
#pragma acc loop vector
    for (int t = 0; t < length; t++) {
      for (int round = 0; round < row % 3; round++) {
        const double next = a[row * 16 + (t + 1) % length];
#pragma acc barrier
        a[row * 16 + t] = next + 1;
#pragma acc barrier
      }
    }
  }
}

static void amongWorkersThatHaveLanes(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel num_gangs(1) num_workers(6) copy(a[0 : 350], b[0 : 350])
#pragma acc loop worker
  for (int w = 0; w < 5; w++) {
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      a[w * 70 + i] += w;
#pragma acc barrier
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      b[w * 70 + i] = a[(4 - w) * 70 + i];
  }
  for (int i = 0; i < n; i++)
    EXPECT(b[i] == a[280 + i]);
}

static void inALoopThatGangsShareToo(int n, double *a, double *b, double *c) {
  (void)c;
  double total = 0;
#pragma acc kernels loop gang worker(4) reduction(+ : total) copy(a[0 : 200])
  for (int i = 0; i < 2 * n; i++) {
    const double partner = a[i ^ 1];
#pragma acc barrier
    a[i] = partner;
    total += partner;
  }
  b[0] = total;
}

static void untilAllThreadsAgree(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels loop gang copy(a[0 : 140])
  for (int row = 0; row < 2; row++) {
    int largest = 0;
    int again = 1;
#pragma acc loop worker(80)
    for (int t = 0; t < n; t++) {
      while (again) {
        if (t == 0)
          again = 0;
#pragma acc barrier
        if (t == n - 1 && a[row * 70 + t] < 20) {
          again = 1;
          largest = a[row * 70 + t] += 4;
        }
#pragma acc barrier
        if (largest > 22)
          break;
      }
    }
  }
  EXPECT(n == 0 || (a[n - 1] >= 20 && a[n - 1] < 24));
}

static void staysInOneGang(int n, double *a, double *b, double *c) {
  memcpy(c, a, 700 * sizeof *a);
#pragma acc parallel loop vector
  for (int t = 0; t < 10 * n; t++) {
    const double other = a[10 * n - 1 - t];
#pragma acc barrier
    b[t] = a[t] = other;
  }
  EXPECT(n == 0 || a[0] == c[10 * n - 1]);
}

static void outsideThreadLoops(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] += 1;
#pragma acc barrier
    b[i] = a[i * n + n - 1];
  }
}

int main(void) {
  COMPARE(reverses);
  COMPARE(scansWithValuesThatCrossBarriers);
  COMPARE(multipliesRaggedTiles);
  COMPARE(transposesWithTripsThatOnlyTheDeviceKnows);
  COMPARE(amongTheLanesOfAWorker);
  COMPARE(amongWorkersThatHaveLanes);
  COMPARE(inALoopThatGangsShareToo);
  COMPARE(untilAllThreadsAgree);
  COMPARE(staysInOneGang);
  COMPARE(outsideThreadLoops);
  return finish();
}
