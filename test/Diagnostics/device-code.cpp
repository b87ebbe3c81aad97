// nvcc would refuse these far from their cause, or would build a kernel that is silently wrong.
// RUN: %verify
#include <cstdlib>
#include <new>

struct Wide {
  long double value;
};
float elsewhere(float x);
double norm(_Complex double z) { return (double)(z * z); } // expected-error {{'_Complex' arithmetic in a function}}

void f(float *a, _Complex float z, Wide *wide) {
#pragma acc serial
  {
    a[0] = std::rand(); // expected-error {{'rand' cannot be called on the device}}
    a[1] = elsewhere(1); // expected-warning {{calling 'elsewhere' of another file with no 'routine' directive}}
    a[2] = norm(z); // expected-note {{'norm' runs on the device because of this}}
    a[4] = __real__(z); // expected-error {{'__real__' or '__imag__' on the device}}
    wide[0] = wide[1]; // expected-error {{a struct that holds '_Complex' or 'long double' data}}
    static int calls; // expected-error {{a 'static' or 'extern' variable}}
    new (std::nothrow) float; // expected-error {{a 'new' or 'delete' that does not use the heap}}
  }
}
