// Virtual calls whose target is known, functors, expression templates and std::complex.
// RUN: %execute %s %t
#include "check.h"

#include <complex>
#include <vector>

struct Shape {
  double size = 0;
  virtual ~Shape() = default;
  virtual double area() const = 0;
  virtual double edge() const { return size; }
};

struct Square : Shape {
  double area() const override { return size * size; }
  double edge() const final { return 4 * Shape::edge(); }
};

struct Cube final : Square {
  double area() const override { return 6 * Square::area(); }

  void measure(int n, double *out) const {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      out[i] += area() + edge();
  }
};

static double fence(const Square &square) { return square.edge(); }

static void virtualCalls(int n, double *a, double *b, double *c) {
  Square square;
  Square pair[2];
  Cube cube;
  square.size = pair[1].size = 3;
  cube.size = 2;
  const Cube &solid = cube;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    b[i] = a[i] * square.area() + solid.area() + fence(cube) + pair[i % 2].area();
  cube.measure(n, c);
}

template <typename Whole> struct Formula {
  double at(int i) const { return static_cast<const Whole &>(*this)[i]; }

  double total(int n) const {
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += at(i);
    return sum;
  }

private:
  Formula() = default;
  friend Whole;
};

template <typename Left, typename Right> class Added : public Formula<Added<Left, Right>> {
public:
  Added(const Formula<Left> &left, const Formula<Right> &right) : left(left), right(right) {}
  double operator[](int i) const { return left.at(i) + right.at(i); }

private:
  const Formula<Left> &left;
  const Formula<Right> &right;
};

template <typename Inner> struct Scaled : Formula<Scaled<Inner>> {
  Scaled(double factor, const Inner &inner) : factor(factor), inner(inner) {}
  double operator[](int i) const { return factor * inner[i]; }

  double factor;
  Inner inner;
};

struct Column : Formula<Column> {
  Column(double *values, int length) : values(values), length(length) {}
  double operator[](int i) const { return values[i]; }

  template <typename Whole> void assign(const Formula<Whole> &formula) {
#pragma acc parallel loop present(values[0 : length])
    for (int i = 0; i < length; i++)
      values[i] = formula.at(i);
  }

  double *values;
  int length;
};

template <typename Left, typename Right>
static Added<Left, Right> operator+(const Formula<Left> &x, const Formula<Right> &y) {
  return {x, y};
}

static void expressionTemplates(int n, double *a, double *b, double *c) {
  const Column x(a, n);
  const Column y(b, n);
  Column z(c, n);
#pragma acc data copyin(a[0 : n + 1], b[0 : n + 1]) copy(c[0 : n])
  {
    z.assign(x + Scaled(2, y + Scaled(3, x)));
    c[n] = (x + y).total(n);
  }
}

struct Affine {
  double slope, offset;
  double operator()(double x) const { return slope * x + offset; }
};

template <typename Function> static void transform(int n, double *data, Function function) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    data[i] = function(data[i]);
}

static void functors(int n, double *a, double *b, double *c) {
  transform(n, a, Affine{b[0], c[0]});
}

using Number = std::complex<double>;

static int stepsToEscape(const Number &start) {
  Number z = 0;
  int steps = 0;
  for (; steps < 9 && std::norm(z) < 100; steps++)
    z = z * z + start;
  return steps;
}

static void complexNumbers(int n, double *a, double *b, double *c) {
  std::vector<Number> waves(n + 1);
  const Number turn(0, 1);
  Number total = 1;
  Number product = 1;
#pragma acc parallel loop reduction(+ : total) reduction(* : product)
  for (int i = 0; i < n; i++) {
    Number z(a[i], b[i]);
    z *= turn;
    z.imag(z.imag() + 1);
    waves[i] = 2.0 * std::conj(z) - std::pow(z, 2) / Number(2);
    total += waves[i];
    product *= turn;
    c[i] = stepsToEscape(z) + std::round(1000 * std::abs(std::sqrt(z) + std::polar(1.0, a[i])));
  }
#pragma acc kernels
  for (int i = 0; i < n; i++)
    waves[i] += std::complex<float>(1, 2);
  waves[n] = total + product;
  for (int i = 0; i <= n; i++) {
    a[i] = waves[i].real();
    b[i] = waves[i].imag();
  }
}

int main() {
  COMPARE(virtualCalls);
  COMPARE(expressionTemplates);
  COMPARE(functors);
  COMPARE(complexNumbers);
  return finish();
}
