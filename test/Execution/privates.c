// Private and firstprivate data, stated and found.
// RUN: %execute %s %t
#include "check.h"

struct Point {
  double x, y;
};

static void temporariesFromOutside(int n, double *a, double *b, double *c) {
  int i, j;
  double t, u;
#pragma acc parallel loop
  for (i = 0; i < n; i++) {
    t = a[i];
    for (j = 0; j < 5; j++) {
      u = t * j;
      b[i * 5 + j] = u + t;
    }
  }
#pragma acc kernels loop independent
  for (i = 0; i < n * n; i++) {
    if (a[i] > 0)
      t = 1;
    else
      t = a[i];
    c[i] = t * t;
  }
}

static void aggregatesFromOutside(int n, double *a, double *b, double *c) {
  struct Point p, q;
  double work[3], row[70];
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++) {
      p.x = a[i * n + j];
      p.y = j;
      q = p;
      for (int k = 0; k < 3; k++)
        work[k] = q.x * k + q.y;
      row[j] = b[i * n + j] = work[j % 3];
    }
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      c[i * n + j] = row[n - 1 - j];
  }
}

static void onALoop(int n, double *a, double *b, double *c) {
  (void)c;
  double t = 7, work[4] = {1, 2, 3, 4};
  struct Point p = {8, 9};
#pragma acc parallel loop private(t, work, p)
  for (int i = 0; i < n * n; i++) {
    t = a[i];
    p.x = t;
    p.y = i;
    for (int k = 0; k < 4; k++)
      work[k] = p.x * k + p.y;
    b[i] = work[i % 4];
  }
  EXPECT(t == 7 && work[3] == 4 && p.x == 8);
}

static void sectionOfAPointer(int n, double *a, double *b, double *c) {
  double *work = c;
#pragma acc kernels loop private(work[0 : 3])
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 3; k++)
      work[k] = a[i + k];
    b[i] = work[0] * work[2];
  }
}

static void sharedByAGang(int n, double *a, double *b, double *c) {
  (void)c;
  double row[70];
#pragma acc parallel loop gang private(row) num_gangs(4)
  for (int i = 0; i < n; i++) {
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      row[j] = a[i * n + j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[i * n + j] = row[n - 1 - j];
  }
}

static void sharedByAWorker(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang worker num_gangs(2) num_workers(5) vector_length(16)
  for (int i = 0; i < n; i++) {
    double row[70] = {0, 0, 0, (double)i};
#pragma acc loop vector
    for (int j = 4; j < n; j++)
      row[j] = a[i * n + j];
#pragma acc loop vector
    for (int j = 0; j < n; j++)
      b[i * n + j] = row[n - 1 - j];
  }
}

static void scalarThatOneLaneSets(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc parallel loop gang
  for (int i = 0; i < n; i++) {
    double diagonal = 0;
    int hasLarge = 0;
#pragma acc loop vector
    for (int j = 0; j < n; j++) {
      if (j == i)
        diagonal = a[i * n + j];
      if (j == 40 && a[i * n + j] > 3)
        hasLarge = 1;
    }
    b[i] = diagonal + 100 * hasLarge;
  }
}

static void onTheRegion(int n, double *a, double *b, double *c) {
  (void)c;
  double scratch[3] = {5, 5, 5};
  double t = 6;
#pragma acc parallel private(scratch, t)
  {
#pragma acc loop
    for (int i = 0; i < n; i++) {
      t = a[i];
      scratch[i % 3] = t;
      b[i] = scratch[i % 3] + 1;
    }
  }
  EXPECT(scratch[0] == 5 && t == 6);
}

static void firstPrivates(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  double offset = 3, table[4] = {1, 2, 3, 4};
  struct Point p = {8, 9};
#pragma acc parallel firstprivate(offset, table, p) num_gangs(3)
  {
    offset += 1;
    table[1] += offset;
    p.y *= 2;
#pragma acc loop gang vector
    for (int i = 0; i < n * n; i++)
      a[i] += offset + table[i % 4] + p.y;
  }
  EXPECT(offset == 3 && table[1] == 2 && p.y == 9);
}

static void scalarsAreFirstPrivateInParallel(int n, double *a, double *b, double *c) {
  (void)c;
  int count = 5;
#pragma acc parallel
  {
    count *= 2;
#pragma acc loop
    for (int i = 0; i < n; i++)
      a[i] = count;
  }
  EXPECT(count == 5);
#pragma acc serial
  {
    count++;
    b[0] = count;
  }
  EXPECT(count == 5);
#pragma acc kernels
  count += (int)b[0];
  EXPECT(count == 11);
}

static void firstPrivateIgnoresThePresentCopy(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copyin(b[0 : 4])
  {
    b[2] = 50;
#pragma acc parallel loop firstprivate(b[0 : 4])
    for (int i = 0; i < n; i++)
      a[i] = b[i % 4];
  }
}

int main(void) {
  COMPARE(temporariesFromOutside);
  COMPARE(aggregatesFromOutside);
  COMPARE(onALoop);
  COMPARE(sectionOfAPointer);
  COMPARE(sharedByAGang);
  COMPARE(sharedByAWorker);
  COMPARE(scalarThatOneLaneSets);
  COMPARE(onTheRegion);
  COMPARE(firstPrivates);
  COMPARE(scalarsAreFirstPrivateInParallel);
  COMPARE(firstPrivateIgnoresThePresentCopy);
  return finish();
}
