// Needleman-Wunsch alignment. `score` and `match` have n + 1 rows and columns, of which the first
// of `score` are given. n is a multiple of TILE.
#define TILE 32

static int best(int diagonal, int left, int above) {
  const int sideways = left > above ? left : above;
  return diagonal > sideways ? diagonal : sideways;
}

void alignStandard(int n, int penalty, const int *match, int *score) {
  const int pitch = n + 1;
  for (int sum = 2; sum <= 2 * n; sum++) {
    const int first = sum > n ? sum - n : 1;
    const int last = sum > n ? n : sum - 1;
#pragma acc parallel loop present(match, score)
    for (int row = first; row <= last; row++) {
      const int at = row * pitch + sum - row;
      score[at] = best(score[at - pitch - 1] + match[at], score[at - 1] - penalty,
                       score[at - pitch] - penalty);
    }
  }
}

void alignExtended(int n, int penalty, const int *match, int *score) {
  const int pitch = n + 1;
  const int tiles = n / TILE;
  for (int wave = 0; wave < 2 * tiles - 1; wave++) {
    const int first = wave < tiles ? 0 : wave - tiles + 1;
    const int count = wave < tiles ? wave + 1 : 2 * tiles - 1 - wave;
#pragma acc kernels loop gang(count) present(match, score)
    for (int tile = 0; tile < count; tile++) {
      int cells[TILE + 1][TILE + 2], matches[TILE][TILE];
#pragma acc loop worker(TILE)
      for (int x = 0; x < TILE; x++) {
        const int corner = (first + tile) * TILE * pitch + (wave - first - tile) * TILE;
        for (int y = 0; y < TILE; y++)
          matches[y][x] = match[corner + (y + 1) * pitch + x + 1];
        if (x == 0)
          cells[0][0] = score[corner];
        cells[0][x + 1] = score[corner + x + 1];
        cells[x + 1][0] = score[corner + (x + 1) * pitch];
#pragma acc barrier
        for (int step = 0; step < 2 * TILE - 1; step++) {
          const int y = step - x;
          if (y >= 0 && y < TILE)
            cells[y + 1][x + 1] = best(cells[y][x] + matches[y][x], cells[y + 1][x] - penalty,
                                       cells[y][x + 1] - penalty);
#pragma acc barrier
        }
        for (int y = 0; y < TILE; y++)
          score[corner + (y + 1) * pitch + x + 1] = cells[y + 1][x + 1];
      }
    }
  }
}
