// `kernels` keeps the serial answer, whatever the loops carry and however the pointers overlap.
// RUN: %execute %s %t
#include "check.h"

static void recurrences(int n, double *a, double *b, double *c) {
#pragma acc kernels
  {
    for (int i = 1; i < n * n; i++)
      a[i] += a[i - 1];
    for (int i = 0; i < n * n; i++)
      b[i] = b[i + 1];
    for (int i = 0; i < n * n; i++)
      c[i / 2] = c[i] + 1;
  }
}

static void wavefront(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n - 1; j++)
      a[i * n + j] = a[(i - 1) * n + j + 1] - a[i * n + j - 1] > 0;
}

static void onlyTheOuterLoopCarries(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels
  for (int i = 1; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] += a[(i - 1) * n + n - 1 - j];
}

static void onlyTheInnerLoopCarries(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i * (n + 2) + j] += a[i * (n + 2) + j - 1];
}

static void addOne(int count, double *to, const double *from) {
#pragma acc kernels
  for (int i = 0; i < count; i++)
    to[i] = from[i] + 1;
}

static void overlappingPointers(int n, double *a, double *b, double *c) {
  addOne(n * n, a + 1, a);
  addOne(n * n, b, b + 3);
  addOne(n * n, c, c);
  addOne(n * n, c + n * n, c);
#pragma acc data copy(a[0 : CAPACITY])
  addOne(n * n, a + 2, a);
}

static void shift(int count, double *values, int distance) {
#pragma acc kernels
  for (int i = 0; i < count; i++)
    values[i + distance] = values[i] + 1;
}

static void distanceKnownAtRunTime(int n, double *a, double *b, double *c) {
  shift(n * n, a, 1);
  shift(n * n, b, n * n);
  shift(n * n, c + 10, -3);
  shift(n * n, c, 0);
}

static void addRows(int n, double *values, int pitch) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      values[i * pitch + j] = values[i * pitch + j] / 2 + i;
}

static void pitchKnownAtRunTime(int n, double *a, double *b, double *c) {
  addRows(n / 2, a, n);
  addRows(n / 2, b, n / 4);
  addRows(n / 2, c, 0);
  addRows(n / 2, c + 5000, -n);
}

// The middle loop gets no threads, and is independent only for some distances.
static void addAhead(int n, double *values, int distance) {
#pragma acc kernels
  for (int i = 0; i < 2; i++)
    for (int j = n; j > 0; j--)
#pragma acc loop vector
      for (int k = 0; k < n; k++) {
        values[(i * 70 + j) * 70 + k] = j;
        values[(i * 70 + j) * 70 + k + distance] = k;
      }
}

static void testedLoopWithoutALevel(int n, double *a, double *b, double *c) {
  addAhead(n, a, 0);
  addAhead(n, b, 69);
  addAhead(n, c, 75);
}

static void indirectSubscripts(int n, double *a, double *b, double *c) {
  int bin[70];
  for (int i = 0; i < n; i++)
    bin[i] = i * i % 7;
#pragma acc kernels copy(a[0 : 7]) copyin(b[0 : 7])
  {
    for (int i = 0; i < n; i++)
      a[bin[i]] += i;
    for (int i = 0; i < n; i++)
      c[i] = b[bin[i]];
  }
}

static void carriedScalars(int n, double *a, double *b, double *c) {
  int kept = 0;
  double previous = 1;
#pragma acc kernels copy(b[0 : CAPACITY])
  {
    for (int i = 0; i < n * n; i++)
      if (a[i] > 0)
        b[kept++] = a[i];
    for (int i = 0; i < n; i++) {
      c[i] = previous;
      previous = a[i];
    }
  }
  a[0] = kept;
  a[1] = previous;
}

