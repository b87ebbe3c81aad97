// C++ inside regions: references, small classes, overloads and templates.
// RUN: %execute %s %t
#include "check.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace geometry {

constexpr int Dimensions = 2;

struct Vector {
  Vector(double x, double y) : x(x), y(y) {}
  Vector operator+(const Vector &other) const { return {x + other.x, y + other.y}; }
  void scale(double factor) {
    x *= factor;
    y *= factor;
  }

  double x, y;
};

static double length(const Vector &v) { return std::abs(v.x) + std::abs(v.y); }

} // namespace geometry

template <typename T> static T twice(T value) { return value + value; }

static void increment(double &value) { value += 1; }

static void classes(int n, double *a, double *b, double *c) {
  using geometry::Vector;
  const Vector origin(1, 2);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    Vector v(a[i], b[i]);
    v.scale(geometry::Dimensions);
    c[i] = length(v + origin);
  }
}

static void templatesAndTheLibrary(int n, double *a, double *b, double *c) {
  using namespace std;
  double most = 0;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    b[i] = twice(a[std::min(i + 1, n - 1)]) + twice(i) + floor(std::sqrt(static_cast<float>(i)));
    most = max(most, std::fabs(a[i]));
    c[i + 1] = min(numeric_limits<double>::infinity(), 1.0 * numeric_limits<float>::max()) +
               numeric_limits<long>::min();
  }
  c[0] = most;
}

static void references(int n, double *a, double *b, double *c) {
  (void)c;
#pragma acc kernels
  for (int i = 0; i < n; i++) {
    auto &element = a[i];
    const double &other = b[i];
    element += other;
    increment(element);
  }
}

static void sumInto(double &total, const double (&values)[4], [[maybe_unused]] bool offload) {
#pragma acc parallel loop reduction(+ : total) if (offload)
  for (int i = 0; i < 4; i++)
    total += values[i];
}

static void referenceParameters(int n, double *a, double *b, double *c) {
  (void)b;
  (void)c;
  const double values[4] = {1, 2, 3, static_cast<double>(n)};
  sumInto(a[0], values, true);
  sumInto(a[1], values, false);
}

static void rangesAndVectors(int n, double *a, double *b, double *c) {
  (void)c;
  std::vector<double> results(n);
  double *data = results.data();
  const double weights[3] = {1, 2, 3};
#pragma acc parallel loop copyout(data[0 : results.size()])
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (const double weight : weights)
      sum += weight * a[i];
    if (const double half = sum / 2; half > 0)
      sum = half;
    data[i] = sum;
  }
  std::copy(results.begin(), results.end(), b);
}

int main() {
  COMPARE(classes);
  COMPARE(templatesAndTheLibrary);
  COMPARE(references);
  COMPARE(referenceParameters);
  COMPARE(rangesAndVectors);
  return finish();
}
