// Virtual calls and calls through pointers, on what the device has made itself.
// RUN: %execute %s %t
#include "check.h"

static double bias = 3;
#pragma acc declare copyin(bias)

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
  virtual void grow(double &by) { by = 0; }
  virtual double operator()(double scale) const { return scale * area(); }
};

struct Square : Shape {
  explicit Square(double side) : side(side) {}
  double area() const override { return side * side; }
  void grow(double &by) override { side += by++; }
  double side;
};

struct Frame : Square {
  Frame(double side, double *ends) : Square(side), ends(ends) {}
  Frame(const Frame &) = delete;
  Frame &operator=(const Frame &) = delete;
  ~Frame() override { *ends += 1; }
  double area() const override { return Square::area() - bias; }
  double *ends;
};

static double grownArea(Shape &shape) {
  double by = 2;
  shape.grow(by);
  return shape(by);
}

static void virtualCalls(int n, double *a, double *b, double *c) {
#pragma acc parallel loop copy(a[0 : n], b[0 : n], c[0 : n])
  for (int i = 0; i < n; i++) {
    Square local(a[i]);
    Shape *made = i % 2 != 0 ? new Frame(a[i], &c[i]) : new Square(i);
    b[i] = grownArea(local) + grownArea(*made) + made->area();
    delete made;
  }
}

static double twice(double value) { return 2 * value; }
static double biased(double value) { return value + bias; }
static double compose(double (*outer)(double), double (*inner)(double), double value) {
  return (*outer)(inner(value));
}

static void pointers(int n, double *a, double *b, double * /*c*/) {
#pragma acc parallel loop copy(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++) {
    double (*const table[2])(double) = {twice, &biased};
    double (*first)(double) = table[i % 2], (*second)(double) = i % 3 != 0 ? twice : biased;
    b[i] = compose(first, second, a[i]) + table[1](i) + (first == twice ? 100 : 0);
  }
}

int main() {
  COMPARE(virtualCalls);
  COMPARE(pointers);
  return finish();
}
