// RUN: %verify
// RUN: not acc2cuda %s --strict -o %t.cu 2>&1 | FileCheck %s
// CHECK: error: a reduction with '-' is not standard OpenACC
void f(int n, float *a, const int *map) {
  float sum = 0;
  int k = 0;
#pragma acc parallel loop reduction(-:sum) // expected-warning {{a reduction with '-' is not standard}}
  for (int i = 0; i < n; i++)
    sum -= a[i];
#pragma acc parallel loop gang(4) // expected-warning {{a size on 'gang' outside 'kernels'}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop copy(a) // expected-warning {{'a' is a pointer and has no section}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) // expected-warning {{'k' may carry a value from one iteration}}
    a[k++] = 0;
#pragma acc parallel loop
  for (int i = 1; i < n; i++) // expected-warning {{every iteration of this parallel loop writes the same part of 'a'}}
    a[0] += a[i];
#pragma acc kernels loop gang vector
  for (int i = 0; i < n; i++) // expected-warning {{if its iterations are independent, add 'independent'}}
    a[map[i]] = i;
#pragma acc parallel loop vector_length(2048) // expected-warning {{a gang has 1024 threads}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel num_gangs(4)
  {
#pragma acc loop gang reduction(+:sum)
    for (int i = 0; i < n; i++)
      sum += a[i];
    a[0] = sum; // expected-error {{'sum' is reduced over gangs}}
  }
}
