// One step of the temperature of a chip, whose edges let no heat through.
void warm(int n, const float *power, const float *old, float *next) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++) {
      const float here = old[y * n + x];
      const float north = y > 0 ? old[(y - 1) * n + x] : here;
      const float south = y < n - 1 ? old[(y + 1) * n + x] : here;
      const float west = x > 0 ? old[y * n + x - 1] : here;
      const float east = x < n - 1 ? old[y * n + x + 1] : here;
      next[y * n + x] = here + 0.1f * (power[y * n + x] + 0.5f * (north + south - 2 * here) +
                                       0.25f * (west + east - 2 * here) + 0.125f * (1 - here));
    }
  }
}

// After an even number of steps, the result is in `old`.
void warmOften(int steps, int n, const float *power, float *old, float *next) {
  for (int step = 0; step < steps; step++) {
#pragma acc parallel loop collapse(2)
    for (int y = 0; y < n; y++) {
      for (int x = 0; x < n; x++) {
        const float here = old[y * n + x];
        const float north = y > 0 ? old[(y - 1) * n + x] : here;
        const float south = y < n - 1 ? old[(y + 1) * n + x] : here;
        const float west = x > 0 ? old[y * n + x - 1] : here;
        const float east = x < n - 1 ? old[y * n + x + 1] : here;
        next[y * n + x] = here + 0.1f * (power[y * n + x] + 0.5f * (north + south - 2 * here) +
                                         0.25f * (west + east - 2 * here) + 0.125f * (1 - here));
      }
    }
    float *const other = old;
    old = next;
    next = other;
  }
}
