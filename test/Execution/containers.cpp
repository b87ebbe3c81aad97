// The standard's containers, range-based loops, local lambdas and types, and loops from macros.
// RUN: %execute %s %t
#include "check.h"

#include <array>
#include <vector>

static void vectors(int n, double *a, double *b, double *c) {
  const std::vector<double> from(a, a + n);
  std::vector<double> to(n + 1, 1);
  std::array<int, 3> weights{1, 2, 3};
#pragma acc kernels
  for (std::size_t i = 0; i < from.size(); i++)
    to[i + 1] += weights[i % weights.size()] * from[i];
#pragma acc data copy(to) copyin(from[0 : n])
  {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      to.data()[i] *= from[n - 1 - i];
#pragma acc update self(to[0 : 1])
    c[0] = to[0];
  }
  for (int i = 0; i <= n; i++)
    b[i] = to[i];
}

using Triple = std::array<double, 3>;

static double dot(const Triple &x, const Triple &y) {
  double sum = 0;
  for (std::size_t k = 0; k < x.size(); k++)
    sum += x[k] * y[k];
  return sum;
}

struct Cloud {
  std::vector<Triple> points;

  double energy() const {
    double total = 0;
#pragma acc parallel loop reduction(+ : total)
    for (const Triple &point : points) {
      Triple shifted = point;
      shifted[1] += 1;
      total += dot(point, shifted);
    }
    return total;
  }
};

static void ranges(int n, double *a, double *b, double *c) {
  Cloud cloud;
  for (int i = 0; i < n; i++)
    cloud.points.push_back({a[i], b[i], 2});
  double table[4] = {1, 2, 3, 4};
  std::vector<Triple> &points = cloud.points;
#pragma acc kernels
  {
    for (auto &point : points)
      point[2] += 1;
    for (double &entry : table)
      entry *= 2;
  }
  c[0] = cloud.energy() + table[3];
}

static void copiesOfAnArray(int n, double *a, double *b, double *c) {
  Triple sums{1, 2, 3}, scratch{4, 5, 6};
#pragma acc parallel loop reduction(+ : sums)
  for (int i = 0; i < n; i++)
    sums[i % 3] += a[i];
#pragma acc serial firstprivate(scratch)
  {
    scratch[0] += 1;
    b[0] = scratch[0];
  }
  c[0] = sums[0] + 10 * sums[2] + scratch[0];
}

static void localLambdas(int n, double *a, double *b, double *c) {
  constexpr int Width = 3;
  const double factor = c[0];
  const auto at = [&](int i, int j) { return a[i * Width + j]; };
  const auto scaled = [=](double x) { return factor * x + n; };
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    double sum = 0;
    const auto add = [&sum, i, &at](int j) { sum += at(i, j); };
    add(0);
    add(2);
    b[i] = scaled(sum);
  }
}

static void localTypes(int n, double *a, double *b, double *c) {
  struct Range {
    double low, high;
  };
  struct Box {
    Range sides[2];
    double area() const { return (sides[0].high - sides[0].low) * (sides[1].high - sides[1].low); }
  };
  const Range unit{0, c[0]};
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    const Box box{{unit, Range{a[i], b[i]}}};
    a[i] = box.area();
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_ALL(i, n) _Pragma("acc parallel loop") for (int i = 0; i < (n); i++)
#define FOR_CELLS(i, j, n) FOR_ALL(i, n) _Pragma("acc loop vector") for (int j = 0; j < (n); j++)
// NOLINTEND(bugprone-macro-parentheses)

static void loopsFromMacros(int n, double *a, double *b, double *c) {
  FOR_ALL(i, n) c[i] += a[i];
  if (n > 1)
    FOR_CELLS(i, j, n - 1) { b[i * n + j] += c[j]; }
}

static void collapsedRanges(int n, double *a, double *b, double *c) {
  const std::vector<double> left(a, a + n), right(b, b + n / 2);
  double products = 0, differences = 0;
#pragma acc parallel loop collapse(2) reduction(+ : products)
  for (const double x : left) {
    for (const double y : right)
      products += x * y;
  }
#pragma acc parallel loop collapse(2) reduction(+ : differences)
  for (std::size_t i = 0; i + 1 < left.size(); i++)
    for (const double y : right)
      differences += (left[i + 1] - left[i]) * y;
  c[0] = products, c[1] = differences;
}

int main() {
  COMPARE(collapsedRanges);
  COMPARE(vectors);
  COMPARE(ranges);
  COMPARE(copiesOfAnArray);
  COMPARE(localLambdas);
  COMPARE(localTypes);
  COMPARE(loopsFromMacros);
  return finish();
}
