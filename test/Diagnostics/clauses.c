// RUN: %verify
enum { CONSTANT };
void f(int n, float x, float *a, float **rows, const int fixed) {
  float table[8];
#pragma acc update self(x[0:n]) // expected-error {{'x' is not an array or a pointer}}
#pragma acc update self(a[0:x]) // expected-error {{expected an integer}}
#pragma acc update self(a[1:]) // expected-error {{the length of 'a' is not known}}
#pragma acc update self(table[4:5]) // expected-error {{the section does not lie inside 'table'}}
#pragma acc update self(rows[0:n][0:n]) // expected-error {{array of pointers is not supported yet}}
#pragma acc update self(CONSTANT) // expected-error {{expected the name of a variable}}
#pragma acc enter data copyin(a) // expected-error {{'a' is a pointer and needs a section}}
#pragma acc enter data copyin(a[n]) // expected-warning {{this names one element of 'a', and not all up to it}}
#pragma acc parallel num_gangs(0) // expected-error {{the argument of 'num_gangs' must be positive}}
  ;
#pragma acc parallel reduction(^:x) // expected-error {{'x' must be an integer}}
  ;
#pragma acc parallel reduction(+:fixed) // expected-error {{'fixed' cannot be reduced}}
  ;
#pragma acc parallel reduction(+:table) // expected-error {{is not supported yet}}
  ;
#pragma acc parallel private(a[0:n]) // expected-error {{size is not constant is not supported yet}}
  ;
#pragma acc parallel deviceptr(table) // expected-error {{'deviceptr' takes the name of a pointer}}
  ;
#pragma acc parallel default(none) copy(table)
  table[0] = x; // expected-error {{'x' needs a data clause}}
}
