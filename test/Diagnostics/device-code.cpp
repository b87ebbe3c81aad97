// nvcc would refuse these far from their cause, or would build a kernel that is silently wrong.
// RUN: %verify
#include <cstdlib>
#include <new>

struct Mesh {
  float *values;
  virtual void refine() {}
};
struct Wide {
  long double value;
};
float elsewhere(float x);
double norm(_Complex double z) { return (double)(z * z); } // expected-error {{'_Complex' arithmetic in a function}}

void f(Mesh mesh, float *a, _Complex float z, Wide *wide, float (*function)(float)) {
#pragma acc serial
  {
    a[0] = std::rand(); // expected-error {{'rand' cannot be called on the device}}
    a[1] = elsewhere(1); // expected-error {{'elsewhere' is not defined in this file}}
    a[2] = norm(z); // expected-note {{'norm' runs on the device because of this}}
    a[3] = function(1); // expected-error {{a call through a pointer}} expected-error {{a pointer to a function}}
    (&mesh)[1].refine(); // expected-error {{the target of this virtual call must be known}}
    a[4] = __real__(z); // expected-error {{'__real__' or '__imag__' on the device}}
    wide[0] = wide[1]; // expected-error {{a struct that holds '_Complex' or 'long double' data}}
    static int calls; // expected-error {{a 'static' or 'extern' variable}}
    new (a) float; // expected-error {{a 'new' or 'delete' that does not use the heap}}
  }
}
