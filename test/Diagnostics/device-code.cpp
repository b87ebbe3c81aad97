// nvcc would refuse these far from their cause, or would build a kernel that is silently wrong.
// RUN: %verify
#include <cstdlib>
#include <new>

struct Wide {
  long double value;
};
float elsewhere(float x);

void f(float *a, Wide *wide) {
#pragma acc serial
  {
    a[0] = std::rand(); // expected-error {{'rand' cannot be called on the device}}
    a[1] = elsewhere(1); // expected-warning {{calling 'elsewhere' of another file with no 'routine' directive}}
    wide[0] = wide[1]; // expected-error {{a struct that holds '_Complex' or 'long double' data}}
    static float first = a[0]; // expected-error {{this 'static' or 'extern' variable}}
    new (std::nothrow) float; // expected-error {{a 'new' or 'delete' that does not use the heap}}
  }
}
