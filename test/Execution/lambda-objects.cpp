// Lambdas that device code makes and passes on, in regions and in the functions that those call.
// RUN: %execute %s %t
#include "check.h"

#include <vector>

template <typename Function> static void repeat(int times, Function body) {
  for (int k = 0; k < times; k++)
    body(k);
}

template <typename Function> static double sumOf(int count, const Function &term) {
  double sum = 0;
  repeat(count, [&](int k) { sum += term(k); });
  return sum;
}

static double nested(const double *row, double scale) {
  auto next = [position = 0, row]() mutable { return row[position++]; };
  const auto twice = [](auto value) { return value + value; };
  return sumOf(3, [&, scale](int k) { return twice(next()) * scale + twice(k); });
}

static void inFunctions(int n, double *a, double *b, double * /*c*/) {
#pragma acc parallel loop copy(a[0 : n + 3])
  for (int i = 0; i < n; i++)
    b[i] = nested(a + i, i % 3);
}

static double offset = 2;

static void inRegions(int n, double *a, double *b, double *c) {
  double total = 0;
#pragma acc parallel loop copy(a[0 : n + 3], b[0 : 3 * n], c[0 : n]) reduction(+ : total)
  for (int i = 0; i < n; i++) {
    double scale = i % 4;
    const auto copied = [=](int k) { return a[i + k] * scale + offset; };
    scale = -1;
    repeat(3, [&](int k) { b[3 * i + k] = copied(k) + scale; });
    auto counter = [calls = i]() mutable { return ++calls; };
    const auto plain = [](auto k) { return k * offset; };
    // NOLINTNEXTLINE(misc-redundant-expression): each call counts.
    c[i] = counter() > 2 && counter() > 5 ? sumOf(3, plain) : plain(0.5);
    total += sumOf(2, copied);
  }
  a[0] = total;
}

struct Filter {
  double gain = 3;
  double taps[2] = {1, 2};

  double at(const double *row) const {
    const auto own = [*this](int k) { return taps[k]; };
    return sumOf(2, [this, row, own](int k) { return gain * row[k] * own(k); });
  }

  void apply(int n, const double *from, double *to) const {
#pragma acc parallel loop copyin(from[0 : n + 2]) copy(to[0 : n])
    for (int i = 0; i < n; i++)
      to[i] += sumOf(2, [&](int k) { return gain * taps[k] * from[i + k]; });
  }
};

static void withObjects(int n, double *a, double *b, double *c) {
  const Filter filter;
  std::vector<double> shifts(n + 1, 4);
#pragma acc parallel loop copy(a[0 : n + 2], b[0 : n], shifts)
  for (int i = 0; i < n; i++)
    b[i] = filter.at(a + i) + sumOf(2, [&](int k) { return shifts[i + k]; });
  filter.apply(n, a, c);
}

template <typename Function> static void forAll(int n, Function body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

static void passedIn(int n, double *a, double *b, double * /*c*/) {
#pragma acc data copy(a[0 : n], b[0 : 4 * n])
  forAll(n, [=](int i) { repeat(4, [=](int k) { b[4 * i + k] = a[i] + k; }); });
}

int main() {
  COMPARE(inFunctions);
  COMPARE(inRegions);
  COMPARE(withObjects);
  COMPARE(passedIn);
  return finish();
}
