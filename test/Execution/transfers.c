// Transfers that the optimiser hoists or drops, counted by a profiling callback.
// RUN: %execute %s %t
// RUN: acc2cuda-cc -acc=sim %s -o %t.counted && %t.counted count
#include "check.h"

#include <acc_callback.h>

static size_t uploaded, downloaded;

static void noteTransfer(acc_callback_info *what, acc_event_info *event, acc_api_info *api) {
  (void)api;
  *(what->event_type == acc_ev_enqueue_upload_start ? &uploaded : &downloaded) +=
      event->data_event.bytes;
}

static double smooth(int n, const double *from, double *to) {
  double sum = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    to[i] = from[(i + 1) % n] - from[i] + 1;
    sum += to[i];
  }
  return sum;
}

static void fill(int n, double *a, double value) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = value;
}

static void pingPong(int n, double *a, double *b, double *c) {
  double sum = 0;
  for (int step = 0; step < 10; step++) {
    sum += smooth(n, a, b);
    double *old = a;
    a = b;
    b = old;
  }
  c[0] = sum;
}

static void windows(int n, double *a, double *b, double *c) {
  for (int step = 0; step < 70; step++) {
    smooth(n, a + step * 7, b + step * n);
    smooth(n, b + step * n / 2, c + step % 3);
    fill(n / 8, a + step, step);
  }
}

static void shiftFar(int n, const double *from, double *to) {
#pragma acc kernels
  for (int i = 0; i < n; i++)
    to[i + 3 * n] = from[i];
}

// One pointer leads to two sections that lie apart.
static void inPlace(int n, double *a, double *b, double *c) {
  (void)c;
  for (int step = 0; step < 2; step++) {
    shiftFar(n, a, a);
    shiftFar(n, a + n, b);
    shiftFar(n, b, a + 1);
  }
}

static void hostLooks(int n, double *a, double *b, double *c) {
  for (int step = 0; step < 3; step++) {
    smooth(n, a, b);
    a[0] = c[step] = b[0];
  }
}

static void gaps(int n, double *a, double *b, double *c) {
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    a[2 * i] = 1;
    if (i != 3)
      b[i] = 2;
    for (int j = 1; j < n; j++)
      c[i * n + j] = 3;
  }
}

static void discardsChanges(void) {
  double scratch[64] = {0}, seen[64];
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop copyin(scratch) copyout(seen)
    for (int i = 0; i < 64; i++)
      seen[i] = ++scratch[i];
  }
  EXPECT(!hasOwnMemory() || (seen[9] == 1 && scratch[9] == 0));
}

static void countTransfers(void) {
  static double a[100], b[100], c[1];
  acc_callback_register(acc_ev_enqueue_upload_start, noteTransfer, acc_reg);
  acc_callback_register(acc_ev_enqueue_download_start, noteTransfer, acc_reg);
  pingPong(100, a, b, c);
  EXPECT(uploaded == sizeof a && downloaded == sizeof a + sizeof b);
  fill(10, a, 1);
  EXPECT(uploaded == sizeof a);
}

// It is large enough for several threads to copy it, in pieces of which the last is short.
static void largeCopy(void) {
  const int n = isOnRealGpu() ? 9000001 : 1001;
  int *values = (int *)malloc(n * sizeof(int));
  for (int i = 0; i < n; i++)
    values[i] = i;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    values[i] -= 2 * i;
  int wrong = 0;
  for (int i = 0; i < n; i++)
    wrong += values[i] != -i;
  EXPECT(wrong == 0);
  free(values);
}

int main(int count, char **words) {
  (void)words;
  COMPARE(pingPong);
  COMPARE(windows);
  COMPARE(inPlace);
  COMPARE(hostLooks);
  COMPARE(gaps);
  discardsChanges();
  largeCopy();
  if (count > 1)
    countTransfers();
  return finish();
}
