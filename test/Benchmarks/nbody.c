#include <math.h>

void accelerate(int n, const float *x, const float *y, const float *z, const float *mass,
                float *pull) {
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
      const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
      const float square = dx * dx + dy * dy + dz * dz + 0.01f;
      const float weight = mass[j] / (square * sqrtf(square));
      ax += dx * weight;
      ay += dy * weight;
      az += dz * weight;
    }
    pull[i] = ax;
    pull[n + i] = ay;
    pull[2 * n + i] = az;
  }
}
