// The arithmetic between two regions means the same when it is done early.
// RUN: %execute %s %t
#include "check.h"

static double unit = 4;

static void hidden(int n, double *a, double *b, double *c) {
  double sum = 1;
  double unit = 3;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += a[i] * unit;
    const double scaled = sum / ::unit;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += b[i] = scaled;
    const double outer = unit;
    const double unit = sum / 2;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] = unit + outer;
  }
  c[0] = sum;
}

int main() {
  COMPARE(hidden);
  return finish();
}
