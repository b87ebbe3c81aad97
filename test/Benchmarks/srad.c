// One step of speckle-reducing anisotropic diffusion.
void despeckle(int n, float speckle, const float *image, float *flow, float *next) {
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++) {
      const float here = image[y * n + x];
      const float north = image[(y > 0 ? y - 1 : y) * n + x] - here;
      const float south = image[(y < n - 1 ? y + 1 : y) * n + x] - here;
      const float west = image[y * n + (x > 0 ? x - 1 : x)] - here;
      const float east = image[y * n + (x < n - 1 ? x + 1 : x)] - here;
      const float slope =
          (north * north + south * south + west * west + east * east) / (here * here);
      const float bend = (north + south + west + east) / here;
      const float scale = 1 + 0.25f * bend;
      const float edge = (0.5f * slope - 0.0625f * bend * bend) / (scale * scale);
      const float open = 1 / (1 + (edge - speckle) / (speckle * (1 + speckle)));
      flow[y * n + x] = open < 0 ? 0 : open > 1 ? 1 : open;
    }
  }
#pragma acc parallel loop collapse(2)
  for (int y = 0; y < n; y++) {
    for (int x = 0; x < n; x++) {
      const int north = (y > 0 ? y - 1 : y) * n + x, south = (y < n - 1 ? y + 1 : y) * n + x;
      const int west = y * n + (x > 0 ? x - 1 : x), east = y * n + (x < n - 1 ? x + 1 : x);
      const float here = image[y * n + x];
      next[y * n + x] =
          here + 0.125f * (flow[y * n + x] * (image[north] - here + (image[west] - here)) +
                           flow[south] * (image[south] - here) + flow[east] * (image[east] - here));
    }
  }
}
