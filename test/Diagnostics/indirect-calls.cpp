// No call may jump to an address of the host, or reach what nvcc would drop.
// RUN: %verify
#include <cstdio>

#include <vector>

struct Law {
  virtual ~Law() = default;
  virtual double sum(int count, ...) const { return count; }
};
struct Material {
  const Law *laws[2];
};
struct Grid {
  std::vector<double> cells;
};

static double through(const Law &law) {
  return law.sum(0); // expected-error {{since 'materials' may bring an object from the host}}
}

void f(double *a, Material *materials, void *bytes, FILE *log) {
#pragma acc serial
  a[0] = through(*materials[0].laws[1]);
#pragma acc serial
  static_cast<Law *>(bytes)->~Law(); // expected-error {{since the cast at line 26 may bring}}
#pragma acc serial
  std::fprintf(log, "text"); // expected-error {{'fprintf' cannot be called on the device}}
}

void owners(double *a, Grid grid) {
#pragma acc serial firstprivate(grid) // expected-error {{'grid' owns other data}}
  a[0] = grid.cells[0];
}

template <typename Body> void once(Body body) {
#pragma acc serial
  body(); // expected-error {{the lambda at line 43 cannot go to the device, since it copies a long array}}
}

void withTable(double *a) {
  const double table[2000] = {};
  once([=] { a[0] = table[int(a[1])]; }); // expected-error@38 {{no name outside its function}}
}
