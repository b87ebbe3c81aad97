// RUN: %verify -ferror-limit=0
void f(int n, float *a) {
#pragma acc paralel loop // expected-error {{unknown OpenACC directive 'paralel'; did you mean 'parallel'?}}
#pragma acc // expected-error {{expected the name of an OpenACC directive}}
#pragma acc enter copyin(a[0:n]) // expected-error {{expected 'data' after 'enter'}}
#pragma acc parallel copyn(a[0:n]) // expected-error {{unknown clause 'copyn'; did you mean 'copyin'?}}
#pragma acc kernels private(n) // expected-error {{'private' is not allowed on a 'kernels' directive}}
#pragma acc parallel copy(a[0:n] // expected-error {{expected ')'}}
#pragma acc parallel copy() // expected-error {{expected the name of a variable}}
#pragma acc parallel copy(a[]) // expected-error {{expected a section}}
#pragma acc parallel if() // expected-error {{expected an expression}}
#pragma acc parallel if(n) if(n) // expected-error {{'if' appears twice}}
#pragma acc parallel default(shared) // expected-error {{expected 'none' or 'present'}}
#pragma acc parallel reduction(/:n) // expected-error {{expected a reduction operator}}
#pragma acc parallel loop seq gang // expected-error {{cannot be both 'seq' and 'gang'}}
#pragma acc data if(n) // expected-error {{'data' needs a clause that names some data}}
#pragma acc routine(missing) seq // expected-error {{no function 'missing' has been declared}}
#pragma acc parallel device_type(*) copy(n) // expected-error {{'copy' cannot follow 'device_type'}}
#pragma acc atomic read write // expected-error {{cannot be both 'read' and 'write'}}
#pragma acc data copyin(zero: a[0:n]) // expected-error {{'zero' is not a modifier of 'copyin'}}
#pragma acc update self(a[{} : n]) // expected-error {{expected a section}}
#pragma acc update self(b) // expected-error {{use of undeclared identifier 'b'}}
#pragma acc update self(a[::2]) // expected-error {{expected expression}}
  n = (::n); // expected-error {{expected expression}}
  n = sizeof ::(n); // expected-error {{expected expression}}
  [[gnu::unused]] int kept;
  __asm__ volatile("" ::: "memory");
  __asm__ volatile("" : "+r"(n) :: "memory");
}
#pragma acc kernels // expected-error {{must be inside a function}}
