// Integers that wrap round, in trip counts, guards, extents and dependences, and empty loops.
// RUN: %execute %s %t
#include "check.h"

#include <limits.h>
#include <math.h>
#include <stdint.h>

#define NONE 0

static void constantEmptyLoops(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : 100])
  for (int i = 0; i < NONE; i++)
    a[i] = 100;
#pragma acc parallel loop collapse(2) copy(b[0 : 100])
  for (int i = 0; i < NONE; i++)
    for (int j = 0; j < n; j++)
      b[j] = 100;
#pragma acc kernels copy(c[0 : 100])
  for (int i = 0; i < n; i++)
    for (int j = 4; j < 4; j++)
      c[i] += 100;
}

static void unequalBounds(int n, double *a, double *b, double *c) {
#pragma acc kernels
  for (size_t i = (size_t)n - 1; i != (size_t)-1; i--)
    a[i] += 1;
#pragma acc parallel loop
  for (unsigned i = n - 1; i != UINT_MAX; i--)
    b[i] += 2;
#pragma acc parallel loop
  for (unsigned char i = 250; i != (unsigned char)n; i++)
    c[i] += 3;
#pragma acc parallel loop
  for (int i = -3; i != (size_t)n; i++)
    c[300 + i] += 4;
}

static void mixedSigns(int n, double *a, double *b, double *c) {
  const unsigned count = n;
  const int below = -1;
#pragma acc parallel loop
  for (int i = -2; i < count; i++)
    a[i + 2] = 100;
#pragma acc parallel loop
  for (int i = -2; i < 10U; i++)
    a[i + 2] = 100;
#pragma acc parallel loop
  for (size_t i = 5; i > below; i--)
    b[i] = 100;
#pragma acc parallel loop
  for (size_t i = (size_t)n - 1; i < 40; i++)
    c[i] = 100;
}

static void narrowIndices(int n, double *a, double *b, double *c) {
#pragma acc parallel loop
  for (unsigned char i = n; i < 250; i += 100 + n % 2 * 2 + 1)
    a[i] += 1;
#pragma acc kernels
  for (signed char i = 100; i > -120; i -= 51)
    b[128 + i] += i;
  unsigned char last = 0;
#pragma acc kernels
  for (last = 200; last != 7; last++)
    c[last] += 1;
  c[0] = last;
}

static void floatingLimits(int n, double *a, double *b, double *c) {
  const double negative = -n - 0.5;
  const double missing = NAN;
#pragma acc parallel loop
  for (size_t i = n; i < negative; i++)
    a[i] = 100;
#pragma acc parallel loop
  for (int i = n; i > missing; i--)
    b[i] = 100;
#pragma acc parallel loop
  for (unsigned i = 0; i <= n + 0.5; i++)
    c[i] = 100;
}

static void wrappedSubscripts(int n, double *a, double *b, double *c) {
  const unsigned back = -1;
  const size_t count = n;
#pragma acc parallel loop
  for (unsigned i = 1; i < (unsigned)n; i++)
    b[i] = a[i + back] + a[(int)(i + 4294967295U)];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[100 + i] = a[(unsigned char)(i + 230)] + (a + 128)[(signed char)(i + 100)];
#pragma acc parallel loop
  for (size_t i = 0; i < count; i++) {
    size_t j = i - 1;
    if (j >= count)
      j = count - 1;
    c[i] = a[j];
  }
}

static void wrappedDependences(int n, double *a, double *b, double *c) {
#pragma acc kernels
  for (int i = 0; i < 10 * n; i++) {
    unsigned char k = i;
    a[k] = a[k] / 2 + i;
  }
  const unsigned far = 1U << 31;
#pragma acc kernels copy(b[0 : 8])
  for (unsigned i = 0; i < 2 * (unsigned)n; i += 2)
    b[i * far + 1] = b[i * far + 1] / 2 + i;
  const unsigned back = -1;
#pragma acc kernels
  for (unsigned i = 1; i < (unsigned)n; i++)
    c[i] = c[i + back] + 1;
}

static void wrappedGuards(int n, double *a, double *b, double *c) {
  const unsigned count = n;
#pragma acc kernels
  for (unsigned i = 0; i < count; i++)
    if (i - 5 > count)
      a[0] = a[0] / 2 + i;
#pragma acc kernels
  for (uint64_t i = 0; i < 200; i++)
    if (i * 6364136223846793005U < 4000000000000000000U)
      b[0] = b[0] / 2 + (double)i;
#pragma acc parallel loop
  for (int i = 0; i < 9; i++) {
    const _Bool any = n;
    c[i] = a[i + 20 * any];
  }
}

static void endlessSearches(int n, double *a, double *b, double *c) {
  const size_t noLimit = SIZE_MAX;
  const int never = -1;
  a[n] = 99;
#pragma acc serial
  for (size_t i = 0; i < noLimit; i++) {
    b[i] = a[i];
    if (a[i] == 99)
      break;
  }
#pragma acc serial
  for (int i = 0; i != never; i++) {
    c[i] = a[i];
    if (a[i] == 99)
      break;
  }
}

static int share(int total, int parts) { return (total + parts - 1) / parts; }

/// The host counts trips and elements beforehand, where the program divides only in a pass.
static void divisionsNotReached(int n, double *a, double *b, double *c) {
#pragma acc parallel loop collapse(2)
  for (int part = 0; part < n; part++)
    for (int i = 0; i < 200 / n; i++)
      a[part * 200 + i] += 1;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    b[i] = c[i + 100 % n];
#pragma acc kernels
  for (int part = 0; part < n; part++)
    for (int i = 0; i < share(9, n); i++)
      for (int j = 0; j < 3; j += n)
        c[(part * 9 + i) * 3 + j] += 1;
}

