// The C++ library on the device: what is `constexpr`, and algorithms on numbers.
// RUN: %execute %s %t -std=c++20
// RUN: acc2cuda-c++ -acc=sim -std=c++17 %s -o %t.exe && %t.exe
// RUN: acc2cuda %s -o %t.cu && not nvcc -I %build/include -I %checks -E %t.cu -o /dev/null 2>&1 | FileCheck %s
// CHECK: nvcc needs --expt-relaxed-constexpr
#include "check.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

static std::optional<double> rootOf(double value) {
  if (value < 0)
    return std::nullopt;
  return value / 2;
}

static std::pair<double, int> bestOf(const double *values) {
  const double *best = std::max_element(values, values + 4);
  return std::make_pair(*best, static_cast<int>(best - values));
}

static void vocabulary(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : n + 4], b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    const std::optional<double> root = rootOf(a[i]);
    const auto [best, where] = bestOf(a + i);
    const std::tuple<int, double> both(i, a[i]);
    b[i] = (root ? *root : -1) + root.value_or(3) + best * where;
    c[i] = std::get<0>(both) * std::get<1>(both) + std::clamp(a[i], -1.0, 2.0) +
           std::min({a[i], a[i + 1], a[i + 2]}) + std::get<1>(std::as_const(both));
  }
}

// A macro, so that the host calls the library itself.
#define SHUFFLED(values, used, out)                                                                \
  {                                                                                                \
    double row[9], other[9];                                                                       \
    std::fill(row, row + 9, 1);                                                                    \
    std::copy(values, (values) + (used), row);                                                     \
    std::sort(row, row + (used));                                                                  \
    std::iota(other, other + 9, 2);                                                                \
    std::reverse(other, other + (used));                                                           \
    std::swap(other[0], other[8]);                                                                 \
    std::fill_n(other + 3, 1, 0);                                                                  \
    (out) = std::inner_product(row, row + 9, other, 0.0) + std::accumulate(row, row + 3, 0);       \
    (out) = 16 * (out) + (std::lower_bound(row, row + (used), 2) - row);                           \
    (out) = 16 * (out) + (std::upper_bound(row, row + (used), 2) - row);                           \
    (out) = 16 * (out) + (std::find(row, row + 9, 1) - row) + std::count(row, row + 9, 1);         \
    (out) += std::gcd(-(used), 12) + std::lcm(used, 6L);                                           \
    std::copy_n(row, 2, other);                                                                    \
    (out) += std::binary_search(row, row + (used), 3) + 2 * std::equal(row, row + 3, other);       \
  }

static void algorithms() {
  constexpr int rows = 50;
  double values[rows + 9], actual[rows];
  for (int i = 0; i < rows + 9; i++)
    values[i] = i * i % 7;
#pragma acc parallel loop copyin(values) copyout(actual)
  for (int i = 0; i < rows; i++)
    SHUFFLED(values + i, i % 10, actual[i]) // NOLINT(bugprone-fold-init-type)
  for (int i = 0; i < rows; i++) {
    double expected = 0;
    SHUFFLED(values + i, i % 10, expected) // NOLINT(bugprone-fold-init-type)
    EXPECT(actual[i] == expected);
  }
}

#if __cplusplus >= 202002L
#define COUNTS(x)                                                                                  \
  (std::popcount(x) + 3 * std::countl_zero(x) + 5 * std::countr_zero(x) + 7 * std::countl_one(x) + \
   11 * std::countr_one(x) + 13 * std::has_single_bit(x) + 17 * std::bit_width(x) +                \
   19 * std::bit_floor(x) + std::rotl(x, 3))

static void bits() {
  unsigned long counts[256];
#pragma acc parallel loop copyout(counts)
  for (unsigned i = 0; i < 256; i++)
    counts[i] =
        COUNTS(static_cast<unsigned char>(i)) + COUNTS(i * 0x0101010101UL) + std::bit_ceil(i);
  for (unsigned i = 0; i < 256; i++)
    EXPECT(counts[i] ==
           COUNTS(static_cast<unsigned char>(i)) + COUNTS(i * 0x0101010101UL) + std::bit_ceil(i));
}
#else
static void bits() {}
#endif

namespace weights {
constexpr double gauss[2][2] = {{1, 2}, {3, 4}};
constexpr std::array<int, 3> steps{5, 6, 7};
} // namespace weights

template <int Middle> class Stencil {
public:
  static constexpr int at(int place) { return taps[place]; }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter)
  static const int &larger(const int &value) { return value > middle ? value : middle; }

private:
  static constexpr int taps[3] = {1, Middle, 1};
  static constexpr int middle = Middle;
};
static_assert(Stencil<4>::at(1) == 4);

static double weighted(int i) {
  return weights::gauss[i % 2][i / 2 % 2] * weights::steps[i % 3] + Stencil<4>::at(i % 3) +
         Stencil<-2>::at(i % 3) + Stencil<4>::larger(i);
}

static void tables(int n, double *a, double * /*b*/, double * /*c*/) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] += weighted(i);
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): it is like std::max.
template <typename T> static const T &larger(const T &first, const T &second) {
  if (first < second)
    return second;
  return first;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

static void chosenArguments(int n, double *a, double *b, double *c) {
  double value = 0;
#pragma acc parallel loop copyin(b[0 : n + 6])
  for (int i = 0; i < n; i++) {
    value = a[i];
    value = std::clamp(value, -2.0, larger(b[i], 3.0));
    c[i] = value + b[std::clamp(larger(i, 2), 1, 5)];
  }
}

int main() {
  COMPARE(chosenArguments);
  COMPARE(vocabulary);
  COMPARE(tables);
  algorithms();
  bits();
  return finish();
}
