// A compute construct inside another runs in the gang that meets it.
// RUN: %execute %s %t
#include "check.h"

static void loopInLoop(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : n * n], b[0 : n], c[0 : n * n])
  for (int i = 0; i < n; i++) {
    double sum = 0;
#pragma acc parallel loop gang vector reduction(+ : sum) present(a[0 : n * n]) num_gangs(4)
    for (int j = 0; j < n; j++)
      sum += a[i * n + j];
    b[i] = sum;
#pragma acc kernels
    {
#pragma acc loop
      for (int j = 1; j < n; j++)
        c[i * n + j] += c[i * n + j - 1];
    }
  }
}

/// The loop round it has the lanes, and the region inside that is nested twice.
static void underLanes(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang vector copy(a[0 : n * 12], b[0 : n])
  for (int i = 0; i < n; i++) {
#pragma acc parallel loop collapse(2) async(1)
    for (int j = 0; j < 2; j++)
      for (int k = 0; k < 2; k++)
#pragma acc serial loop
        for (int m = 0; m < 3; m++)
          a[i * 12 + j * 6 + k * 3 + m] += b[i] * m;
  }
}

/// What the inner construct stores to its own scalars is lost after it.
static void privates(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : n], b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    double named = a[i], implied = 2, own = 3, kept = 4;
#pragma acc serial firstprivate(named) private(own) copy(kept)
    {
      named += 1;
      implied = 7;
      own = 5;
      kept = 6;
      b[i] = named + implied + own;
    }
    c[i] = named - a[i] + 10 * implied + 100 * own + 1000 * kept;
  }
  for (int i = 0; i < n; i++)
    EXPECT(b[i] == a[i] + 13 && c[i] == 6320);
}

int main(void) {
  COMPARE(loopInLoop);
  COMPARE(underLanes);
  COMPARE(privates);
  return finish();
}
