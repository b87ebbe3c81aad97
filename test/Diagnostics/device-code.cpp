// nvcc would refuse these far from their cause, or would build a kernel that is silently wrong.
// RUN: %verify
#include <cstdlib>

struct Mesh {
  float *values;
  virtual void refine();
};
int counter;
float elsewhere(float x);
int next() { return counter++; } // expected-error {{'counter' is a global variable}}

void f(Mesh mesh, float *a, _Complex float z, long double *wide, float (*function)(float)) {
#pragma acc serial
  a[0] = mesh.values[0]; // expected-error {{'mesh' holds host pointers}}
#pragma acc serial
  {
    a[0] = std::rand(); // expected-error {{'rand' cannot be called on the device}}
    a[1] = elsewhere(1); // expected-error {{'elsewhere' is not defined in this file}}
    a[2] = next();
    a[3] = function(1); // expected-error {{a call through a pointer}}
    mesh.refine(); // expected-error {{calling a virtual function}}
    a[4] = __real__(z); // expected-error {{'_Complex' arithmetic}} expected-error {{'_Complex' data}}
    wide[0] = 1; // expected-error {{'long double' data}} expected-warning {{only as precise as 'double'}}
    static int calls; // expected-error {{a 'static' or 'extern' variable}}
    delete a; // expected-error {{'new' or 'delete'}}
  }
}
