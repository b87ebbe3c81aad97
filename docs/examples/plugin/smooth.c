// Smooths a signal with five weights. Build it with the plug-in in this folder.
#include <stdio.h>

int main(void) {
  enum { N = 1000 };
  const double weights[5] = {1, 4, 6, 4, 1};
  double in[N + 4], out[N];
  for (int i = 0; i < N + 4; i++)
    in[i] = i;

#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    double sum = 0;
#pragma openarc flatten
    for (int k = 0; k < 5; k++)
      sum += weights[k] * in[i + k];
    out[i] = sum / 16;
  }
  printf("%g %g\n", out[0], out[N - 1]);
}
