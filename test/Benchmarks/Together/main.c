// The OpenACC versions of the benchmarks in one program, with no reference and no check of its own.
// It is the input for acc2cuda-tune at full size, and with -DSMALL for ACC2CUDA_CHECK.
#ifdef SMALL
#define SIZE 40
#define SIZED(full, small) (small)
#else
#define SIZED(full, small) (full)
#endif

#include "../bfs.c"
#include "../cg.c"
#include "../dot.c"
#include "../histogram.c"
#include "../hotspot.c"
#include "../jacobi.c"
#include "../kmeans.c"
#include "../matvec.c"
#include "../nbody.c"
#include "../sgemm.c"
#include "../srad.c"
#include "../stencil.c"
#include "../transpose.c"
#include "../triad.c"

#ifdef SMALL
#include "../lud.c"
#undef TILE
#include "../nw.c"
#undef TILE
#define sgemm sgemmAgain
#include "../tiles.c"
#undef sgemm
#include "../overlap.c"
#include "../tiny.c"
#include "../transfer.c"
#include "../unified.c"
#endif

#include <stdlib.h>

#define OFTEN for (int round = 0; round < SIZED(8, 2); round++)

static unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 2246822519u + 1;
  x = (x ^ x >> 13) * 3266489917u;
  return x ^ x >> 16;
}

// These fill device memory alone, so that a run is short.
static float *floats(int n) {
  static unsigned seeds;
  const unsigned seed = ++seeds << 27;
  float *a = malloc(n * sizeof *a);
#pragma acc enter data create(a[0 : n])
#pragma acc parallel loop num_gangs(1024) vector_length(256)
  for (int i = 0; i < n; i++)
    a[i] = 0.5f + (float)(scramble(seed + i) >> 8) / (1 << 24);
  return a;
}

static double *doubles(int n) {
  double *a = malloc(n * sizeof *a);
#pragma acc enter data create(a[0 : n])
#pragma acc parallel loop num_gangs(1024) vector_length(256)
  for (int i = 0; i < n; i++)
    a[i] = 0.5 + scramble(i) / 4294967296.0;
  return a;
}

/// Multiples of `step`, or with a `limit` random numbers below that.
static int *integers(int n, int step, int limit) {
  int *a = malloc(n * sizeof *a);
#pragma acc enter data create(a[0 : n])
#pragma acc parallel loop num_gangs(1024) vector_length(256)
  for (int i = 0; i < n; i++)
    a[i] = limit == 0 ? i * step : (int)(scramble(i) % limit);
  return a;
}

static void dense(void) {
  const int side = SIZED(8192, 48), half = side / 2, cube = SIZED(384, 12);
  const int bodies = SIZED(1 << 17, 600), points = SIZED(1 << 21, 100);
  float *a = floats(side * side), *b = floats(side * side), *c = floats(side * side),
        *v = floats(3 * bodies);
  double *x = doubles(cube * cube * cube), *y = doubles(cube * cube * cube), sum = 0;
  int *owners = integers(points, 0, 0), *bins = integers(256, 0, 0);
  OFTEN triad(cube * cube * cube, y, x, x, 0.4);
  OFTEN sum += dot(cube * cube * cube, x, y);
  OFTEN diffuse(cube, x, y);
  OFTEN sum += jacobiStep(SIZE, SIZE, (double (*)[SIZE])x, (double (*)[SIZE])y);
  OFTEN sum += jacobiStepInParallel(SIZE, SIZE, (double (*)[SIZE])x, (double (*)[SIZE])y);
  sum += jacobi(8, SIZE, SIZE, (double (*)[SIZE])x, (double (*)[SIZE])y);
  OFTEN sgemm(half, a, b, c);
  OFTEN transpose(half, a, c);
  OFTEN matvec(half, 2 * side, a, b, v);
  OFTEN accelerate(bodies, a, a + bodies, a + 2 * bodies, b, v);
  OFTEN assign(points, 64, a, b, owners, bins);
  OFTEN warm(side, a, b, c);
  warmOften(8, side, a, b, c);
  OFTEN despeckle(side, 0.08f, a, b, c);
  OFTEN walk(SIZED(1 << 28, 1000), bins);
  if (!(sum > 0))
    exit(1);
}

static void sparse(void) {
  const int nodes = SIZED(1 << 22, 300), rows = SIZED(144 * 144 * 144, 100), band = 27;
  int *firstEdges = integers(nodes + 1, 8, 0), *edges = integers(8 * nodes, 0, nodes);
  int *levels = integers(nodes, 0, 0);
  OFTEN search(nodes, firstEdges, edges, levels);

  int *starts = integers(rows + 1, band, 0), *columns = integers(band * rows, 0, 0);
  double *values = doubles(band * rows);
#pragma acc parallel loop num_gangs(1024) vector_length(256)
  for (int k = 0; k < band * rows; k++) {
    columns[k] = (k / band + k % band - band / 2 + rows) % rows;
    values[k] = k % band == band / 2 ? band : -1;
  }
  double *b = doubles(rows), *x = doubles(rows), *r = doubles(rows), *p = doubles(rows),
         *q = doubles(rows);
  OFTEN solve(5, rows, starts, columns, values, b, x, r, p, q);
}

#ifdef SMALL
static void others(void) {
  enum { n = 64 };
  float *a = floats(n * n), *b = floats(n * n), *c = floats(n * n);
  int *match = integers((n + 1) * (n + 1), 0, 9), *score = integers((n + 1) * (n + 1), 0, 3);
  dgemm(n, doubles(n * n), doubles(n * n), doubles(n * n));
  sgemmTiled(n, a, b, c);
  scaleAndAdd(n, c, a, 0.75f);
  scaleAndAddOften(3, n, c, a, 0.75f);
  alignStandard(n, 3, match, score);
  alignExtended(n, 3, match, score);
#pragma acc parallel loop present(a, b)
  for (int i = 0; i < n; i++)
    a[i * n + i] = b[i * n + i] = 2 * n;
  ludStandard(n, a);
  ludExtended(n, b);

  static float in[1 << 15], out[1 << 15];
  moveIn(1 << 15, in);
  moveIn(1 << 15, out);
  OFTEN iterate(8, 1 << 12, 2, in, out, 1);
  moveOut(1 << 15, out);
  forget(1 << 15, in);

  static double grid[SIZE][SIZE] = {{0}, {1}}, next[SIZE][SIZE];
  relax(3, grid, next);
  relaxInDataRegion(3, grid, next);
}
#endif

int main(void) {
  dense();
  sparse();
#ifdef SMALL
  others();
#endif
}
