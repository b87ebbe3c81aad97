// CUDA's atomic functions, code for one side alone, packs, late globals and rows of variable length.
// RUN: %execute %s %t
#include "check.h"

#include <new>
#include <string>
#include <utility>

template <typename Body, typename... Arguments>
static void launch(int n, Body body, Arguments &&...arguments) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i, std::forward<Arguments>(arguments)...); // NOLINT(bugprone-use-after-move)
}

static double lateFactor = 3;
#pragma acc declare copyin(lateFactor)

struct Add {
  void operator()(int i, double *a, int term) const { a[i] += term; }
};
struct Scale {
  void operator()(int i, double *a, double by) const { a[i] *= by * lateFactor; }
};

static void packs(int n, double *a, double * /*b*/, double * /*c*/) {
  struct Range {
    int first, last;
  } const range{1, 4};
#pragma acc data copy(a[0 : n + 1])
  {
    launch(n, Add(), a, 2);
    launch(n, Scale(), a, 4.0);
    launch(n, [range, out = a](int i) { out[i] += range.last - range.first; });
  }
}

static double sided(double x) {
  if (acc_on_device(acc_device_host))
    return std::stod(std::to_string(x));
  return x;
}

static void sides(int n, double *a, double *b, double * /*c*/) {
#pragma acc parallel loop tile(4) collapse(2) copy(b[0 : n * n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      if (acc_on_device(acc_device_not_host))
        new (&b[i * n + j]) double(sided(a[i]) + j);
      else
        b[i * n + j] = std::stod(std::to_string(a[i])) + j;
}

// The linters know neither CUDA's functions nor GCC's rule for rows of variable length.
#ifdef _OPENACC
static void rows(int n, double *a, double * /*b*/, double * /*c*/) {
  const int sizes[2] = {3, n + 1};
  double (*grid)[sizes[0]][sizes[1]] = (double (*)[sizes[0]][sizes[1]])a;
#pragma acc parallel loop collapse(2) copy(grid[0 : 2])
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < n; j++)
      grid[1][i][j] += grid[0][i][j + 1];
}

static void atomics() {
  int counts[4] = {};
  unsigned long long most[1] = {};
  unsigned ring = 0;
  double sum = 0;
#pragma acc parallel loop copy(counts, most, ring, sum)
  for (int i = 0; i < 100; i++) {
    atomicAdd(&counts[i % 3], 2);
    atomicMin(counts + 3, -i);
    atomicInc(&ring, 6);
    atomicAdd(&sum, 0.5);
    const unsigned long long mine = i * 37 % 100;
    for (unsigned long long seen = 0; seen < mine;)
      seen = atomicCAS(most, seen, mine);
  }
  EXPECT(counts[0] == 68 && counts[2] == 66 && counts[3] == -99);
  EXPECT(most[0] == 99 && ring == 2 && sum == 50);
}
#else
static void rows(int /*n*/, double * /*a*/, double * /*b*/, double * /*c*/) {}
static void atomics() {}
#endif

int main() {
  COMPARE(packs);
  COMPARE(sides);
  COMPARE(rows);
  atomics();
  return finish();
}
