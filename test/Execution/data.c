// Data clauses move what they say, when they say, and no more.
// RUN: %execute %s %t
#include "check.h"

static double grid[6][8];
static const double weights[3] = {1, 2, 1};

static void eachClause(void) {
  int in[2] = {1, 2}, out[2] = {3, 4}, both[2] = {5, 6}, scratch[2] = {7, 8};
#pragma acc parallel loop copyin(in) copyout(out) copy(both) create(scratch)
  for (int i = 0; i < 2; i++) {
    scratch[i] = in[i]++;
    out[i] = scratch[i] * 10;
    both[i] += out[i];
  }
  EXPECT(out[1] == 20 && both[1] == 26);
  EXPECT(!hasOwnMemory() || (in[1] == 2 && scratch[1] == 8));
}

static void oldSpellings(int n, double *a, double *b, double *c) {
#pragma acc data pcopyin(a[0 : n]) pcopyout(b[0 : n]) pcopy(c[0 : n])
#pragma acc kernels present_or_copyin(a[0 : n]) present_or_copyout(b[ : n])                        \
    present_or_copy(c[0 : n])
  for (int i = 0; i < n; i++) {
    b[i] = a[i];
    c[i] += a[i];
  }
  double scratch[2];
#pragma acc data pcreate(scratch)
#pragma acc serial present_or_create(scratch)
  c[100] = scratch[0] = 3;
}

static void sectionsWithAnOffset(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc data copy(a[100 : n]) copyin(b[7 : n])
#pragma acc parallel loop present(a[100 : n], b)
  for (int i = 0; i < n; i++)
    a[100 + i] += b[7 + i];
}

static void partsOfAMatrix(void) {
#pragma acc data copyin(grid[1 : 4][0 : 8])
  {
#pragma acc parallel loop collapse(2)
    for (int i = 1; i < 5; i++)
      for (int j = 0; j < 8; j++)
        grid[i][j] = 10 * i + j;
#pragma acc update self(grid[2 : 2][3 : 2])
  }
  EXPECT(grid[2][3] == 23 && grid[3][4] == 34);
  EXPECT(!hasOwnMemory() || (grid[2][5] == 0 && grid[3][2] == 0 && grid[1][3] == 0));
}

static void updates(void) {
  int values[4] = {1, 2, 3, 4};
  int unmapped = 0;
#pragma acc data copy(values)
  {
    values[0] = 10;
    values[1] = 20;
#pragma acc update device(values[1 : 1])
#pragma acc update device(values[0 : 1]) if (values[0] < 0)
#pragma acc update host(unmapped) if_present
#pragma acc serial
    values[3] = values[0] + values[1];
#pragma acc update host(values[3])
    EXPECT(values[3] == (hasOwnMemory() ? 21 : 30));
  }
}

static void referenceCounts(void) {
  int values[2] = {1, 2};
#pragma acc enter data copyin(values)
#pragma acc enter data create(values)
#pragma acc parallel loop copy(values)
  for (int i = 0; i < 2; i++)
    values[i] += 10;
#pragma acc exit data copyout(values)
  EXPECT(!hasOwnMemory() || values[0] == 1);
#pragma acc data copy(values)
  {
#pragma acc exit data delete(values)
    EXPECT(acc_is_present(values, sizeof values));
  }
  EXPECT(values[0] == 11);
#pragma acc enter data copyin(values)
#pragma acc enter data copyin(values)
#pragma acc exit data delete(values) finalize
  EXPECT(!hasOwnMemory() || !acc_is_present(values, sizeof values));
}

static void conditions(void) {
  for (int offload = 0; offload < 2; offload++) {
    int ranOnHost[1] = {-1};
#pragma acc data copyout(ranOnHost) if (offload)
    {
      EXPECT(!hasOwnMemory() || acc_is_present(ranOnHost, sizeof ranOnHost) == offload);
#pragma acc parallel if (offload)
      ranOnHost[0] = acc_on_device(acc_device_host);
    }
    EXPECT(ranOnHost[0] == (!offload || !hasOwnMemory()));
  }
}

static void inferredExtents(int n, double *a, double *b, double *c) {
  double *middle = c + 1000;
#pragma acc parallel loop
  for (int i = 1; i < n - 1; i++)
    b[i] = weights[0] * a[i - 1] + weights[1] * a[i] + weights[2] * a[i + 1];
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int before = i > 0 ? i - 1 : 0;
    middle[-2 * i] = a[before] + a[(i + 1) % n] + b[i / 2];
  }
}

// The arrays are exactly as long as the accesses, so a larger extent would overlap its neighbour.
static void inferredExtentsAreTight(void) {
  int all[30] = {0};
  int *left = all, *middle = all + 10, *right = all + 20;
  int n = 10;
#pragma acc data copy(left[0 : 10], right[0 : 10])
#pragma acc parallel loop
  for (int i = 0; i < n + 5; i++) {
    if (i >= n)
      continue;
    middle[i] = i + (i > 0 && i < n - 1 ? 1 : 0);
  }
  EXPECT(all[10] == 0 && all[11] == 2 && all[19] == 9);
}

static void scalarsOnTheDevice(void) {
  int count = 1;
  int seen[1];
#pragma acc data copy(count)
  {
    count = 2;
#pragma acc serial copyout(seen)
    seen[0] = count++;
    EXPECT(!hasOwnMemory() || (seen[0] == 1 && count == 2));
#pragma acc kernels
    count *= 5;
  }
  EXPECT(count == (hasOwnMemory() ? 10 : 15));
}

static void defaults(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
#pragma acc enter data copyin(a[0 : 70])
#pragma acc parallel loop default(present)
  for (int i = 0; i < n; i++)
    a[i] += 1;
#pragma acc parallel loop default(none) present(a[0 : n]) firstprivate(n)
  for (int i = 0; i < n; i++)
    a[i] *= 2;
#pragma acc exit data copyout(a[0 : 70])
}

static void devicePointers(int n, double *a, double *b, double *c) {
  double *scratch = (double *)acc_malloc(70 * sizeof(double));
  acc_memcpy_to_device(scratch, a, 70 * sizeof(double));
#pragma acc data deviceptr(scratch)
#pragma acc kernels
  for (int i = 0; i < n; i++)
    b[i] = scratch[i] *= 2;
  acc_memcpy_from_device(c, scratch, 70 * sizeof(double));
  acc_free(scratch);
}

static void nullAndEmpty(int n, double *a, double *b, double *c) {
  (void)c;
  const double *optional = NULL;
#pragma acc parallel loop copyin(b[0 : 0])
  for (int i = 0; i < n; i++)
    a[i] += optional ? optional[i] : 1;
}

struct Particle {
  double position[3];
  int hits;
};

static void structs(int n, double *a, double *b, double *c) {
  (void)c;
  struct Particle particles[70] = {{{0}, 0}};
  struct Particle *some = particles;
  struct Particle shift = {{1, 2, 3}, 4};
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    some[i] = shift;
    some[i].position[i % 3] += a[i];
  }
  for (int i = 0; i < n; i++)
    b[i] = particles[i].position[1] + particles[i].hits;
}

int main(void) {
  COMPARE(oldSpellings);
  COMPARE(sectionsWithAnOffset);
  COMPARE(inferredExtents);
  COMPARE(defaults);
  COMPARE(devicePointers);
  COMPARE(nullAndEmpty);
  COMPARE(structs);
  eachClause();
  partsOfAMatrix();
  updates();
  referenceCounts();
  conditions();
  inferredExtentsAreTight();
  scalarsOnTheDevice();
  return finish();
}
