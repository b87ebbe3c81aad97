#define FEATURES 16

// Gives each point to the nearest centre, and counts the points of each.
void assign(int n, int clusters, const float *points, const float *centres, int *owners,
            int *sizes) {
#pragma acc parallel loop
  for (int c = 0; c < clusters; c++)
    sizes[c] = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    float least = 1e30f;
    int owner = 0;
    for (int c = 0; c < clusters; c++) {
      float distance = 0;
      for (int f = 0; f < FEATURES; f++) {
        const float step = points[i * FEATURES + f] - centres[c * FEATURES + f];
        distance += step * step;
      }
      if (distance < least) {
        least = distance;
        owner = c;
      }
    }
    owners[i] = owner;
#pragma acc atomic
    sizes[owner]++;
  }
}
