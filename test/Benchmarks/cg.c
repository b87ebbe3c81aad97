// Some steps of the conjugate gradient method for a sparse matrix in CSR form, from x = 0.
double solve(int steps, int n, const int *starts, const int *columns, const double *values,
             const double *b, double *x, double *r, double *p, double *q) {
  double rr = 0;
#pragma acc parallel loop reduction(+ : rr)
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    r[i] = p[i] = b[i];
    rr += b[i] * b[i];
  }
  for (int step = 0; step < steps; step++) {
    double pq = 0, next = 0;
#pragma acc parallel loop reduction(+ : pq)
    for (int i = 0; i < n; i++) {
      double sum = 0;
#pragma acc loop reduction(+ : sum)
      for (int k = starts[i]; k < starts[i + 1]; k++)
        sum += values[k] * p[columns[k]];
      q[i] = sum;
      pq += sum * p[i];
    }
    const double alpha = rr / pq;
#pragma acc parallel loop reduction(+ : next)
    for (int i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next += r[i] * r[i];
    }
    const double beta = next / rr;
    rr = next;
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
      p[i] = r[i] + beta * p[i];
  }
  return rr;
}
