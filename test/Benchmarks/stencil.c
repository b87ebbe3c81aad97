void diffuse(int n, const double *in, double *out) {
#pragma acc parallel loop collapse(3)
  for (int z = 1; z < n - 1; z++) {
    for (int y = 1; y < n - 1; y++) {
      for (int x = 1; x < n - 1; x++) {
        const int at = (z * n + y) * n + x;
        out[at] = 0.4 * in[at] + 0.1 * (in[at - 1] + in[at + 1] + in[at - n] + in[at + n] +
                                        in[at - n * n] + in[at + n * n]);
      }
    }
  }
}
