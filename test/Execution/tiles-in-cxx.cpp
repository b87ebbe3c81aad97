// The optimiser's schemes on templates, members, containers, row pointers and narrow types.
// RUN: %execute %s %t
// RUN: acc2cuda %s -o %t.cu -Minfo=accel 2>&1 | FileCheck %s
#define CHECK_LARGE_SIZES
#include "check.h"

#include <vector>

constexpr int Depth = 21;

template <typename In, typename Out> class Gram {
public:
  Gram(int n, const double *values) : n(n), rows(values, values + static_cast<long>(n) * Depth) {}

  void compute(Out *result) const {
#pragma acc parallel loop collapse(2)
    // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) {
        const int start = i * Depth;
        const Out bias = rows[j] + 1;
        Out sum = bias;
        for (int k = 0; k < Depth; k++)
          sum += rows[start + k] * rows[j * Depth + k] + bias;
        result[i * n + j] = sum;
      }
    }
  }

private:
  int n;
  std::vector<In> rows;
};

static void members(int n, double *a, double *b, double *c) {
  std::vector<int> whole(static_cast<size_t>(n) * n);
  Gram<signed char, int>(n, a).compute(whole.data());
  Gram<float, double>(n, b).compute(c);
  for (size_t i = 0; i < whole.size(); i++)
    c[i] += whole[i];
}

static void rowPointers(int n, double *a, double *b, double *c) {
  const std::vector<short> narrow(b, b + static_cast<long>(n) * Depth);
#pragma acc kernels
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, in tiles of
  for (int i = 0; i < n; i++) {
    const double *row = a + static_cast<long>(i) * Depth;
    for (int j = 0; j < n; j++) {
      double sum = 0;
      for (int k = 0; k < Depth; k++)
        sum += row[k] * narrow[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

struct Body {
  float position[3];
  short charge;
};

static void structsInPairs(int n, double *a, double *b, double *c) {
  const int count = n * 53;
  std::vector<Body> bodies(count);
  for (int i = 0; i < count; i++)
    bodies[i] = {{static_cast<float>(a[i]), 1, static_cast<float>(a[i + 1])},
                 static_cast<short>(b[i])};
#pragma acc parallel loop
  // CHECK: :[[@LINE+1]]: remark: loop gang vector, a thread an iteration
  for (int i = 0; i < count; i++) {
    const Body own = bodies[i];
    double sums[2] = {0, 0};
    for (int j = 0; j < n; j++)
      sums[j % 2] +=
          (bodies[j].position[2] - own.position[0]) * static_cast<float>(bodies[j].charge);
    c[i] = sums[0] - sums[1];
  }
}

int main() {
  COMPARE(members);
  COMPARE(rowPointers);
  COMPARE(structsInPairs);
  return finish();
}
