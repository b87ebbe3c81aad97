// RUN: %verify -ferror-limit=0
enum { CONSTANT };
struct List { float value; struct List *next; } list;
void clear(struct List *first) { first->value = 0; }
void f(int n, float x, float *a, float **rows, const int fixed) {
  float table[8];
#pragma acc update self(x[0:n]) // expected-error {{'x' is not an array or a pointer}}
#pragma acc update self(a[0:x]) // expected-error {{expected an integer}}
#pragma acc update self(a[1:]) // expected-error {{the length of 'a' is not known}}
#pragma acc update self(table[4:5]) // expected-error {{the section does not lie inside 'table'}}
#pragma acc update self(rows[0:n][1:]) // expected-error {{the length of 'rows[0]' is not known}}
#pragma acc enter data attach(x) // expected-error {{'attach' takes the name of a pointer}}
#pragma acc set device_type(radeon) // expected-error {{there are no devices of type 'radeon'}}
#pragma acc declare link(n) // expected-error {{'link' takes a global variable}}
#pragma acc update self(CONSTANT) // expected-error {{expected the name of a variable}}
#pragma acc enter data copyin(a) // expected-warning {{'a' is a pointer and has no section, so its data stays on the host}}
#pragma acc enter data copyin(a[n]) // expected-warning {{this names one element of 'a', and not all up to it}}
#pragma acc parallel num_gangs(0) // expected-error {{the argument of 'num_gangs' must be positive}}
  ;
#pragma acc parallel reduction(^:x) // expected-error {{'x' must be an integer}}
  ;
#pragma acc parallel reduction(+:fixed) // expected-error {{'fixed' cannot be reduced}}
  ;
#pragma acc parallel reduction(|:table) // expected-error {{'table' must be an integer}}
  ;
#pragma acc parallel reduction(+:list) // expected-error {{'list' has a member 'next' that cannot be reduced, since it is a pointer}}
  ;
#pragma acc parallel copy(list.value)
  clear(&list); // expected-error {{clauses name only some members of 'list'}}
#pragma acc parallel loop gang(dim:n) // expected-error {{'dim' must be the constant 1, 2 or 3}}
  for (int i = 0; i < n; i++)
#pragma acc loop private(a[0:i]) // expected-error {{the bounds of this section must be known before the region starts}}
    for (int j = 0; j < n; j++)
      ;
#pragma acc parallel reduction(+:a) // expected-error {{'a' cannot be reduced, since it is a pointer}}
  ;
#pragma acc parallel firstprivate(rows[0:n][0:n]) // expected-error {{this use of a section of an array of pointers}}
  ;
#pragma acc parallel reduction(max:rows[0:n][0:n]) // expected-error {{this use of a section of an array of pointers}}
  rows[0][0] = x;
#pragma acc parallel loop reduction(+:a[n]) // expected-error {{the reduced element depends on 'n'}}
  for (n = 0; n < 9; n++) {
    float row[n]; // expected-error {{the length of 'row' must be known before the region starts}}
    a[n] += 1;
  }
#pragma acc parallel deviceptr(table) // expected-error {{'deviceptr' takes the name of a pointer}}
  ;
#pragma acc parallel default(none) copy(table)
  table[0] = x; // expected-error {{'x' needs a data clause}}
}
