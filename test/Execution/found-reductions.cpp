// Reductions that have no clause give the serial loop's bits, whatever their spelling.
// RUN: %execute %s %t
// RUN: acc2cuda-c++ -acc=multicore -Minfo=accel %s -o %t.cores 2> %t.log
// RUN: FileCheck --check-prefix=CORES %s < %t.log
// RUN: env OMP_NUM_THREADS=5 %t.cores
// RUN: acc2cuda --disable-pass=stage-sweeps -Minfo=accel %s -o /dev/null 2>&1 | FileCheck %s
#include "check.h"

#include <algorithm>
#include <cmath>

#define MAX(a, b) ((a) > (b) ? (a) : (b))

constexpr int ROWS = 37, COLUMNS = 19, MOST = ROWS * COLUMNS, FORMS = 12;

static double larger(double a, double b) { return b <= a ? a : b; }

#define EVERY_FORM(x)                                                                              \
  m0 = MAX(m0, x);                                                                                 \
  m1 = MAX(x, m1);                                                                                 \
  if ((x) >= m2)                                                                                   \
    m2 = x;                                                                                        \
  if (m3 > (x))                                                                                    \
    m3 = x;                                                                                        \
  m4 = std::max(m4, x);                                                                            \
  m5 = std::min(x, m5);                                                                            \
  m6 = larger(m6, x);                                                                              \
  m7 = m7 <= (x) ? m7 : (x);                                                                       \
  m8 = fmax(m8, fabs(x));                                                                          \
  m9 = fmin(fabs(x), m9);                                                                          \
  if (fabs(x) > m10)                                                                               \
    m10 = fabs(x);                                                                                 \
  m11 += x
#define START                                                                                      \
  double m0 = first, m1 = first, m2 = first, m3 = first, m4 = first, m5 = first, m6 = first,       \
         m7 = first, m8 = fabs(first), m9 = fabs(first), m10 = first, m11 = first
#define RESULTS {m0, m1, m2, m3, m4, m5, m6, m7, m8, m9, m10, m11}

static bool isSame(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

using Results = double[FORMS];

static void compare(const Results &actual, const char *name, const double *d, int n, double first) {
  START;
  for (int i = 0; i < n; i++) {
    EVERY_FORM(d[i]);
  }
  const Results expected = RESULTS;
  for (int form = 0; form < FORMS; form++)
    if (!isSame(actual[form], expected[form])) {
      printf("%s: m%d from %g over %d is %g, not %g\n", name, form, first, n, actual[form],
             expected[form]);
      failures++;
    }
}

static void inNest(const double *d, int rows, double first) {
  START;
#pragma acc kernels copyin(d[0 : MOST])
  // CHECK: [[@LINE+2]]: remark: loop gang vector, a run of iterations a warp
  // CORES: [[@LINE+1]]: remark: loop is shared among the cores
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < COLUMNS; j++) {
      EVERY_FORM(d[i * COLUMNS + j]);
    }
  compare(RESULTS, "nest", d, rows * COLUMNS, first);
}

// The loop changes what it has read, may overlap, and skips iterations.
static void inPlace(double *d, double *copy, int n, double first) {
  double most = first, expected = first;
  for (int i = 0; i < n; i++)
    if (i % 7 != 3)
      expected = MAX(expected, d[i]);
#pragma acc kernels copy(d[0 : MOST], copy[0 : MOST])
  // CHECK: [[@LINE+1]]: remark: loop gang vector, a run of iterations a warp
  for (int i = 0; i < n; i++) {
    const double old = d[i];
    copy[i] = d[i] = -old;
    if (i % 7 == 3)
      continue;
    most = MAX(most, old);
  }
  EXPECT(isSame(most, expected));
  for (int i = 0; i < n; i++)
    d[i] = -d[i];
}

static void inRows(const double *d, int columns, double first) {
  double forgetful[ROWS], steady[ROWS], numbers[ROWS];
  for (int i = 0; i < ROWS; i++)
    forgetful[i] = steady[i] = numbers[i] = first;
#pragma acc parallel loop gang copyin(d[0 : MOST])
  for (int i = 0; i < ROWS; i++) {
#pragma acc loop
    for (int j = 0; j < columns; j++)
      forgetful[i] = MAX(forgetful[i], d[i * COLUMNS + j]);
    double top = steady[i], number = numbers[i];
#pragma acc loop vector
    // CHECK: [[@LINE+1]]: remark: loop vector
    for (int j = 0; j < columns; j++) {
      top = std::max(top, fabs(d[i * COLUMNS + j]));
      number = fmin(number, 0.5 + d[i * COLUMNS + j]);
    }
    steady[i] = top;
    numbers[i] = number;
  }
  for (int i = 0; i < ROWS; i++) {
    double a = first, b = first, c = first;
    for (int j = 0; j < columns; j++) {
      a = MAX(a, d[i * COLUMNS + j]);
      b = std::max(b, fabs(d[i * COLUMNS + j]));
      c = fmin(c, 0.5 + d[i * COLUMNS + j]);
    }
    EXPECT(isSame(forgetful[i], a) && isSame(steady[i], b) && isSame(numbers[i], c));
  }
}

