// Rarer forms of C++ in regions and in the functions that they call.
// RUN: %execute %s %t
#include "check.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

struct Particle {
  double x, y;
  int kind;
  double energy(double scale) const { return scale * (x * x + y * y); }
  double charge(double scale) const { return scale * kind; }
};

static double part(const Particle &from, double Particle::*which) { return from.*which; }

static void memberPointers(int n, double *a, double *b, double *c) {
  Particle all[67];
  for (int i = 0; i < n; i++)
    all[i] = {a[i], b[i], i % 3};
  double Particle::*chosen = n % 2 != 0 ? &Particle::x : &Particle::y;
  const auto measure = n > 10 ? &Particle::energy : &Particle::charge;
#pragma acc parallel loop copy(all, c[0 : n])
  for (int i = 0; i < n; i++) {
    all[i].*chosen += part(all[i], &Particle::y);
    const auto own = i % 2 != 0 ? &Particle::charge : measure;
    c[i] = (all[i].*measure)(2) + ((all + i)->*own)(3) + (own == &Particle::energy ? 100 : 0);
  }
  for (int i = 0; i < n; i++)
    a[i] = all[i].x - 2 * all[i].y;
}

static double checked(double value) {
  try {
    if (value > 100)
      throw std::range_error("too large");
    return value + 1;
  } catch (const std::range_error &) {
    return 0;
  } catch (...) {
    return -1;
  }
}

static void tryBlocks(int n, double *a, double *b, double * /*c*/) {
#pragma acc parallel loop copy(a[0 : n], b[0 : n])
  for (int i = 0; i < n; i++) {
    try {
      b[i] = checked(a[i]);
    } catch (...) {
      b[i] = std::rand();
    }
    switch (i % 2) {
    default:
      try {
        a[i]++;
      } catch (const std::exception &) {
        a[i] = -1;
      }
    }
  }
}

template <typename... Inputs> static void combine(int n, double *out, const Inputs *...in) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    const double values[] = {0.0, double(in[i])...};
    out[i] += (1.0 - ... - in[i]) + (in[i] - ... - 2.0) + values[sizeof...(in)] +
              (sizeof(Inputs) + ... + 0) + ((in[i] > 0) && ...);
  }
}

template <int... Shifts> struct Stencil {
  static void apply(int n, const double *in, double *out) {
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      ((out[i] += Shifts * in[i + Shifts]), ...);
  }
};

static void packs(int n, double *a, double *b, double *c) {
  int whole[67];
  std::fill_n(whole, n, 3);
  combine(n, c, a, whole, b);
  combine(n, c, b);
  combine(n, c);
  Stencil<0, 2, 5>::apply(n, a, b);
}

static double gain = 2;
#pragma acc declare copyin(gain)

static double amplified(double value, double by = gain + 1) { return value * by; }
static double twiceAmplified(double value) { return amplified(amplified(value)); }

struct Filter {
  double level = gain * 4;
};

static void defaults() {
  double results[3];
  gain = 5;
#pragma acc update device(gain)
#pragma acc serial copyout(results)
  {
    gain += 1;
    const Filter filter;
    results[0] = amplified(2);
    results[1] = twiceAmplified(1);
    results[2] = filter.level;
  }
  EXPECT(results[0] == 14 && results[1] == 49 && results[2] == 24);
}

template <typename T> class Counter {
public:
  static void add(T value) {
#pragma acc atomic
    total += value;
  }
  static T sum() { return total; }

private:
  static T total;
};
template <typename T> T Counter<T>::total = 1;

static void templateStatics() {
#pragma acc parallel loop
  for (int i = 0; i < 100; i++) {
    Counter<int>::add(i);
    Counter<double>::add(0.5);
  }
  EXPECT(Counter<int>::sum() == 4951 && Counter<double>::sum() == 51);
}

static void bindings(int n, double *a, double *b, double *c) {
  const std::pair<double *, int> span{a, n};
  const auto [data, length] = span;
#pragma acc parallel loop copy(data[0 : length], b[0 : n], c[0 : n])
  for (int i = 0; i < length; i++) {
    double two[2] = {data[i], 3};
    auto [first, second] = two;
    two[0] = 50;
    b[i] = first * second++;
    b[i] += second + two[1];
    const Particle some[2] = {{first, 1, 2}, {4, second, 3}};
    for (const auto &[x, y, kind] : some)
      c[i] += x * y + kind;
    for (auto [k, step] = std::pair(0, 2); k < 5; k += step)
      data[i] += k;
  }
}

