// RUN: %verify
void f(int n, float *a) {
#pragma acc parallel loop collapse(n) // expected-error {{the argument of 'collapse' must be a constant}}
  for (int i = 0; i < n; i++)
    a[i] = 0;
#pragma acc parallel loop
  for (float x = 0; x < n; x++) // expected-error {{must start by setting one integer or pointer index}}
    a[0] = x;
#pragma acc parallel loop
  for (int i = 0; i * i < n; i++) // expected-error {{must compare its index with a limit}}
    a[i] = 0;
#pragma acc parallel loop
  for (int i = 1; i < n; i *= 2) // expected-error {{must add a fixed step to its index}}
    a[i] = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i--) // expected-error {{must step towards its limit}}
    a[i] = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) // expected-error {{must leave its index alone}}
    a[i++] = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) // expected-error {{must keep its limit and its step the same}}
    n--;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (a[i])
      break; // expected-error {{'break' cannot leave a parallel loop}}
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++)
    a[i] = 0; // expected-error {{'collapse' needs another 'for' loop here}}
}
