// Rarer forms of C in regions and in the functions that they call.
// RUN: %execute %s %t -lm
#include "check.h"

#include <tgmath.h>

#define ROOT(x) sqrt(fabs(x))

static void genericMath(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : n], b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    const float third = (float)a[i] / 3;
    b[i] = sqrt(fabs(third)) + fmax(third, 1);
    c[i] = ROOT(a[i]) + floor(i / 2);
  }
}

#pragma acc routine seq
static int ticket(void) {
  static int next = 5, steps[2] = {1, 2};
  int own;
#pragma acc atomic capture
  own = next += steps[1];
  return own;
}

static double shifted(double value) {
  extern double shift;
  return value + shift;
}

double shift = 3;

static void statics(void) {
  int total = 0;
  EXPECT(ticket() == 7);
#pragma acc parallel loop reduction(+ : total)
  for (int i = 0; i < 100; i++)
    total += ticket() + (int)shifted(i);
  EXPECT(total == 100 * 7 + 101 * 100 + 4950 + 300);
  EXPECT(ticket() == 209);
  for (int round = 1; round <= 2; round++) {
#pragma acc serial copyout(total)
    {
      static int rounds;
      total = ++rounds;
    }
    EXPECT(total == round);
  }
}

static double sumOfRow(const double *row, int length) {
  double sum = 0;
  for (int k = 0; k < length; k++)
    sum += row[k];
  return sum;
}

static void varyingRows(int n, double *a, double *b, double *c) {
  const int rows = n % 3 + 1, columns = n % 4 + 2;
  int depth = n % 2 + 2;
#pragma acc parallel loop copy(a[0 : n], b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    double plane[rows][columns], cube[2][depth][columns][2];
    for (int j = 0; j < rows; j++)
      for (int k = 0; k < columns; k++)
        plane[j][k] = a[i] * j + k;
    for (int j = 0; j < 2 * depth; j++)
      for (int k = 0; k < columns; k++)
        cube[j / depth][j % depth][k][1] = plane[j % rows][k] + j;
    b[i] = sumOfRow(plane[rows - 1], columns);
    {
      const int columns = 1;
      c[i] = cube[1][columns][(int)plane[0][columns]][1];
    }
  }
}

struct Tally {
  double scale, bins[4];
  double *more;
};

static void reducedMembers(int n, double *a, double *b, double *c) {
  struct Tally tally = {2, {1, 2, 3, 4}, b};
  double rows[2][3] = {{0}};
  const int which = n % 2;
#pragma acc parallel loop copyin(a[0 : n]) reduction(+ : tally.bins, tally.more[1 : 2])
  for (int i = 0; i < n; i++) {
    tally.bins[i % 4] += tally.scale * a[i];
    tally.more[1 + i % 2] += a[i];
  }
#pragma acc parallel loop gang copyin(a[0 : n]) reduction(max : tally.bins[0 : 2])
  for (int i = 0; i < n; i++)
#pragma acc loop vector reduction(max : tally.bins[0 : 2])
    for (int j = 0; j < 3; j++)
      tally.bins[j % 2] = fmax(tally.bins[j % 2], a[i] * j);
#pragma acc parallel loop copyin(a[0 : n]) reduction(+ : rows[which][0 : 3])
  for (int i = 0; i < n; i++)
    rows[which][i % 3] += a[i];
  memcpy(c, tally.bins, sizeof tally.bins);
  memcpy(c + 4, rows, sizeof rows);
}

static void rowPointers(int n, double *a, double *b, double *c) {
  double *sums[3] = {b, b + 10, b + 20};
  double first[4], second[4];
  double *scratch[2] = {first, second};
#pragma acc parallel loop copyin(a[0 : n]) reduction(+ : sums[0 : 3][0 : 4])
  for (int i = 0; i < n; i++) {
    sums[i % 3][i % 4] += a[i];
    if (a[i] > 0)
      sums[0][1]++;
  }
#pragma acc parallel loop copy(a[0 : n], c[0 : n]) private(scratch[0 : 2][1 : 3])
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 6; k++)
      scratch[k / 3][1 + k % 3] = a[i] * k;
    c[i] = scratch[i % 2][3] + scratch[1][1];
  }
}

struct Flags {
  char before;
  unsigned count : 7;
  int level : 5;
  union {
    struct {
      unsigned long long low : 3, wide : 40;
    };
    unsigned long long all;
  };
};

static void bitFields(int n, double *a, double *b, double *c) {
  struct Flags flags[2] = {{'a', 120, -3, {{5, 0}}}, {'b', 0, 0, {{0, 1}}}};
  struct Flags *last = &flags[1];
  int seen = 0;
  (void)c;
#pragma acc parallel loop copy(a[0 : n], flags, last[0 : 1]) reduction(+ : seen)
  for (int i = 0; i < n; i++) {
    int old;
#pragma acc atomic
    flags[i % 2].count++;
#pragma acc atomic
    flags[0].level ^= (int)a[i];
#pragma acc atomic
    last->wide = last->wide + i + 100000;
#pragma acc atomic write
    last->low = 6;
#pragma acc atomic capture
    old = last->level--;
    seen += old;
#pragma acc atomic read
    old = flags[0].low;
    seen += old;
  }
  for (int k = 0; k < 2; k++)
    b[k] = flags[k].before + 256.0 * flags[k].count + 65536.0 * flags[k].level,
    b[k + 2] = flags[k].low + 8.0 * flags[k].wide;
  b[4] = seen;
}

#pragma acc routine gang
static double addOne(int n, double *a) {
  double sum = 0;
#pragma acc loop gang
  for (int i = 0; i < n; i++)
    sum += ++a[i];
  return sum;
}

static void gangValue(int n, double *a, double *b, double *c) {
  double total = 0;
  (void)c;
#pragma acc parallel num_gangs(8) copy(a[0 : n]) reduction(+ : total)
  total += n > 0 ? addOne(n, a) : 1;
  b[0] = total;
}

int main(void) {
  COMPARE(genericMath);
  statics();
  COMPARE(varyingRows);
  COMPARE(reducedMembers);
  COMPARE(rowPointers);
  COMPARE(bitFields);
  COMPARE(gangValue);
  return finish();
}
