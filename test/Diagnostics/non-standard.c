// Forms that real programs use. Each works, with a warning, and `--strict` refuses each.
// RUN: %verify
// RUN: not acc2cuda %s --strict -o %t.cu 2>&1 | grep -c 'error: .* is not standard' | FileCheck %s --check-prefix=PARSED
// RUN: not acc2cuda %s --strict -DREGIONS -o %t.cu 2>&1 | grep -c 'error: .* is not standard' | FileCheck %s --check-prefix=READ
// PARSED: 4
// READ: 8
struct Sum {
  float x;
};
static const int outside[2] = {1, 2};

#ifndef REGIONS
#pragma acc routine // expected-warning {{'routine' with no level}}
#endif
static int lookUp(int i) {
  static const int inside[2] = {3, 4}; // expected-warning {{a 'static const' table in a routine}}
  return inside[i] + outside[i];
}

void f(int n, float *a, float x, struct Sum s) {
#ifndef REGIONS
#pragma acc enter data copyin(a[0:n]); // expected-warning {{a semicolon after a directive}}
#pragma acc parallel loop reduction(-:x) // expected-warning {{a reduction with '-'}}
  for (int i = 0; i < n; i++)
    x -= a[i];
#pragma acc serial copyin(a[0:n]) copyout(a[0:n]) // expected-warning {{naming a variable twice}}
  a[0] = 1;
#endif
#pragma acc parallel loop reduction(+:s.x) // expected-warning {{a reduction on a member}}
  for (int i = 0; i < n; i++)
    s.x += lookUp(i % 2); // expected-warning {{using 'outside' in a routine with no 'declare' directive}}
#pragma acc parallel loop vector(64) // expected-warning {{a size on 'vector' outside 'kernels'}}
  for (int i = 0; i < n; i++) {
#pragma acc cache(a) // expected-warning {{a whole array in 'cache'}}
    a[i] = 0;
  }
#pragma acc kernels loop gang(4) vector(8)
  for (int i = 0; i < n; i++)
#pragma acc loop gang(4) vector(8) // expected-warning {{'gang' inside a loop of the same}} expected-warning {{'vector' inside a loop of the same}}
    for (int j = 0; j < n; j++)
      a[i * n + j] = 0;
#pragma acc parallel loop tile(n) // expected-warning {{a tile size that is not constant}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
}
