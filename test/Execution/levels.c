// Any way of sharing a nest among gangs, workers and lanes gives the serial result.
// RUN: %execute %s %t
#include "check.h"

static void oneLevel(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++)
    a[i] += i;
#pragma acc parallel loop worker
  for (int i = 0; i < 9 * n; i++)
    b[i] += i;
#pragma acc parallel loop vector
  for (int i = 0; i < 9 * n; i++)
    c[i] += i;
#pragma acc parallel loop seq
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
}

static void statedSizes(int n, double *a, double *b, double *c) {
#pragma acc parallel loop num_gangs(3) num_workers(2) vector_length(32)
  for (int i = 0; i < n * n; i++)
    a[i] += i;
#pragma acc parallel loop gang vector vector_length(48)
  for (int i = 0; i < n * n; i++)
    b[i] += i;
#pragma acc kernels loop independent gang(5) worker(3) vector(7)
  for (int i = 0; i < n * n; i++)
    c[i] += i;
}

static void runTimeSizes(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang worker vector num_gangs(n + 1) num_workers(n % 3 + 1)               \
    vector_length(n + 1)
  for (int i = 0; i < n * n; i++)
    a[i] += i;
#pragma acc kernels num_gangs(n / 4 + 1) vector_length(n + 3)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      b[i * n + j] += i - j;
}

static void threeLevels(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop gang num_workers(4) vector_length(32)
  for (int i = 0; i < 3; i++)
#pragma acc loop worker
    for (int j = 0; j < n; j++)
#pragma acc loop vector
      for (int k = 0; k < n; k++)
        a[(i * n + j) * n + k] += i + j * k;
}

static void repeatedLevels(int n, double *a, double *b, double *c) {
#pragma acc kernels loop gang(4), vector(2)
  for (int i = 0; i < n; i++)
#pragma acc loop gang(2), vector(16)
    for (int j = 0; j < n; j++)
      a[i * n + j] += i * j;
#pragma acc kernels loop independent gang(8) vector(4)
  for (int i = 0; i < n; i++) {
    double scale = c[i];
#pragma acc loop independent gang(8) vector(32)
    for (int j = 0; j < n; j++)
      b[i * n + j] *= scale;
  }
}

static void codeBetweenLevels(int n, double *a, double *b, double *c) {
#pragma acc parallel loop gang copy(a[0 : CAPACITY], b[0 : CAPACITY], c[0 : n])
  for (int i = 0; i < n; i++) {
    c[i] += 1;
    double old = c[i]++;
#pragma acc loop worker
    for (int j = 0; j < 3; j++) {
      b[i * 3 + j] += old;
#pragma acc loop vector
      for (int k = 0; k < n; k++)
        a[(i * 3 + j) * n + k] += b[i * 3 + j];
      b[i * 3 + j] = a[(i * 3 + j) * n + n - 1];
    }
    c[i] += b[i * 3 + 2];
  }
}

static void siblingLoopsSeeEachOther(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[i * n + j] = a[i * n + j] + j;
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      a[i * n + j] = b[i * n + n - 1 - j];
  }
}

static void sequentialLoopRoundLanes(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop gang num_gangs(2) copy(a[0 : CAPACITY])
  for (int i = 0; i < 3; i++) {
    double *plane = a + i * n * n;
    for (int row = 1; row < n; row++) {
      if (plane[(row - 1) * n] > 11)
        continue;
#pragma acc loop vector
      for (int j = 0; j < n; j++)
        plane[row * n + j] += plane[(row - 1) * n + (j + 1) % n];
      if (plane[row * n] > 30) {
        plane[0] = row;
        break;
      }
    }
  }
}

static void conditionThatLanesChange(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc parallel loop gang copy(a[0 : CAPACITY])
  for (int i = 0; i < n; i++) {
    while (a[i * 70] < 5) {
#pragma acc loop vector
      for (int j = 0; j < 70; j++)
        a[i * 70 + j] += 2;
    }
  }
}

static void everyGangRunsTheRegion(void) {
  int gangs = 0;
  int steps = 0;
#pragma acc parallel num_gangs(7) reduction(+ : gangs, steps)
  {
    gangs += 1;
#pragma acc loop vector
    for (int i = 0; i < 100; i++)
      steps += 1;
  }
  EXPECT(gangs == (hasOwnMemory() ? 7 : 1));
  EXPECT(steps == 100 * gangs);
}

static void severalLoopsInOneRegion(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel num_gangs(3)
  {
    double offset = n + 1;
#pragma acc loop gang
    for (int i = 0; i < n; i++)
      a[i] += offset;
#pragma acc loop gang vector collapse(2)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        b[i * n + j] -= offset;
  }
}

static void serialRegions(int n, double *a, double *b, double *c) {
  (void)c;
  double total = 0;
#pragma acc serial loop gang vector reduction(+ : total)
  for (int i = 1; i < n; i++) {
    a[i] += a[i - 1];
    total += a[i];
  }
#pragma acc serial
  {
    b[0] = total;
    for (int i = 0; i < n; i++)
      b[i + 1] = b[i] + 1;
  }
}

int main(void) {
  COMPARE(oneLevel);
  COMPARE(statedSizes);
  COMPARE(runTimeSizes);
  COMPARE(threeLevels);
  COMPARE(repeatedLevels);
  COMPARE(codeBetweenLevels);
  COMPARE(siblingLoopsSeeEachOther);
  COMPARE(sequentialLoopRoundLanes);
  COMPARE(conditionThatLanesChange);
  COMPARE(severalLoopsInOneRegion);
  COMPARE(serialRegions);
  everyGangRunsTheRegion();
  return finish();
}
