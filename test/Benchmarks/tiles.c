void sgemm(int n, const float *a, const float *b, float *c) {
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++) {
      float sum = 0;
      for (int k = 0; k < n; k++)
        sum += a[i * n + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
  }
}

#define TILE 16

// n is a multiple of TILE.
void sgemmTiled(int n, const float *a, const float *b, float *c) {
#pragma acc kernels loop gang(n / TILE) present(a, b, c)
  for (int tileY = 0; tileY < n / TILE; tileY++) {
#pragma acc loop gang(n / TILE)
    for (int tileX = 0; tileX < n / TILE; tileX++) {
      float left[TILE][TILE], right[TILE][TILE];
#pragma acc loop worker(TILE)
      for (int y = 0; y < TILE; y++) {
#pragma acc loop worker(TILE)
        for (int x = 0; x < TILE; x++) {
          const int row = tileY * TILE + y;
          const int column = tileX * TILE + x;
          float sum = 0;
          for (int start = 0; start < n; start += TILE) {
            left[y][x] = a[row * n + start + x];
            right[y][x] = b[(start + y) * n + column];
#pragma acc barrier
            for (int k = 0; k < TILE; k++)
              sum += left[y][k] * right[k][x];
#pragma acc barrier
          }
          c[row * n + column] = sum;
        }
      }
    }
  }
}