static void valuesThatOutliveTheLoop(int n, double *a, double *b, double *c) {
  double last = -50, sometimes = -50;
  int seen = 0, never = 0;
#pragma acc kernels
  {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j += 2) {
        last = a[i * n + j] + j;
        b[i * n + j] = last;
      }
    for (int i = 0; i < n * n; i++)
      if (a[i] > 8)
        sometimes = i;
    for (int i = 0; i < n * n; i++) {
      if (a[i] > 11)
        seen = 1;
      if (a[i] > 100)
        never = 1;
    }
  }
  double results[] = {last, sometimes, seen, never};
  memcpy(c, results, sizeof results);
}

static void startThatTheLoopChanges(int n, double *a, double *b, double *c) {
  int marks[400] = {1};
#pragma acc kernels copy(a[0 : 400])
  for (int i = marks[0] - 1; i < 5 * n; i++) {
    marks[i] = 9;
    a[i] += 1;
  }
  b[0] = c[0] = marks[3];
}

static void earlyExit(int n, double *a, double *b, double *c) {
  int i;
#pragma acc kernels
  for (i = 0; i < n * n; i++) {
    if (a[i] > 11)
      break;
    b[i] = 0;
  }
  c[0] = i;
}

static void elimination(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  int steps = n < 6 ? n : 6;
#pragma acc kernels
  for (int k = 0; k < steps; k++) {
    double pivot = a[k * n + k] > 0 ? 1 : -1;
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * pivot + a[k * n + j];
  }
}

static void loopOnTheHostWithADeviceTest(int n, double *a, double *b, double *c) {
  int rounds = 0;
  double *from = a, *to = b;
#pragma acc kernels copy(a[0 : 70], b[0 : 70])
  while (rounds < 20) {
    for (int i = 0; i < n; i++)
      to[i] = from[n - 1 - i] + 3;
    double *other = from;
    from = to;
    to = other;
    rounds++;
    if (from[0] > 15)
      break;
  }
  c[0] = rounds;
  c[1] = from == a;
}

static void scratchSharedByNests(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels
  {
    double reversed[70];
    for (int i = 0; i < n; i++)
      reversed[n - 1 - i] = a[i];
    for (int i = 0; i < n; i++)
      a[i] += reversed[i];
  }
}

static void scratchFromOutside(int n, double *a, double *b, double *c) {
  double pair[2];
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    pair[0] = a[i];
    pair[1] = b[i];
    c[i] = pair[i % 2];
  }
}

static void throughLocalPointers(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc kernels copy(a[0 : CAPACITY], b[0 : CAPACITY])
  {
    for (int i = 0; i < n; i++) {
      double *row = &a[i * n];
      for (int j = 0; j < n; j++)
        row[j + 1] = row[j] + 1;
    }
    for (int i = 0; i < n; i++) {
      double *either = i % 2 == 0 ? a : b;
      either[i / 4] += b[0];
    }
  }
}

static void unsignedWrapInAGuard(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc kernels
  for (unsigned i = 0; i < 60; i++) {
    if (i - 30 < (unsigned)n)
      a[100 + i] = 1;
    else
      a[0] = a[0] / 2 + i;
  }
}

int main(void) {
  COMPARE(recurrences);
  COMPARE(wavefront);
  COMPARE(onlyTheOuterLoopCarries);
  COMPARE(onlyTheInnerLoopCarries);
  COMPARE(overlappingPointers);
  COMPARE(distanceKnownAtRunTime);
  COMPARE(pitchKnownAtRunTime);
  COMPARE(testedLoopWithoutALevel);
  COMPARE(indirectSubscripts);
  COMPARE(carriedScalars);
  COMPARE(valuesThatOutliveTheLoop);
  COMPARE(startThatTheLoopChanges);
  COMPARE(earlyExit);
  COMPARE(elimination);
  COMPARE(loopOnTheHostWithADeviceTest);
  COMPARE(scratchSharedByNests);
  COMPARE(scratchFromOutside);
  COMPARE(throughLocalPointers);
  COMPARE(unsignedWrapInAGuard);
  return finish();
}
