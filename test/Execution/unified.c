// Unified memory, and the host memory that stands in for it.
// RUN: acc2cuda-cc -acc=sim %s -o %t.fallback && env OPENARCRT_UNIFIEDMEM=0 %t.fallback
// RUN: %execute %s %t
#include "check.h"

static int isUnified(void) { return hasOwnMemory() && !getenv("OPENARCRT_UNIFIEDMEM"); }

static void mixedWithSeparateMemory(int n, double *a, double *b, double *c) {
  const size_t bytes = CAPACITY * sizeof(double);
  double *shared = (double *)acc_copyin_unified(a, bytes);
  double *fresh = (double *)acc_create_unified(NULL, bytes);
#pragma acc data copy(shared[0 : n * n]) copyin(b[0 : n * n])
#pragma acc kernels
  for (int i = 0; i < n * n; i++) {
    shared[i] += b[i];
    fresh[i] = c[i] = shared[i];
  }
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop
    for (int i = 0; i < n * n; i++)
      fresh[i] += shared[i];
  }
  memcpy(a, fresh, n * n * sizeof(double));
  acc_delete_unified(shared, bytes);
  acc_copyout_unified(fresh, bytes);
}

static void clausesNeitherAllocateNorCopy(void) {
  int *values = (int *)acc_create_unified(NULL, 4 * sizeof(int));
  values[0] = values[1] = 1;
  EXPECT(!hasOwnMemory() || acc_is_present(values, 4 * sizeof(int)) == isUnified());
#pragma acc data copyin(values[0 : 4])
  {
    EXPECT(!hasOwnMemory() || (acc_deviceptr(values) == values) == isUnified());
    values[0] = 5;
#pragma acc serial
    values[1] = values[0];
    EXPECT(values[1] == (isUnified() || !hasOwnMemory() ? 5 : 1));
#pragma acc update self(values[0 : 4])
#pragma acc update device(values[1 : 1])
  }
  acc_copyin(values, 4 * sizeof(int));
  acc_delete_finalize(values, 4 * sizeof(int));
  EXPECT(!isUnified() || acc_is_present(values, 4 * sizeof(int)));
  acc_delete_unified(values, 4 * sizeof(int));
}

static void presentForms(void) {
  const int source[2] = {7, 8};
  int *first = (int *)acc_pcopyin_unified(source, sizeof source);
  int *second = (int *)acc_present_or_create_unified(NULL, sizeof source);
  EXPECT(first != source && first[1] == 8);
  EXPECT(acc_present_or_copyin_unified(first, sizeof source) == first);
  EXPECT(acc_pcreate_unified(second, sizeof source) == second);
  acc_delete_unified(first, sizeof source);
  acc_delete_unified(second, sizeof source);
  acc_delete_unified(malloc(8), 8);
  acc_delete_unified(NULL, 0);
}

int main(void) {
  COMPARE(mixedWithSeparateMemory);
  clausesNeitherAllocateNorCopy();
  presentForms();
  return finish();
}
