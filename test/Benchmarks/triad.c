void triad(long n, double *a, const double *b, const double *c, double scale) {
#pragma acc parallel loop
  for (long i = 0; i < n; i++)
    a[i] = b[i] + scale * c[i];
}
