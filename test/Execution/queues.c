// `async` and `wait`. The simulator runs queued work as late as it may, so a missing wait shows.
// RUN: %execute %s %t
#include "check.h"

static void pipeline(int n, double *a, double *b, double *c) {
#pragma acc data create(a[0 : 4 * n], b[0 : 4 * n]) copy(c[0 : n])
  {
    for (int part = 0; part < 4; part++) {
#pragma acc update device(a[part * n : n]) async(part)
#pragma acc parallel loop async(part)
      for (int i = part * n; i < (part + 1) * n; i++)
        b[i] = 2 * a[i] + part;
#pragma acc update self(b[part * n : n]) async(part)
    }
#pragma acc parallel loop wait(0, 1, 2, 3) async(5)
    for (int i = 0; i < n; i++)
      c[i] += b[i] + b[3 * n + i];
#pragma acc wait(5) async(6)
#pragma acc wait(queues : 6)
    a[0] = n > 0 ? b[n] : 0;
  }
}

static void scalarsInAQueue(int n, double *a, double *b, double *c) {
  double total = 1, factor = 2;
  int filled = 0;
#pragma acc data copy(a[0 : n], b[0 : n], total, filled)
  {
#pragma acc parallel loop reduction(+ : total, filled) async
    for (int i = 0; i < n; i++) {
      total += a[i];
      filled += i % 2;
    }
#pragma acc parallel loop async
    for (int i = 0; i < filled; i++)
      b[i] = total * factor;
    factor = 100;
#pragma acc serial async
    total += 3;
#pragma acc wait
  }
  c[0] = total + factor;
}

static void dataInAQueue(int n, double *a, double *b, double *c) {
  double sum = 0;
#pragma acc data copyin(a[0 : n]) copyout(b[0 : n]) async(2)
#pragma acc kernels async(2)
  for (int i = 0; i < n; i++)
    b[i] = a[i] + 1;
#pragma acc parallel loop self(n > 5) wait(2) reduction(+ : sum) async(3)
  for (int i = 0; i < n; i++)
    sum += b[i];
#pragma acc wait(devnum : 0 : 3) if (n >= 0)
  c[0] = sum;
}

// The copy back has to wait for the kernel, and the next array must not get its memory early.
static void exitDataAfterALongKernel(void) {
  enum { N = 256, ROUNDS = 20000 };
  static int slow[N], next[N];
#pragma acc enter data copyin(slow)
#pragma acc parallel loop async(1) present(slow)
  for (int i = 0; i < N; i++)
    for (int round = 0; round < ROUNDS; round++)
      slow[i] = (slow[i] + i) % 1000003;
#pragma acc exit data copyout(slow)
#pragma acc parallel loop copy(next)
  for (int i = 0; i < N; i++)
    next[i] += 1;
  for (int i = 0; i < N; i++)
    EXPECT(slow[i] == i * ROUNDS % 1000003 && next[i] == 1);
}

static void defaultQueue(void) {
  int value[1] = {1};
#pragma acc set default_async(7)
  EXPECT(acc_get_default_async() == 7);
#pragma acc serial async copy(value)
  value[0] = 2;
  int queues[] = {acc_async_sync, 7};
  EXPECT(acc_wait_any(2, queues) == 1 && acc_async_test(7) && value[0] == 2);
#pragma acc set default_async(acc_async_default)
  EXPECT(acc_get_default_async() == 0);
}

int main(void) {
#pragma acc init
  COMPARE(pipeline);
  COMPARE(scalarsInAQueue);
  COMPARE(dataInAQueue);
  exitDataAfterALongKernel();
  defaultQueue();
#pragma acc shutdown
  COMPARE(pipeline);
  return finish();
}
