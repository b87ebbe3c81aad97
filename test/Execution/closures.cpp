// Lambdas that are passed to templates with regions.
// RUN: %execute %s %t
#include "check.h"

#include <vector>

namespace loops {

template <typename Body> void forAll(int n, Body body) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    body(i);
}

template <typename Term> double sumOf(int rows, int columns, const Term &term) {
  double sum = 0;
#pragma acc kernels
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      sum += term(i, j);
  return sum;
}

} // namespace loops

struct Pair {
  double first, second;
};

static double productOf(const Pair &pair) { return pair.first * pair.second; }

static void copiesAndReferences(int n, double *a, double *b, double *c) {
  double factor = 2;
  const int offset = 5;
  const auto scale = [=](int i) { a[i] = factor * b[i] + offset; };
  factor = 3;
  loops::forAll(n, scale);
  double total = 0;
  loops::forAll(n, [&](auto i) { total += factor * a[i]; });
  c[0] = total;
  c[1] = loops::sumOf(n, n + 1, [b, n](int i, int j) { return b[i * (n + 1) + j]; });
  c[2] = loops::sumOf(n, 2, [](int i, int j) { return i - j; });
}

static void laterTypes(int n, double *a, double *b, double * /*c*/) {
  std::vector<Pair> pairs(n);
  const Pair shift{1, 2};
  loops::forAll(n, [&, shift](int i) { pairs[i] = Pair{b[i] + shift.first, shift.second}; });
  loops::forAll(n, [&](int i) { a[i] = productOf(pairs[i]); });
}

class Field {
public:
  Field(int n, double *values) : n(n), values(values) {}
  void raise() {
    loops::forAll(n, [this](int i) { values[i] += step; });
  }

private:
  int n;
  double *values;
  double step = 4;
};

static void members(int n, double *a, double * /*b*/, double * /*c*/) { Field(n, a).raise(); }

struct View {
  double &operator()(int i) const { return values[i]; }
  double *values;
  double padding[8];
};

static void addOften(int n, const View view) {
  for (int step = 0; step < 3; step++) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      view(i) += step;
  }
}

static void functorInLoop(int n, double *a, double * /*b*/, double * /*c*/) {
#pragma acc data copy(a[0 : CAPACITY])
  addOften(n, View{a, {}});
}

int main() {
  COMPARE(functorInLoop);
  COMPARE(copiesAndReferences);
  COMPARE(laterTypes);
  COMPARE(members);
  return finish();
}
