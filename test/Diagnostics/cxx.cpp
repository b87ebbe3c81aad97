// RUN: %verify
#include <complex>
#include <cstdlib>
#include <vector>

static int draw() { return std::rand(); } // expected-error {{'rand' cannot be called on the device}}
static int pick() { return draw(); } // expected-note {{'draw' runs on the device because of this}}

void f(int *a, std::vector<int> &list) {
#pragma acc serial
  {
    a[0] = pick(); // expected-note {{'pick' runs on the device because of this}}
    list.clear(); // expected-error {{cannot be called on the device}}
  }
}

struct Cell {
  virtual int weight() const { return 1; }
};
struct Wall : Cell {
  int weight() const override;
};

void g(int *a, Cell cell, std::complex<long double> *wide) {
#pragma acc serial
  {
    a[1] = cell.weight(); // expected-error {{'Wall::weight' must be defined in this file}}
    wide[0] = wide[1]; // expected-error 1+ {{'std::complex<long double>' on the device}}
  }
}
