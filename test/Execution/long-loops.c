// Loops of more than 2^31 iterations. The simulator would take minutes, so it runs shorter ones.
// RUN: %execute %s %t
#include "check.h"

#include <limits.h>

static void longIndex(long long n) {
  long long count = 0;
  long long last = 0;
#pragma acc parallel loop reduction(+ : count) reduction(max : last)
  for (long long i = 0; i < n; i++) {
    count += 1;
    last = i > last ? i : last;
  }
  EXPECT(count == n && last == n - 1);
}

static void intIndex(int first, int limit) {
  long long count = 0;
  char ends[2] = {0, 0};
#pragma acc parallel loop reduction(+ : count)
  for (int i = first; i < limit; i++)
    count += 1;
  EXPECT(count == (long long)limit - first);
#pragma acc parallel loop
  for (int i = 0; i < limit; i++)
    if (i < 0 || i >= limit - 1)
      ends[i < 0] += 1;
  EXPECT(ends[0] == 1 && ends[1] == 0);
}

static void collapsed(int side) {
  long long count = 0;
#pragma acc parallel loop collapse(2) num_gangs(1000) reduction(+ : count)
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++)
      count += 1;
  EXPECT(count == (long long)side * side);
}

static void largeArray(size_t n) {
  unsigned char *bytes = (unsigned char *)acc_malloc(n);
  size_t right = 0;
#pragma acc kernels deviceptr(bytes)
  {
    for (size_t i = 0; i < n; i++)
      bytes[i] = (unsigned char)(i % 251);
    for (size_t i = n; i > 0; i--)
      right += bytes[i - 1] == (i - 1) % 251;
  }
  EXPECT(right == n);
  acc_free(bytes);
}

int main(void) {
  const int isLong = isOnRealGpu() && !getenv("CHECK_SHORT_LOOPS");
  longIndex(isLong ? (1LL << 32) + 5 : 100005);
  intIndex(isLong ? INT_MIN : -5000, isLong ? INT_MAX : 5000);
  collapsed(isLong ? 70001 : 101);
  largeArray(isLong ? (1ULL << 32) + 77 : 10077);
  return finish();
}
