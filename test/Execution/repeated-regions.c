// Runs of small regions that repeat, which a GPU replays as graphs, and that then change.
// RUN: %execute %s %t
#include "check.h"

static void step(int n, double *a, double *b, double shift) {
#pragma acc parallel loop present(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++)
    b[i] = (double)((int)(a[n - 1 - i] + shift) % 23);
#pragma acc parallel loop present(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = b[(i + 1) % n] + 1;
}

static void steps(int count, int n, double *a, double *b, int oddStep) {
  for (int t = 0; t < count; t++)
    step(n, a, b, t == oddStep ? 5 : 3);
}

static void changingLate(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n], b[0 : n])
  for (int round = 0; round < 16; round++) {
    steps(round == 9 ? 2 : round == 11 ? 5 : 3, n, a, b, round == 13 ? 2 : -1);
#pragma acc update self(a[0 : n])
    c[round] = a[n / 2];
  }
}

static void withoutEnd(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  {
    steps(123, n, a, b, 101);
    steps(40, n, c, b, -1);
  }
}

static void withTotals(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n], b[0 : n])
  for (int round = 0; round < 10; round++) {
    double total = 0;
    for (int t = 0; t < 3; t++) {
      step(n, a, b, 1);
#pragma acc parallel loop reduction(+ : total) if (t == 2)
      for (int i = 0; i < (t == 2 ? n : 0); i++)
        total += a[i];
    }
    c[round] = total;
  }
}

static void withQueues(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : n])
  for (int round = 0; round < 10; round++) {
    steps(3, n, a, b, -1);
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++)
      c[i] += a[i];
#pragma acc wait(1)
  }
}

int main(void) {
  COMPARE(changingLate);
  COMPARE(withoutEnd);
  COMPARE(withTotals);
  COMPARE(withQueues);
  return finish();
}
