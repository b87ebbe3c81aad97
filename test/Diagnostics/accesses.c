// RUN: %verify

void races(int n, int k, double *a, double *b, const int *place) {
#pragma acc parallel loop
  for (int i = 1; i < n; i++) // expected-warning {{race: one writes 'a[i]', which another reads as 'a[i-1]'}}
    a[i] = a[i - 1] + 1;
#pragma acc kernels loop independent
  for (int i = 1; i < n; i++) // expected-warning {{iterations of this parallel loop race}}
    for (int j = 0; j < n; j++)
      a[i * n + j] = a[(i - 1) * n + j];
#pragma acc parallel loop
  for (int i = 0; i < 8; i++) // expected-warning {{one writes 'a[i+j]', which another reads}}
    for (int j = 0; j < 3; j++)
      a[i + j] += b[j];
#pragma acc parallel loop
  for (int i = 0; i < n; i++) { // expected-warning {{which another writes as 'a[i+1]'}}
    a[i] = 1;
    a[i + 1] = 2;
  }

  // None of these is sure to race.
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    a[i] = a[i + k] + a[i + n];
#pragma acc parallel loop
  for (int i = 1; i < n; i += 2)
    a[i] = a[i - 1] + a[i + 1];
#pragma acc parallel loop present(a)
  for (int i = 0; i < n; i++)
    a[place[i]] += 1;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i * n + j] += a[i * n + j - 1];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
#pragma acc atomic
      a[i + j] += 1;
}

void overruns(int n, int m, double *a, double *b) {
#pragma acc parallel loop copy(a[0 : n])
  for (int i = 0; i <= n; i++)
    a[i] = 0; // expected-warning {{'a[i]' reaches past the end of 'a[0:n]'}}
#pragma acc data copyin(a[0 : n]) copyout(b[1 : n - 1])
#pragma acc kernels
  for (int i = n - 1; i >= 0; i--) {
    const double left = a[i - 1]; // expected-warning {{'a[i-1]' reaches before the start of 'a[0:n]'}}
    b[i] = left;                  // expected-warning {{before the start of 'b[1:n - 1]'}}
  }
#pragma acc parallel loop copy(a[0 : n * m])
  for (int i = 0; i <= n; i++)
    for (int j = 0; j < m; j++)
      a[i * m + j] = 0; // expected-warning {{past the end}}
#pragma acc parallel loop copy(a[0 : 50])
  for (int i = 0; i < 100; i++)
    a[i] = 0; // expected-warning {{past the end of 'a[0:50]'}}

  // None of these is sure to.
#pragma acc parallel loop copy(a[0 : n], b[0 : m])
  for (int i = 0; i < n; i++)
    b[i] = (i + 1 < n ? a[i + 1] : 0) + a[n - 1 - i] + b[i] * m;
#pragma acc parallel loop present(a[0 : 1])
  for (int i = 0; i < 100; i++)
    a[i] = 0;
#pragma acc data copy(a[0 : n])
  {
    n--;
#pragma acc parallel loop
    for (int i = 0; i <= n; i++)
      a[i] = 0;
  }
}
