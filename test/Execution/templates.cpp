// Regions in templates, member functions, constructors and lambdas.
// RUN: %execute %s %t
#include "check.h"

#include <limits>

template <typename T, int Step, bool Negates = false> static T strided(int n, const double *a) {
  T total{};
  T smallest = std::numeric_limits<T>::max();
  T window[Step];
#pragma acc data copyin(a[0 : Step * n])
#pragma acc parallel loop reduction(+ : total) reduction(min : smallest) private(window)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < Step; j++)
      window[j] = static_cast<T>(a[i * Step + j]);
    if constexpr (Negates)
      total -= window[Step - 1];
    else
      total += window[Step - 1] / 2;
    smallest = window[0] < smallest ? window[0] : smallest;
  }
  return n > 0 ? total + smallest : 0;
}

template <typename Function, typename T> static void transform(int n, T *values, Function change) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    values[i] = change(values[i]);
}

template <typename T> static void neverUsed(T *values) {
#pragma acc serial
  values->anything();
}

// These are declared after the template, and so after its kernels.
struct Scale {
  double factor;
  double operator()(double x) const { return factor * x; }
};

struct Line {
  double slope, offset;
  double operator()(double x) const { return slope * x + offset; }
};

static void functionTemplates(int n, double *a, double *b, double *c) {
  c[0] = strided<int, 1>(n, a);
  c[1] = strided<double, 3>(n, a);
  c[2] = strided<float, 3, true>(n, a);
  transform(n, b, Scale{3});
  transform(n, a, Line{2, 5});
}

namespace grid {

constexpr int Halo = 1;

template <typename T> struct Storage {
  T *cells;
};

template <typename T> class Field : Storage<T> {
public:
  using Value = T;

  Field(T *data, int size) : Storage<T>{data}, size(size) {
#pragma acc enter data copyin(this[0 : 1], this->cells[0 : size + Halo])
#pragma acc parallel loop present(this->cells[0 : size])
    for (int i = 0; i < size; i++)
      this->cells[i] += Bias;
  }
  Field(const Field &) = delete;
  Field &operator=(const Field &) = delete;
  ~Field() {
#pragma acc exit data copyout(this->cells[0 : size + Halo]) delete (this[0 : 1])
  }

  Value weighted() const {
    Value sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < size; i++)
      sum += weights[i % 2] * difference(i) + twice(i);
    return sum;
  }

  void count();
  int positives() const { return found; }

private:
  static constexpr int Bias = 2;

  Value difference(int i) const { return this->cells[i + Halo] - this->cells[i]; }
  static int twice(int i) { return 2 * i; }

  int size, found = 0;
  Value weights[2] = {3, 5};
};

} // namespace grid

template <typename Number> void grid::Field<Number>::count() {
#pragma acc kernels
  for (int i = 0; i < size; i++)
    if (this->cells[i + Halo] > Number{0})
      found++;
#pragma acc update self(found)
}

class Counter {
public:
  void add(int n, const double *values) {
    const auto visit = [&](int first) {
#pragma acc parallel loop reduction(+ : total)
      for (int i = first; i < n; i += Stride)
        total += values[i];
    };
    visit(0);
    visit(1);
  }

  double total = 1;

private:
  enum : char { Stride = 3 };
};

static void classes(int n, double *a, double *b, double *c) {
  float floats[70] = {1, -7, 4};
  grid::Field<double> wide(a, n);
  grid::Field<float> narrow(floats, n);
  wide.count();
  narrow.count();
  Counter counter;
  counter.add(n, b);
  c[0] = wide.weighted() + narrow.weighted();
  c[1] = wide.positives() + 100 * narrow.positives();
  c[2] = counter.total;
}

static void lambdas(int n, double *a, double *b, double *c) {
  double last = 0;
  const auto shift = [&](auto by) {
#pragma acc kernels
    for (int i = 0; i < n; i++) {
      const auto half = by / 2;
      last = b[i] + half;
      a[i] += last;
    }
  };
  shift(3);
  shift(5.0);
  c[0] = last;
}

template <typename T, int Length> struct Box {
  T items[Length];
};

template <typename T> struct Wrapper {
  struct Inner {
    T item;
  };
};

template <typename T>
static void spread(int n, const T *from, Box<T, 2> *boxes, typename T::Part *parts,
                   typename Wrapper<T>::Inner *wrapped) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    T twice = from[i];
    twice.value *= 2;
    boxes[i].items[1] = twice;
    parts[i].value = twice.next();
    wrapped[i].item = twice;
  }
}

template <typename Pointer> static void increment(int n, Pointer to) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    to[i].value += 1;
}

namespace later {
struct Number {
  struct Part {
    double value;
  };

  double value;
  double next() const { return value + 1; }
};
} // namespace later

static void partsOfLateTypes(int n, double *a, double *b, double *c) {
  using later::Number;
  Number numbers[67] = {};
  Box<Number, 2> boxes[67] = {};
  Number::Part parts[67] = {};
  Wrapper<Number>::Inner wrapped[67] = {};
  for (int i = 0; i < n; i++)
    numbers[i].value = a[i];
  increment(n, &numbers[0]);
  spread(n, numbers, boxes, parts, wrapped);
  for (int i = 0; i < n; i++) {
    a[i] = boxes[i].items[1].value;
    b[i] = parts[i].value;
    c[i] = wrapped[i].item.value;
  }
}

int main() {
  COMPARE(functionTemplates);
  COMPARE(classes);
  COMPARE(lambdas);
  COMPARE(partsOfLateTypes);
  return finish();
}
