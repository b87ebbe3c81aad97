// RUN: %verify
void f(int n, float *a, float *b) {
#pragma acc kernels // expected-warning {{leaves most of the GPU idle, since the loop at line 4 is sequential: one iteration}}
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1] * a[i - 1];
#pragma acc parallel // expected-warning {{leaves most of the GPU idle, since none of its loops is a gang loop}}
  {
    float table[2] = {1, 2};
#pragma acc loop vector
    for (int i = 0; i < n; i++)
      a[i] = table[i % 2];
  }
#pragma acc parallel loop num_gangs(2) // expected-warning {{since its clauses allow only 2 gangs}}
  for (int i = 0; i < 5000000; i++)
    a[i] = 0;

  // These are short, or they are meant to run in order.
#pragma acc kernels
  for (int i = 1; i < 100; i++)
    a[i] += a[i - 1];
#pragma acc parallel loop seq
  for (int i = 1; i < n; i++)
    a[i] += a[i - 1];
#pragma acc serial
  for (int i = 1; i < n; i++)
    b[i] += b[i - 1];
}
