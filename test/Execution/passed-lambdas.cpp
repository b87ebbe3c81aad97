// Lambdas that the host passes to a template with a region, and that cannot simply be inlined.
// RUN: %execute %s %t
#include "check.h"

#include <vector>

#define LAMBDA [=]
#define FOR_EACH(index, count, ...) forall(count, [=](int index) { __VA_ARGS__; })

template <typename Body> static void forall(int n, const Body &body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

template <typename Body> struct Shifted {
  void operator()(int i) const { body(i + by); }
  Body body;
  int by;
};

template <typename Term> static double total(int n, Term term) {
  const Term copy(term);
  double sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(copy)
  for (int i = 0; i < n; i++)
    sum += copy(i);
  return sum;
}

template <typename T, int Times> static void scale(int n, double *a, T by) {
  using Wide = decltype(by + 0L);
  constexpr int Twice = 2 * Times;
  forall(
      n, LAMBDA(int i) {
        Wide parts[Twice];
        for (Wide &part : parts)
          part = by;
        a[i] = a[i] * static_cast<T>(Times) + static_cast<double>(parts[Twice - 1]);
      });
}

static void inTemplates(int n, double *a, double *b, double * /*c*/) {
#pragma acc data copy(a[0 : n], b[0 : n])
  {
    scale<int, 2>(n, a, 3);
    scale<float, 3>(n, b, 5);
    scale<float, 1>(n, b, 7);
  }
}

static void captures(int n, double *a, double *b, double *c) {
  const double weights[2][2] = {{1, 2}, {3, 4}};
  std::vector<double> table(n + 1, 2);
  double last = 0;
  const int rows = 2;
#pragma acc data copy(a[0 : n + 1], b[0 : n], c[0 : n])
  {
    forall(n, [out = a, twice = 2 * n](auto i) { out[i] += twice; });
    forall(n, [=](int i) { b[i] += weights[i % rows][i / 2 % rows]; });
    forall(n, [&, step = 1](int i) {
      table[i] += b[i] + step;
      if (i == n - 1)
        last = table.back();
    });
    const auto square = [](double value) { return value * value; };
    const auto both = [=](int i) {
      const auto at = [&](int k) { return b[k]; };
      c[i] = square(at(i));
    };
    forall(n, Shifted<decltype(both)>{both, 0});
    FOR_EACH(i, n, c[i] += 1, a[i] -= 1);
    last += total(n, [=](int i) { return a[i] - c[i]; });
  }
  c[n] = last + table[n / 2];
}

static void changing(int n, double *a, double * /*b*/, double * /*c*/) {
  auto count = [a, calls = 0](int i) mutable { a[i] += ++calls; };
#pragma acc serial loop copy(a[0 : n + 1])
  for (int i = 0; i < n; i++)
    count(i);
  count(n);
  // The copy keeps the value that the variable loses.
  int k = n;
#define AMOUNT 2
  const auto bump = [&] { k += AMOUNT; };
  const auto old = [=] { return k * AMOUNT; };
#pragma acc serial copy(k)
  {
    bump();
    a[n + 1] = old() + k;
  }
}

namespace physics {

template <typename T> class Field {
public:
  Field(double *values, T factor) : values(values), factor(factor) {}

  void scaleCopy(int n) const {
    forall(n, [*this](int i) { values[i] = scaled(values[i]); });
  }
  void shift(int n);

private:
  using Number = double;
  [[nodiscard]] Number scaled(Number value) const { return value * factor; }

  double *values;
  T factor;
};

template <typename U> void Field<U>::shift(int n) {
  forall(n, [this, one = Number(1)](int i) { this->values[i] += scaled(one); });
}

} // namespace physics

static void members(int n, double *a, double *b, double * /*c*/) {
#pragma acc data copy(a[0 : n], b[0 : n])
  {
    physics::Field<int> first(a, 3);
    physics::Field<float> second(b, 5);
    first.scaleCopy(n);
    first.shift(n);
    second.scaleCopy(n);
    second.shift(n);
  }
}

int main() {
  COMPARE(inTemplates);
  COMPARE(captures);
  COMPARE(changing);
  COMPARE(members);
  return finish();
}
