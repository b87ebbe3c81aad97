// RUN: %verify
void f(int n, float *a) {
  if (n)
#pragma acc update self(a[0:n]) // expected-error {{'update' is not a statement, so it needs braces here}}
  n++;
#pragma acc parallel
  {
#pragma acc kernels // expected-error {{'kernels' inside a compute region is not supported yet}}
    a[0] = 0;
  }
#pragma acc loop gang // expected-error {{a 'loop' outside a compute construct}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
}
