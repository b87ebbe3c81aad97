// Scalar reductions, stated and found, at every level.
// RUN: %execute %s %t
#include "check.h"

#include <math.h>

#define MAX(x, y) ((x) > (y) ? (x) : (y))

static double smaller(double x, double y) { return x < y ? x : y; }

static void everyOperator(int n, double *a, double *b, double *c) {
  (void)c;
  double sum = 5, product = -1, most = -100, least = 100;
  unsigned all = ~0U, any = 256, odd = 1;
  int each = 1, some = 0;
#pragma acc parallel loop reduction(+ : sum) reduction(* : product) reduction(max : most)          \
    reduction(min : least) reduction(& : all) reduction(| : any) reduction(^ : odd)                \
        reduction(&& : each) reduction(|| : some)
  for (int i = 0; i < n * n; i++) {
    sum += a[i];
    product *= i % 200 == 1 ? 2 : 1;
    most = fmax(most, a[i]);
    least = fmin(least, a[i]);
    all &= ~(1U << i % 29);
    any |= 1U << i % 7;
    odd ^= i * 31U;
    each = each && i < 1000;
    some = some || i == 30;
  }
  double results[] = {sum, product, most, least, all, any, odd, each, some};
  memcpy(b, results, sizeof results);
}

static void everyType(int n, double *a, double *b, double *c) {
  (void)c;
  signed char tiny = -128;
  unsigned char wraps = 3;
  short small = 32767;
  long long wide = 1;
  unsigned long long bits = 0;
  float single = 0;
  _Bool found = 0;
#pragma acc parallel loop reduction(max : tiny) reduction(+ : wraps, wide, single)                 \
    reduction(min : small) reduction(| : bits) reduction(|| : found)
  for (int i = 0; i < n * n; i++) {
    tiny = MAX(tiny, (signed char)(a[i] - 20));
    wraps += 7;
    small = small < i + 9 ? small : i + 9;
    wide += 1LL << 33;
    bits |= 1ULL << (i % 50);
    single += (float)a[i];
    found = found || a[i] > 11;
  }
  double results[] = {tiny, wraps, small, wide, bits, single, found};
  memcpy(b, results, sizeof results);
}

static void withoutClauses(int n, double *a, double *b, double *c) {
  double sum = 1, rest = 2, most = -9, least = 9, top = -9, bottom = 9;
  int count = 0;
#pragma acc kernels
  for (int i = 0; i < n * n; i++) {
    sum = a[i] + sum + b[i];
    rest -= a[i];
    if (a[i] > most)
      most = a[i];
    least = smaller(a[i], least);
    top = MAX(top, b[i]);
    if (bottom >= b[i]) {
      bottom = b[i];
    }
    if (a[i] > 0)
      count++;
  }
  double results[] = {sum, rest, most, least, top, bottom, count};
  memcpy(c, results, sizeof results);
}

static void underIndependent(int n, double *a, double *b, double *c) {
  (void)c;
  double first = 0, second = 0;
#pragma acc kernels loop independent
  for (int i = 0; i < n; i++)
#pragma acc loop independent
    for (int j = 0; j < n; j++)
      first += a[i * n + j];
#pragma acc parallel loop
  for (int i = 0; i < n * n; i++)
    second = fmax(second, a[i]);
  b[0] = first;
  b[1] = second;
}

static void lookAlikesKeepTheirOrder(int n, double *a, double *b, double *c) {
  double running = 0, mixed = 1, alternating = 0;
  int truncated = 0, best = -1;
  double most = -100;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++) {
      running += a[i];
      b[i] = running;
    }
    for (int i = 0; i < n; i++) {
      mixed += a[i];
      mixed *= -1;
    }
    for (int i = 0; i < n; i++)
      alternating = a[i] - alternating;
    for (int i = 0; i < n; i++)
      truncated += a[i] / 4;
    for (int i = 0; i < n; i++)
      if (a[i] > most) {
        most = a[i];
        best = i;
      }
  }
  double results[] = {running, mixed, alternating, truncated, best, most};
  memcpy(c, results, sizeof results);
}

static void ofEachRow(int n, double *a, double *b, double *c) {
  double sum;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    sum = i;
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < 4 * n; j++)
      sum += a[i * 4 * n + j];
    b[i] = sum;
  }
