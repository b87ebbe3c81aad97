// LU decomposition in place, without pivoting. The size is a multiple of TILE.
#define TILE 16

void ludStandard(int n, float *m) {
  for (int k = 0; k < n - 1; k++) {
#pragma acc parallel loop present(m[0 : n * n])
    for (int i = k + 1; i < n; i++)
      m[i * n + k] /= m[k * n + k];
#pragma acc parallel loop collapse(2) present(m[0 : n * n])
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++)
        m[i * n + j] -= m[i * n + k] * m[k * n + j];
  }
}

void ludExtended(int n, float *m) {
#pragma acc data present(m[0 : n * n])
  for (int top = 0; top < n; top += TILE) {
    const int tiles = (n - top) / TILE - 1;

    // The tile on the diagonal.
#pragma acc kernels loop gang(1)
    for (int only = 0; only < 1; only++) {
      float corner[TILE][TILE];
#pragma acc loop worker(TILE)
      for (int y = 0; y < TILE; y++) {
#pragma acc loop worker(TILE)
        for (int x = 0; x < TILE; x++) {
          corner[y][x] = m[(top + y) * n + top + x];
          for (int k = 0; k < TILE - 1; k++) {
#pragma acc barrier
            if (x == k && y > k)
              corner[y][k] /= corner[k][k];
#pragma acc barrier
            if (x > k && y > k)
              corner[y][x] -= corner[y][k] * corner[k][x];
          }
          m[(top + y) * n + top + x] = corner[y][x];
        }
      }
    }
    if (tiles == 0)
      break;

    // The tiles to its right, and those below it.
#pragma acc kernels loop gang(tiles)
    for (int tile = 0; tile < tiles; tile++) {
      float corner[TILE][TILE], right[TILE][TILE], below[TILE][TILE + 1];
#pragma acc loop worker(TILE)
      for (int y = 0; y < TILE; y++) {
#pragma acc loop worker(TILE)
        for (int x = 0; x < TILE; x++) {
          const int far = top + (tile + 1) * TILE;
          corner[y][x] = m[(top + y) * n + top + x];
          right[y][x] = m[(top + y) * n + far + x];
          below[y][x] = m[(far + y) * n + top + x];
#pragma acc barrier
          if (y == 0)
            for (int i = 1; i < TILE; i++)
              for (int k = 0; k < i; k++)
                right[i][x] -= corner[i][k] * right[k][x];
          if (y == 2)
            for (int j = 0; j < TILE; j++) {
              for (int k = 0; k < j; k++)
                below[x][j] -= below[x][k] * corner[k][j];
              below[x][j] /= corner[j][j];
            }
#pragma acc barrier
          m[(top + y) * n + far + x] = right[y][x];
          m[(far + y) * n + top + x] = below[y][x];
        }
      }
    }

    // The rest.
#pragma acc kernels loop gang(tiles)
    for (int tileY = 0; tileY < tiles; tileY++) {
#pragma acc loop gang(tiles)
      for (int tileX = 0; tileX < tiles; tileX++) {
        float right[TILE][TILE], below[TILE][TILE];
#pragma acc loop worker(TILE)
        for (int y = 0; y < TILE; y++) {
#pragma acc loop worker(TILE)
          for (int x = 0; x < TILE; x++) {
            const int row = top + (tileY + 1) * TILE + y;
            const int column = top + (tileX + 1) * TILE + x;
            right[y][x] = m[(top + y) * n + column];
            below[y][x] = m[row * n + top + x];
#pragma acc barrier
            float sum = 0;
            for (int k = 0; k < TILE; k++)
              sum += below[y][k] * right[k][x];
            m[row * n + column] -= sum;
          }
        }
      }
    }
  }
}