// The gangs of this region do more than the loop, and must not each repeat it.
static void amongGangs(const double *d, int n, double first) {
  double most = first, expected = first;
  int visits[MOST] = {}, others[MOST] = {}, count = 0;
#pragma acc parallel num_gangs(3) copyin(d[0 : MOST])
  {
#pragma acc loop gang
    for (int i = 0; i < n; i++) {
      most = MAX(most, d[i]);
      visits[i]++;
      count++;
    }
#pragma acc loop gang
    for (int i = 0; i < n; i++)
      others[i]++;
  }
  for (int i = 0; i < n; i++) {
    expected = MAX(expected, d[i]);
    EXPECT(visits[i] == 1 && others[i] == 1);
  }
  EXPECT(isSame(most, expected) && count == n);
}

static void mixed(const double *d, int n, double first) {
  double most = first, expected = first;
#pragma acc parallel loop copyin(d[0 : MOST])
  // CHECK: [[@LINE+1]]: remark: loop is sequential: 'most' depends on the order
  for (int i = 1; i < n; i++)
    most = MAX(MAX(most, d[i]), d[i - 1]);
  for (int i = 1; i < n; i++)
    expected = MAX(MAX(expected, d[i]), d[i - 1]);
  EXPECT(isSame(most, expected));
}

// Other types, a nest that is not all rectangular, and an element that becomes a scalar.
template <class T> static void otherShapes(const double *d, int rows) {
  T most = 0, expected = 0, y[ROWS] = {};
#pragma acc data copy(most) copyin(d[0 : MOST])
  {
#pragma acc kernels async
    for (int i = rows - 1; i >= 0; i -= 2)
      for (int k = 0; k < 2; k++)
        for (int j = k; j < i / 2; j++)
          most = MAX(most, T(d[i * COLUMNS + j]));
#pragma acc wait
#pragma acc kernels
    for (int i = 0; i < rows; i++)
      for (int j = 0; j < COLUMNS; j++)
        y[i] = MAX(y[i], T(d[i * COLUMNS + j]));
  }
  for (int i = rows - 1; i >= 0; i--) {
    for (int k = 0; k < 2 && (rows - 1 - i) % 2 == 0; k++)
      for (int j = k; j < i / 2; j++)
        expected = MAX(expected, T(d[i * COLUMNS + j]));
    T row = 0;
    for (int j = 0; j < COLUMNS; j++)
      row = MAX(row, T(d[i * COLUMNS + j]));
    EXPECT(isSame(y[i], row));
  }
  EXPECT(isSame(most, expected));
}

enum Level : signed char { Low = -9, High = -2 };

static void integers(int n, int five) {
  int all = five, any = five, flag = 0, cut = 0;
  signed char small = 100, least = 0;
  bool odd = false;
  Level level = Low;
#pragma acc kernels
  {
    // CHECK: [[@LINE+1]]: remark: loop gang vector
    for (int i = 0; i < n; i++) {
      all = all && i >= 0;
      any = any || i < 0;
      flag = flag || i == 3;
      small += i;
      odd |= i & 2;
      const signed char value = -i;
      least = value < least ? value : least;
    }
#pragma acc loop independent
    for (int i = 0; i < n; i++)
      cut += i % 2 ? -0.5 : 1.5;
    for (int i = 0; i < n; i++)
      level = High > level ? High : level;
  }
  EXPECT(all == (n ? 1 : 5) && any == (n ? 1 : 5) && flag == (n > 3) && odd == (n > 2));
  EXPECT(small == (signed char)(100 + n * (n - 1) / 2) && cut == n % 2);
  EXPECT(level == (n ? High : Low) && least == (n ? std::max(1 - n, -128) : 0));
}

int main() {
  static double d[MOST], copy[MOST];
  const double starts[] = {0, -0.0, 50, NAN};
  unsigned state = 1;
  for (int data = 0; data < 7; data++) {
    for (int i = 0; i < MOST; i++) {
      state = state * 1664525U + 1013904223U;
      const double number = ((MOST - i) >> 3) - int(state >> 28), zero = state >> 31 ? 0.0 : -0.0;
      const double choices[] = {number,
                                NAN,
                                i == 300 ? NAN : number,
                                i == MOST - 1 ? NAN : number,
                                state >> 27 ? number : NAN,
                                zero,
                                -0.0};
      d[i] = choices[data];
    }
    otherShapes<float>(d, ROWS);
    for (const double first : starts) {
      for (const int rows : {0, ROWS}) {
        inNest(d, rows, first);
        inPlace(d, copy, rows * COLUMNS, first);
        inRows(d, rows ? COLUMNS : 0, first);
        amongGangs(d, rows * COLUMNS, first);
        mixed(d, rows * COLUMNS, first);
      }
      inPlace(d, d, MOST, first);
    }
  }
  for (const int n : {0, 3, 301})
    integers(n, 5);
  return finish();
}