static struct {
  double scale;
} settings = {3};

static void unnamedTypes(int n, double *a, double * /*b*/, double * /*c*/) {
  static const struct {
    int k;
  } offsets[2] = {{1}, {2}};
  struct Limits {
    double top;
  } limits = {4};
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = a[i] * settings.scale + offsets[i % 2].k + limits.top;
}

struct Table {
  virtual ~Table() = default;
  virtual double operator[](int k) const { return k; }
  virtual double operator-() const { return -1; }
  virtual double operator*(double by) const { return by; }
  virtual operator double() const { return 7; }
};

struct Squares : Table {
  double operator[](int k) const override { return k * k; }
  double operator-() const override { return -2; }
  double operator*(double by) const override { return 3 * by; }
  operator double() const override { return 9; }
};

static void lookUp(int n, double *a, const Table &table) {
#pragma acc parallel loop copy(a[0 : n]) copyin(table)
  for (int i = 0; i < n; i++) {
    const Table *own = new Squares;
    a[i] += table[i] + -table + table * (*own)[2] + double(table) + table.operator[](1);
    delete own;
  }
}

static void virtualOperators(int n, double *a, double *b, double * /*c*/) {
  lookUp(n, a, Table());
  lookUp(n, b, Squares());
}

static void apply(int n, double *a, double (*function)(double)) {
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i < n; i++)
    a[i] = function(a[i]);
}

static void lambdasAsPointers(int n, double *a, double *b, double *c) {
  apply(n, a, [](double value) { return value + 2; });
  const auto square = [](double value) { return value * value; };
  apply(n, b, square);
#pragma acc parallel loop copy(c[0 : n])
  for (int i = 0; i < n; i++) {
    double (*const halve)(double) = [](double value) { return value / 2; };
    c[i] = halve(c[i]);
  }
}

struct Site {
  _Complex double link;
  int parity;
};

static _Complex double product(const Site &site, _Complex double by) { return site.link * by; }

static void complexMembers(int n, double *a, double *b, double *c) {
  Site sites[67];
  for (int i = 0; i < n; i++) {
    __real__ sites[i].link = a[i];
    __imag__ sites[i].link = b[i];
    sites[i].parity = i % 2;
  }
#pragma acc parallel loop copy(sites, c[0 : n])
  for (int i = 0; i < n; i++)
    c[i] = __imag__ product(sites[i], sites[i].link) + sites[i].parity;
}

struct Buffers {
  double *now, *next;
  int n;

  void step() {
#pragma acc parallel loop present(now[0 : n], next[0 : n])
    for (int i = 0; i < n; i++)
      next[i] = now[i] + 1;
#pragma acc serial
    {
      double *const old = now;
      now = next;
      next = old;
    }
  }
};

static void movedPointers(int n, double *a, double *b, double *c) {
  if (n == 0)
    return;
  Buffers both{a, b, n};
  double *cursor = c;
  const auto put = [&](auto value) { *cursor++ = value; };
#pragma acc data copy(a[0 : n], b[0 : n], c[0 : 8])
  {
    both.step();
    EXPECT(both.now == b && both.next == a);
#pragma acc data copy(both)
    {
      both.step();
      both.step();
      both.step();
    }
    EXPECT(both.now == a && both.next == b);
#pragma acc serial
    {
      put(1);
      put(2.5);
      both.next = both.now + 1;
    }
  }
  EXPECT(cursor == c + 2 && both.next == a + 1);
}

int main() {
  COMPARE(memberPointers);
  COMPARE(tryBlocks);
  COMPARE(packs);
  defaults();
  templateStatics();
  COMPARE(bindings);
  COMPARE(unnamedTypes);
  COMPARE(virtualOperators);
  COMPARE(lambdasAsPointers);
  COMPARE(complexMembers);
  COMPARE(movedPointers);
  return finish();
}
