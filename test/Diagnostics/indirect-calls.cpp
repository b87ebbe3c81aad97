// No call may jump to an address of the host, or reach what nvcc would drop.
// RUN: %verify
#include <cstdio>

struct Law {
  virtual double at(double x) const { return x; }
};
struct Steep : Law {
  double at(double x) const override { return 9 * x; }
};
struct Material {
  const Law *laws[2];
};
struct Hooks {
  double (*apply)(double);
};

static double through(const Law &law) {
  return law.at(1); // expected-error {{since 'materials' may bring an object from the host}}
}

void f(double *a, Material *materials, void *bytes, Hooks hooks, FILE *log) {
#pragma acc serial
  a[0] = through(*materials[0].laws[1]);
#pragma acc serial
  a[1] = static_cast<Steep *>(bytes)->at(1); // expected-error {{since the cast at line 26 may bring}}
#pragma acc serial
  a[2] = hooks.apply(1); // expected-error {{where 'hooks' may bring the pointer from the host}}
#pragma acc serial
  std::fprintf(log, "text"); // expected-error {{'fprintf' cannot be called on the device}}
}
