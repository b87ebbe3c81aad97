// Reductions on arrays, sections, elements and structs, and on wide and complex numbers.
// RUN: %execute %s %t
#include "check.h"

#include <complex.h>
#include <math.h>

static void arrays(int n, double *a, double *b, double *c) {
  int bins[5] = {1, 2, 3, 4, 5};
  double peaks[2][3] = {{0}};
#pragma acc parallel loop reduction(+ : bins) reduction(max : peaks)
  for (int i = 0; i < 100 * n; i++) {
    bins[i % 5] += (int)a[i];
    peaks[i % 2][i % 3] = fmax(peaks[i % 2][i % 3], b[i] + i);
  }
  for (int i = 0; i < 6; i++)
    c[i] = bins[i % 5] + 1000 * peaks[i / 3][i % 3];
}

static void sections(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang reduction(+ : b[3 : n], c[2 : 4])
  for (int i = 0; i < 9; i++) {
    c[2 + i % 4] += 1;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[3 + (i + j) % n] += a[i * n + j];
  }
#pragma acc parallel num_gangs(3) reduction(+ : c[10 : 420])
#pragma acc loop gang
  for (int i = 0; i < n; i++)
    c[10 + i * 6] += a[i];
}

static void withinAGang(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang copy(a[0 : CAPACITY], b[0 : 3 * n], c[0 : 8 * n])
  for (int i = 0; i < n; i++) {
    double moments[3] = {1, 1, 1};
#pragma acc loop vector reduction(+ : moments)
    for (int j = 0; j < n; j++)
      moments[j % 3] += a[i * n + j];
    for (int k = 0; k < 3; k++)
      b[3 * i + k] = moments[k];
#pragma acc loop worker
    for (int k = 0; k < 4; k++) {
      double *pair = c + 8 * i + 2 * k;
#pragma acc loop vector reduction(+ : pair[0 : 2])
      for (int j = 0; j < n; j++)
        pair[j % 2] += a[j + k];
    }
  }
}

typedef struct {
  char tag;
  double mass, centre[2];
  struct Counts {
    int even, odd;
  } counts;
} Totals;

static void structs(int n, double *a, double *b, double *c) {
  Totals all = {1, 2, {3, 4}, {5, 6}};
#pragma acc parallel loop reduction(+ : all)
  for (int i = 0; i < 10 * n; i++) {
    all.mass += a[i];
    all.centre[i % 2] += b[i];
    all.counts.odd += i % 2;
  }
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    Totals own = all;
#pragma acc loop vector reduction(min : own)
    for (int j = 0; j < n; j++)
      own.mass = fmin(own.mass, a[i + j]);
    c[10 + i] = own.mass + own.counts.even;
  }
  c[0] = all.tag + all.mass + 2 * all.centre[1] + 3 * all.counts.odd + all.counts.even;
}

static void elementsAndMembers(int n, double *a, double *b, double *c) {
  Totals all = {1, 2, {3, 4}, {5, 6}};
#pragma acc parallel loop reduction(+ : all.mass, c[1])
  for (int i = 0; i < n; i++) {
    all.mass += a[i] * all.centre[0];
    c[1] += a[i] + c[2];
  }
#pragma acc parallel num_gangs(4) reduction(max : all.counts.odd)
#pragma acc loop gang reduction(max : all.counts.odd)
  for (int i = 0; i < n; i++)
    all.counts.odd = i > all.counts.odd ? i : all.counts.odd;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
#pragma acc loop vector reduction(+ : b[i])
    for (int j = 0; j < n; j++)
      b[i] += a[i * n + j];
  c[0] = all.mass + 1000 * all.counts.odd;
}

static void wideAndComplex(int n, double *a, double *b, double *c) {
  long double wide = 0.5L, terms[70];
  double complex sum = 1 + 2 * I, turns = 1;
  for (int i = 0; i < n; i++)
    terms[i] = a[i] / 4;
#pragma acc parallel loop reduction(+ : wide, sum) reduction(* : turns)
  for (int i = 0; i < n; i++) {
    const float _Complex z = (float _Complex)a[i] + (float)b[i] * I;
    wide += fabsl(terms[i]);
    terms[i] *= 2;
    sum += z * conj(z) + z;
    turns *= I;
    b[i] = cimag(z * z);
  }
  c[0] = (double)(wide + (n > 0 ? terms[n - 1] : 0));
  c[1] = creal(sum) + creal(turns);
  c[2] = cimag(sum) + cimag(turns);
}

int main(void) {
  COMPARE(arrays);
  COMPARE(sections);
  COMPARE(withinAGang);
  COMPARE(structs);
  COMPARE(elementsAndMembers);
  COMPARE(wideAndComplex);
  return finish();
}
