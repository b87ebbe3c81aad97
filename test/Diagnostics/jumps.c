// RUN: %verify
void f(int n, float *a) {
  while (n--) {
#pragma acc data copy(a[0:n])
    {
      if (a[0])
        break; // expected-error {{'break' cannot leave a 'data' region}}
      if (a[1])
        continue; // expected-error {{'continue' cannot leave a 'data' region}}
      if (a[2])
        return; // expected-error {{'return' cannot leave a 'data' region}}
      if (a[3])
        goto out; // expected-error {{'goto' cannot leave a 'data' region}}
    in:;
    }
  }
out:
  goto in; // expected-error {{'goto' cannot enter a 'data' region}}
}
