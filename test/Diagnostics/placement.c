// RUN: %verify
void f(int n, float *a) {
  if (n)
#pragma acc update self(a[0:n]) // expected-error {{'update' is not a statement, so it needs braces here}}
  n++;
#pragma acc parallel
  {
#pragma acc wait // expected-error {{'wait' cannot be inside a compute region}}
  }
}

void firstPrivateOnLoop(int n, int k, double *a) {
#pragma acc parallel
  // expected-error@+1 {{can name only scalars that the loop does not change}}
#pragma acc loop firstprivate(k)
  for (int i = 0; i < n; i++)
    a[i] = k++;
}
