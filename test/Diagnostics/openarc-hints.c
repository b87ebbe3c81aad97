// A hint that cannot be followed says why.
// RUN: %verify
// RUN: not acc2cuda %s --strict -o %t.cu 2>&1 | FileCheck %s
// CHECK: error: '#pragma openarc' is not standard OpenACC
float table[20000];

void f(int n, float *a, float *b, const int *map) {
#pragma openarc cuda texture(a) // expected-warning {{'texture(a)' is not followed: the kernel changes it}}
#pragma openarc cuda constant(b) // expected-warning {{its size is not constant}}
#pragma openarc cuda constant(table) // expected-warning {{64 KiB of constant memory}}
#pragma openarc cuda sharedRO(c) // expected-warning {{no kernel here uses 'c'}}
#pragma openarc cuda registerRO(map) // expected-warning {{it must name one element}}
#pragma acc parallel loop copyin(b[0:n])
  for (int i = 0; i < n; i++)
    a[i] = b[map[i]] + table[map[i]];

#pragma openarc cuda sharedRO(b) // expected-warning {{the part that a gang uses has no constant size}}
#pragma acc parallel loop copyin(b[0:n])
  for (int i = 0; i < n; i++)
    a[i] = b[map[i]];

#pragma acc kernels copy(a[0:n * n])
#pragma openarc transform permute(j, i)
  for (int i = 1; i < n; i++) // expected-warning {{'permute' is not applied: that order could change the result}}
    for (int j = 0; j < n - 1; j++)
      a[i * n + j] = a[(i - 1) * n + j + 1];

  // Both loops carry a dependence, and either order keeps them.
#pragma acc kernels
#pragma openarc transform permute(j, i)
  for (int i = 1; i < 100; i++)
    for (int j = 1; j < 100; j++)
      table[i * 100 + j] = table[(i - 1) * 100 + j] + table[i * 100 + j - 1];

#pragma acc kernels
#pragma openarc transform permute(k, i)
  for (int i = 0; i < n; i++) // expected-warning {{it must name each index of a tight nest once}}
    a[i] = 0;

#pragma openarc cuda constant(table) // expected-warning {{it is not on a compute region}}
  n = 0;
}
