// Runs a case on the device and on the host, where a region is the plain serial code, and compares
// all that it leaves behind. The data are small whole numbers, so sums are exact in any order.
#ifndef CHECK_H
#define CHECK_H

#include <openacc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expectTrue((condition) != 0, #condition, __FILE__, __LINE__)
/// Compares a case at sizes that fit no block, and at none.
#define COMPARE(function) compareAtSizes(function, #function)

// The elements in each array that a case gets. Its n is at most 67, unless the test asks for sizes
// that fill tiles. The largest of those is for a real GPU, which takes tiles only if it has many.
#ifdef CHECK_LARGE_SIZES
enum { CAPACITY = 1500000 };
#define CHECK_SIZES 0, 1, 5, 67, 131, 701
#else
enum { CAPACITY = 20000 };
#define CHECK_SIZES 0, 1, 5, 32, 67
#endif

typedef void Case(int n, double *a, double *b, double *c);

static int failures;

static inline void expectTrue(int holds, const char *text, const char *file, int line) {
  if (holds)
    return;
  printf("%s:%d: failed: %s\n", file, line, text);
  failures++;
}

static inline int hasOwnMemory(void) { return acc_get_device_type() != acc_device_host; }

static inline int isOnRealGpu(void) {
  return hasOwnMemory() &&
         !strstr(acc_get_property_string(0, acc_device_nvidia, acc_property_name), "simulator");
}

/// Small sizes use only the start of each array.
static inline int roomFor(int n) { return n > 131 || CAPACITY < 60000 ? CAPACITY : 60000; }

static inline double *resultsOf(Case *function, int n) {
  const size_t count = roomFor(n);
  double *data = (double *)malloc(3 * count * sizeof(double));
  unsigned state = 12345;
  size_t i;
  for (i = 0; i < 3 * count; i++) {
    state = state * 1664525U + 1013904223U;
    data[i] = (double)((state >> 20) % 19) - 6;
  }
  function(n, data, data + count, data + 2 * count);
  return data;
}

static inline void compareAtSizes(Case *function, const char *name) {
  static const int sizes[] = {CHECK_SIZES};
  const acc_device_t device = acc_get_device_type();
  size_t size;
  for (size = 0; size < sizeof sizes / sizeof *sizes; size++) {
    if (sizes[size] > 131 && !isOnRealGpu())
      continue;
    double *actual = resultsOf(function, sizes[size]);
    acc_set_device_type(acc_device_host);
    double *expected = resultsOf(function, sizes[size]);
    acc_set_device_type(device);
    const int room = roomFor(sizes[size]);
    int i = 0;
    while (i < 3 * room && actual[i] == expected[i])
      i++;
    if (i < 3 * room) {
      printf("%s, n = %d: %c[%d] is %g, not %g\n", name, sizes[size], "abc"[i / room], i % room,
             actual[i], expected[i]);
      failures++;
    }
    free(actual);
    free(expected);
  }
}

static inline int finish(void) { return failures == 0 ? 0 : 1; }

#endif
