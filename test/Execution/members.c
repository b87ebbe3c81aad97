// Members of structs, and pointers inside device data.
// RUN: %execute %s %t
#include "check.h"

typedef struct {
  int n;
  double *values;
} Vector;

typedef struct {
  double scale, unused[50], table[8];
  Vector in, *out;
} Problem;

static void parentFirst(int n, double *a, double *b, double *c) {
  Vector out = {n, b};
  Problem p = {3, {0}, {0}, {n, a}, &out};
#pragma acc enter data copyin(p, p.in.values[0 : n], p.out[0 : 1])
#pragma acc enter data create(p.out->values[0 : n])
#pragma acc parallel loop present(p)
  for (int i = 0; i < p.in.n; i++)
    p.out->values[i] = p.scale * p.in.values[i];
#pragma acc exit data copyout(p.out->values[0 : n])
#pragma acc exit data copyout(p) delete(p.in.values[0 : n], p.out[0 : 1])
  c[0] = p.in.values == a && p.out == &out;
}

static void targetAlone(int n, double *a, double *b, double *c) {
  Vector v = {n, a}, other = {n, b}, *w = &other;
#pragma acc data copy(v.values[0 : n])
  {
#pragma acc parallel loop copyin(w->values[0 : n])
    for (int i = 0; i < v.n; i++)
      v.values[i] += w->values[i];
  }
  c[0] = v.values == a;
}

static double first(const Vector *v) { return v->values[0]; }

static void throughACall(int n, double *a, double *b, double *c) {
  (void)c;
  Vector v = {n, a};
#pragma acc data copyin(v.values[0 : 1])
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] += first(&v);
}

static void someMembers(int n, double *a, double *b, double *c) {
  Problem p = {2, {0}, {1, 2, 3, 4, 5, 6, 7, 8}, {0, NULL}, NULL};
#pragma acc data copyin(p.scale) copy(p.table[0 : 8])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      a[i] += p.scale * p.table[i % 8];
#pragma acc serial
    p.table[2] = 30;
  }
  c[0] = p.table[2];
  Vector v = {n, b};
#pragma acc data copyin(v.n) copy(v.values[0 : n])
  {
    // The device's length is the one that counts.
    v.n = hasOwnMemory() ? 0 : n;
#pragma acc parallel loop
    for (int i = 0; i < v.n; i++)
      v.values[i] += 1;
  }
}

static void swappedPointers(int n, double *a, double *b, double *c) {
  (void)c;
  Vector v = {n, a};
#pragma acc data copy(a[0 : n], b[0 : n]) copyin(v)
  for (int step = 0; step < 3; step++) {
#pragma acc enter data attach(v.values)
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      v.values[i] += step + 1;
#pragma acc exit data detach(v.values)
    v.values = v.values == a ? b : a;
  }
}

static void rowsBehindPointers(int n, double *a, double *b, double *c) {
  (void)c;
  double *in[70], **out = (double **)malloc(sizeof in);
  for (int i = 0; i < n; i++) {
    in[i] = a + 100 * (n - i);
    out[i] = b + 80 * i;
  }
#pragma acc parallel loop collapse(2) copyin(in[0 : n][0 : n]) copy(out[0 : n][1 : n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i][j + 1] += in[j][i];
  free((void *)out);
}

typedef struct {
  double scale;
  int shift;
} Settings;

// With no data region each launch copies the struct. With one, the device keeps its own.
static void changedBetweenLaunches(void) {
  Settings s = {2, 1};
  double results[4][3];
  for (int launch = 0; launch < 2; launch++) {
#pragma acc parallel loop
    for (int i = 0; i < 3; i++)
      results[launch][i] = s.scale * i + s.shift;
    s.scale += 1;
  }
#pragma acc data copyin(s)
  for (int launch = 2; launch < 4; launch++) {
#pragma acc parallel loop
    for (int i = 0; i < 3; i++)
      results[launch][i] = s.scale * i + s.shift;
    s.scale += 1;
  }
  EXPECT(results[0][2] == 5 && results[1][2] == 7 && results[2][2] == 9);
  EXPECT(results[3][2] == (hasOwnMemory() ? 9 : 11));
}

int main(void) {
  COMPARE(parentFirst);
  COMPARE(targetAlone);
  COMPARE(throughACall);
  COMPARE(someMembers);
  COMPARE(swappedPointers);
  COMPARE(rowsBehindPointers);
  changedBetweenLaunches();
  return finish();
}