static void anyDivisor(int n, double *a, double *b, double *c) {
  const int up = 7 + n % 2, down = -up;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    c[i] = a[i % up] + b[i % down];
}

static void farFromZero(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc kernels
  for (int64_t i = INT64_MAX - n; i < INT64_MAX; i++)
    a[INT64_MAX - i] = b[(INT64_MAX - i) * 2];
}

static void unsignedProduct(int n, double *a, double *b, double *c) {
  const unsigned size = n;
#pragma acc kernels
  for (unsigned i = 0; i < size; i++)
    for (unsigned j = 0; j < size; j++) {
      double sum = 0;
      for (unsigned k = 0; k < size; k++)
        sum += a[i * size + k] * b[k * size + j];
      c[i * size + j] = sum;
    }
}

static void fromLeastValue(int n, double *a, double *b, double *c) {
  const long long least = -9223372036854775807LL - 1;
#pragma acc kernels
  for (long long i = least + n; i > least; i--)
    a[i - least] += b[i - least] + c[0];
}

/// These end because the index wraps round, and the unsigned test then fails.
static void signedIndexPastItsEnd(int n, double *a, double *b, double *c) {
  const unsigned limit = 3 * n - 1;
#pragma acc kernels
  for (signed char i = 2; i < limit; i++)
    a[i + 128] += i;
#pragma acc kernels
  for (signed char i = -3; i > (size_t)n; i--)
    b[i + 128] += c[0];
}

static void nearTheMiddleOf64Bits(int n, double *a, double *b, double *c) {
  unsigned long long base = (1ULL << 63) - 100, limit = (1ULL << 63) + 2, start = 1ULL << 50;
#pragma acc kernels
  for (int i = 0; i < n; i++)
    if (base + i < limit)
      a[i] = 1;
    else
      a[i + 1] = a[i] + 1;
#pragma acc kernels copy(b[0 : 100])
  for (int row = 0; row < n; row++)
    for (unsigned long long i = start; i < UINT64_MAX; i++) {
      if (i - start == 3)
        break;
      b[i - start] += row;
    }
#pragma acc kernels
  for (unsigned long long i = limit; i < limit + n; i++)
    c[i - limit + 1] = c[i - limit] + 1;
}

// The index passes the end of its type, and stops at the limit on its third lap.
static void shortStepPastTheEnd(int n, double *a, double *b, double *c) {
  const unsigned limit = UINT_MAX - n / 100;
  long long trips = 0;
  if (n == 67 && isOnRealGpu()) {
#pragma acc parallel loop reduction(+ : trips)
    for (unsigned i = UINT_MAX - 1; i < limit; i += 3)
      trips++;
    EXPECT(trips == 2863311531);
  }
#pragma acc kernels
  for (unsigned i = 0; i < (unsigned)n; i += 3)
    a[i] = b[i] + c[i];
}

static void addFromTheEnd(int n, unsigned long count, int shift, double *a) {
#pragma acc kernels
  for (long i = LONG_MAX - count; i < LONG_MAX; i++) {
    int at = (LONG_MAX - i) + shift;
    if (at >= n)
      at = n - 1;
    a[at * 2] += a[n - 1 - at];
  }
}

static void nearTheLargestLong(int n, double *a, double *b, double *c) {
  (void)b, (void)c;
#pragma acc data copy(a[0 : n + 15])
  addFromTheEnd(n + 12, 4, -2, a + 2);
}

static void addIfFound(unsigned short wanted, int shift, const double *from, double *to) {
  const long long least = -9223372036854775807LL - 1;
#pragma acc kernels
  for (long long i = least; i < least + 7 * 2147483647LL; i += 2147483647)
    if (i / 2147483647 + shift == wanted)
      to[0] += from[i / 2147483647];
}

static void fillNothing(unsigned long long rows, unsigned long columns, double *a) {
#pragma acc parallel loop copy(a[0 : 8])
  for (unsigned long long i = 0; i < rows; i += 3)
#pragma acc loop
    for (signed char j = 2; j < columns - 1; j += 2)
      a[i * 5 + j] = 1;
}

/// No iteration makes these accesses, and none of these launches may take long.
static void neverReached(int n, double *a, double *b, double *c) {
#pragma acc data copy(a[0 : 1], b[0 : 1])
  addIfFound(n, -1, a, b);
  fillNothing(0, 0, c);
}

int main(void) {
  COMPARE(neverReached);
  COMPARE(nearTheLargestLong);
  COMPARE(nearTheMiddleOf64Bits);
  COMPARE(shortStepPastTheEnd);
  COMPARE(signedIndexPastItsEnd);
  COMPARE(fromLeastValue);
  COMPARE(constantEmptyLoops);
  COMPARE(unequalBounds);
  COMPARE(mixedSigns);
  COMPARE(narrowIndices);
  COMPARE(floatingLimits);
  COMPARE(wrappedSubscripts);
  COMPARE(wrappedDependences);
  COMPARE(wrappedGuards);
  COMPARE(endlessSearches);
  COMPARE(divisionsNotReached);
  COMPARE(anyDivisor);
  COMPARE(farFromZero);
  COMPARE(unsignedProduct);
  return finish();
}
