// Virtual calls on objects that the host has made, and calls through its function pointers.
// RUN: %execute %s %t
// The host's tables must have the names that the translator expects, also under nvcc.
// RUN: nm %t.exe | FileCheck %s --implicit-check-not " w _ZTV"
// CHECK: _ZTV
#include "check.h"

#include <cmath>
#include <memory>
#include <vector>

struct Named {
  virtual ~Named() = default;
  long tag = 0;
};

class Shape {
public:
  virtual ~Shape() = default;
  [[nodiscard]] double twice() const { return 2 * area(); }
  virtual double operator()(double x) const { return x; }

private:
  [[nodiscard]] virtual double area(double scale = 1) const = 0;
};

namespace {

struct Square : Shape {
  explicit Square(double side) : side(side) {}
  [[nodiscard]] double area(double scale) const override { return scale * side * side; }
  double side;
};

struct Tile : Square {
  using Square::Square;
  double operator()(double x) const override { return x + side; }
};

} // namespace

template <int Count> struct Strip : Named, Shape {
  [[nodiscard]] double area(double scale) const override { return scale * widths[Count - 1]; }
  std::vector<double> widths = std::vector<double>(Count, Count);
};

static void objects(int n, double *a, double *b, double * /*c*/) {
  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 0; i < n; i++) {
    if (i % 3 == 0)
      shapes.push_back(std::make_unique<Square>(a[i]));
    else if (i % 3 == 1)
      shapes.push_back(std::make_unique<Tile>(a[i]));
    else
      shapes.push_back(std::make_unique<Strip<3>>());
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = shapes[i]->twice() + (*shapes[i])(1);
  const Tile tile(4);
  const Shape &shape = tile;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = shape(a[i]);
}

static double offset = 3;
#pragma acc declare copyin(offset)

static double shifted(double x) { return x + offset; }
static double logged(double x) { return fopen("", "r") == nullptr ? x : 0; }

template <typename Function> static double applied(const Function &function, double x) {
  return function(x);
}

template <typename Function> static void transform(int n, double *a, Function &&function) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = function(a[i]);
}

template <int Factor> static double times(double x) { return Factor * x; }

static void pointers(int n, double *a, double *b, double *c) {
  double (*const table[3])(double) = {shifted, times<2>, std::fabs};
  double (*onlyOnHost)(double) = logged;
  double (*chosen)(double) = n % 2 == 0 ? shifted : times<3>;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = table[i % 3](a[i]) + applied(chosen, b[i]);
  transform(n, b, shifted);
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    double (*own)(double) = i % 2 == 0 ? shifted : times<2>;
    b[i] +=
        (own == table[i % 3] ? 1 : 0) + (chosen != shifted ? 2 : 0) + (onlyOnHost == own ? 4 : 0);
  }
  c[0] = applied([&](double x) { return onlyOnHost(x); }, 1);
}

int main() {
  COMPARE(objects);
  COMPARE(pointers);
  return finish();
}
