// `tile`, `collapse(force:)`, gang dimensions, `gang(static:)`, `cache` and `device_type`.
// RUN: %execute %s %t
// RUN: acc2cuda %s -Minfo=accel -o /dev/null 2>&1 | FileCheck %s
#include "check.h"

static void tiles(int n, double *a, double *b, double *c) {
  // CHECK-DAG: schedules.c:[[@LINE+1]]: remark: kernel {{.*}} has gangs of 16 x 4 threads
#pragma acc parallel loop tile(16, 4)
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      b[j * n + i] += a[i * n + j];
  double sum = 0;
#pragma acc kernels loop gang vector tile(*, 2, *) reduction(+ : sum)
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++)
        sum += a[(i * n + j) * n + k] * k;
#pragma acc parallel loop gang worker tile(64, 64)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      c[i * n + j] += sum;
}

static void forced(int n, double *a, double *b, double *c) {
  double factor, sum = 0;
#pragma acc parallel loop gang vector collapse(force : 2) private(factor) reduction(+ : sum)
  for (int i = 0; i < n; i++) {
    factor = c[i] + 1;
    for (int j = 0; j <= i; j++) {
      b[i * n + j] = factor * a[j];
      sum += factor;
    }
  }
  c[0] = sum;
}

static void dimensions(int n, double *a, double *b, double *c) {
#pragma acc parallel num_gangs(3, 2, n + 1) copy(a[0 : 4 * n * n])
#pragma acc loop gang(dim : 3)
  for (int i = 0; i < n; i++) {
    const double first = b[i];
#pragma acc loop gang(dim : 2) collapse(2)
    for (int j = 0; j < 2; j++)
      for (int k = 0; k < 2; k++)
#pragma acc loop gang(dim : 1) vector
        for (int l = 0; l < n; l++)
          a[((i * 2 + j) * 2 + k) * n + l] += first;
  }
  (void)c;
}

static void gangsOutsideADimensionRepeat(void) {
  int visits[5] = {0};
#pragma acc parallel num_gangs(2, 3)
#pragma acc loop gang(dim : 2)
  for (int i = 0; i < 5; i++) {
#pragma acc atomic
    visits[i]++;
  }
  for (int i = 0; i < 5; i++)
    EXPECT(visits[i] == (hasOwnMemory() ? 2 : 1));
}

// A gang reads what it wrote itself, so the loops need no barrier between gangs.
static void staticChunks(int n, double *a, double *b, double *c) {
  const int size = n % 4 + 2;
#pragma acc parallel num_gangs(3) copy(a[0 : 900], b[0 : 900], c[0 : 900])
  {
#pragma acc loop gang(static : size)
    for (int i = 0; i < 9 * n; i++)
      b[i] = a[i] + 1;
#pragma acc loop gang(static : size) vector
    for (int i = 5; i < 9 * n + 5; i++)
      c[i] = 2 * b[i - 5];
  }
#pragma acc parallel loop gang(static : *)
  for (int i = n; i > 0; i -= 2)
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] += j;
}

static void chunksGoInTurn(void) {
  int position[14], done = 0;
#pragma acc parallel num_gangs(2) firstprivate(done)
#pragma acc loop seq device_type(nvidia) gang(static : 3)
  for (int i = 0; i < 14; i++) {
#pragma acc atomic capture
    position[i] = done++;
  }
  for (int i = 0; i < 14 && hasOwnMemory(); i++)
    EXPECT(position[i] / 3 == i / 6);
}

static void cached(int n, double *a, double *b, double *c) {
#pragma acc parallel loop device_type(radeon) vector_length(7) device_type(*) vector_length(64)
  for (int i = 1; i < 9 * n; i++) {
    // CHECK-DAG: schedules.c:[[@LINE+1]]: remark: cache(a) in kernel
#pragma acc cache(readonly : a[i - 1 : 3])
    b[i] = a[i - 1] + a[i] + a[i + 1];
  }
#pragma acc parallel loop copy(a[0 : CAPACITY])
  for (int i = 0; i < n; i++)
  // CHECK-DAG: schedules.c:[[@LINE+1]]: remark: 'cache(a)' is not followed
#pragma acc cache(a[0 : 200])
    c[i] = a[100 + (int)b[i]];
}

static void privatesOfRunTimeSize(int n, double *a, double *b, double *c) {
  double work[n + 1];
#pragma acc parallel loop gang private(c[2 : n])
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      c[2 + j] = a[i * n + j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[i * n + j] = c[n + 1 - j];
  }
#pragma acc parallel loop gang vector private(work)
  for (int i = 0; i < 9 * n; i++) {
#pragma acc loop seq
    for (int j = 0; j <= n; j++)
      work[j] = a[i + j];
    b[i] += work[i % n];
  }
#pragma acc parallel loop copyin(a[0 : 200])
  for (int i = 0; i < n; i++) {
    double window[2 * n];
    for (int j = 0; j < 2 * n; j++)
      window[j] = a[i + j];
    b[i] += window[2 * i];
  }
#pragma acc parallel num_gangs(3) firstprivate(c[1 : n + 1])
  {
    c[1] += 100;
#pragma acc loop gang
    for (int i = 0; i < n; i++)
      a[i] = c[1] + c[i + 1];
  }
}

static void matricesOfRunTimeSize(int n, double *a, double *b, double *c) {
  (void)c;
  double cube[2][n + 1][n + 2];
  double (*rows)[n + 1] = (double (*)[n + 1]) a;
#pragma acc parallel loop collapse(2) copyout(cube[1 : 1][ : ][ : ])
  for (int i = 0; i <= n; i++)
    for (int j = 0; j <= n + 1; j++)
      cube[1][i][j] = rows[j][i];
  memcpy(b, cube[1], sizeof cube[1]);
}

int main(void) {
  COMPARE(tiles);
  COMPARE(forced);
  COMPARE(dimensions);
  gangsOutsideADimensionRepeat();
  COMPARE(staticChunks);
  chunksGoInTurn();
  COMPARE(cached);
  COMPARE(privatesOfRunTimeSize);
  COMPARE(matricesOfRunTimeSize);
  return finish();
}