#pragma acc parallel loop gang worker num_workers(3) vector_length(8)
  for (int i = 0; i < n; i++) {
    double most = -100;
#pragma acc loop vector reduction(max : most)
    for (int j = 0; j < i; j++)
      most = fmax(most, a[i * n + j]);
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      c[i * n + j] = a[i * n + j] - most;
  }
}

static void sparseRows(int n, double *a, double *b, double *c) {
  (void)c;
  int start[70] = {0};
  for (int i = 0; i < n; i++)
    start[i + 1] = start[i] + i * 7 % 45;
#pragma acc parallel loop copyin(a[0 : CAPACITY])
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += a[k];
    b[i] = sum;
  }
}

static void acrossLevels(int n, double *a, double *b, double *c) {
  (void)c;
  double total = 3, ofMaxima = 0;
#pragma acc parallel loop gang reduction(+ : total, ofMaxima) num_workers(4)
  for (int i = 0; i < 3; i++) {
    total += 1;
    double most = -100;
#pragma acc loop worker reduction(+ : total) reduction(max : most)
    for (int j = 0; j < n; j++) {
      total += 10;
      double row = 0;
#pragma acc loop vector reduction(+ : total, row)
      for (int k = 0; k < n; k++) {
        total += a[(i * n + j) * n + k];
        row += a[(i * n + j) * n + k];
      }
      most = fmax(most, row);
    }
    ofMaxima += most;
  }
  b[0] = total;
  b[1] = ofMaxima;
}

static double plus(double x, double y) { return x + y; }

static void inAFormThatOnlyTheClauseExplains(int n, double *a, double *b, double *c) {
  double total = 2;
#pragma acc parallel loop gang reduction(+ : total)
  for (int i = 0; i < n; i++) {
    total = plus(total, b[i]);
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      total = plus(total, a[i * n + j]);
  }
  c[0] = total;
}

static void onTheRegion(int n, double *a, double *b, double *c) {
  (void)c;
  double total = 1;
#pragma acc parallel reduction(+ : total) num_gangs(5) vector_length(40)
  {
#pragma acc loop
    for (int i = 0; i < n * n; i++)
      total += a[i];
  }
  b[0] = total;
}

static void intoAPresentScalar(int n, double *a, double *b, double *c) {
  (void)c;
  double total = 4;
#pragma acc data copy(total, a[0 : n])
  {
    for (int round = 0; round < 2; round++) {
#pragma acc parallel loop reduction(+ : total)
      for (int i = 0; i < n; i++)
        total += a[i];
    }
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] -= total;
  }
  b[0] = total;
}

static void inAdjacentRegions(int n, double *a, double *b, double *c) {
  double first = 1, second = 2, third = 3;
#pragma acc data copy(a[0 : n], b[0 : n])
  {
#pragma acc parallel loop reduction(+ : first)
    for (int i = 0; i < n; i++)
      first += a[i];
#pragma acc parallel loop reduction(+ : second)
    for (int i = 0; i < n; i++)
      second += b[i];
#pragma acc parallel loop reduction(+ : third)
    for (int i = 0; i < n; i++)
      third += a[i] = first;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      b[i] = second + third;
  }
  c[0] = first + 2 * second + 3 * third;
}

static void sameBitsOnEveryRun(void) {
  float first = 0;
  for (int round = 0; round < 3; round++) {
    float sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 1; i < 300000; i++)
      sum += 1.0F / (float)i;
    first = round == 0 ? sum : first;
    EXPECT(sum == first && fabsf(sum - 13.1888F) < 0.02F);
  }
}

int main(void) {
  COMPARE(everyOperator);
  COMPARE(everyType);
  COMPARE(withoutClauses);
  COMPARE(underIndependent);
  COMPARE(lookAlikesKeepTheirOrder);
  COMPARE(ofEachRow);
  COMPARE(sparseRows);
  COMPARE(acrossLevels);
  COMPARE(inAFormThatOnlyTheClauseExplains);
  COMPARE(onTheRegion);
  COMPARE(intoAPresentScalar);
  COMPARE(inAdjacentRegions);
  sameBitsOnEveryRun();
  return finish();
}
