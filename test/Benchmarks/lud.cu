#include "Harness.h"

extern "C" void ludStandard(int Size, float *Matrix);
extern "C" void ludExtended(int Size, float *Matrix);

constexpr int Tile = 16;

static __global__ void factorCorner(int Size, int Top, float *Matrix) {
  __shared__ float Corner[Tile][Tile];
  const int X = threadIdx.x;
  const int Y = threadIdx.y;
  Corner[Y][X] = Matrix[(Top + Y) * Size + Top + X];
  for (int K = 0; K < Tile - 1; ++K) {
    __syncthreads();
    if (X == K && Y > K)
      Corner[Y][K] /= Corner[K][K];
    __syncthreads();
    if (X > K && Y > K)
      Corner[Y][X] -= Corner[Y][K] * Corner[K][X];
  }
  Matrix[(Top + Y) * Size + Top + X] = Corner[Y][X];
}

static __global__ void solveEdges(int Size, int Top, float *Matrix) {
  __shared__ float Corner[Tile][Tile];
  __shared__ float Right[Tile][Tile];
  __shared__ float Below[Tile][Tile + 1];
  const int X = threadIdx.x;
  const int Y = threadIdx.y;
  const int Far = Top + (blockIdx.x + 1) * Tile;
  Corner[Y][X] = Matrix[(Top + Y) * Size + Top + X];
  Right[Y][X] = Matrix[(Top + Y) * Size + Far + X];
  Below[Y][X] = Matrix[(Far + Y) * Size + Top + X];
  __syncthreads();
  // Rows 0 and 2 of the block are in different warps, so the two solves overlap.
  if (Y == 0)
    for (int I = 1; I < Tile; ++I)
      for (int K = 0; K < I; ++K)
        Right[I][X] -= Corner[I][K] * Right[K][X];
  if (Y == 2)
    for (int J = 0; J < Tile; ++J) {
      for (int K = 0; K < J; ++K)
        Below[X][J] -= Below[X][K] * Corner[K][J];
      Below[X][J] /= Corner[J][J];
    }
  __syncthreads();
  Matrix[(Top + Y) * Size + Far + X] = Right[Y][X];
  Matrix[(Far + Y) * Size + Top + X] = Below[Y][X];
}

static __global__ void updateRest(int Size, int Top, float *Matrix) {
  __shared__ float Right[Tile][Tile];
  __shared__ float Below[Tile][Tile];
  const int X = threadIdx.x;
  const int Y = threadIdx.y;
  const int Row = Top + (blockIdx.y + 1) * Tile + Y;
  const int Column = Top + (blockIdx.x + 1) * Tile + X;
  Right[Y][X] = Matrix[(Top + Y) * Size + Column];
  Below[Y][X] = Matrix[Row * Size + Top + X];
  __syncthreads();
  float Sum = 0;
  for (int K = 0; K < Tile; ++K)
    Sum += Below[Y][K] * Right[K][X];
  Matrix[Row * Size + Column] -= Sum;
}

static void ludCuda(int Size, float *Matrix) {
  const dim3 Threads(Tile, Tile);
  for (int Top = 0; Top < Size; Top += Tile) {
    const int Tiles = (Size - Top) / Tile - 1;
    factorCorner<<<1, Threads>>>(Size, Top, Matrix);
    if (Tiles == 0)
      break;
    solveEdges<<<Tiles, Threads>>>(Size, Top, Matrix);
    updateRest<<<dim3(Tiles, Tiles), Threads>>>(Size, Top, Matrix);
  }
  bench::finish();
}

constexpr int Size = 4096;
enum class Part : unsigned char { All, Upper, BelowDiagonal };

/// Adds the product of a part of \p Matrix and \p Vector to \p Sum.
static std::vector<double> addProduct(const std::vector<float> &Matrix, Part Which,
                                      const std::vector<double> &Vector,
                                      std::vector<double> Sum = std::vector<double>(Size)) {
  for (int Row = 0; Row < Size; ++Row)
    for (int Column = Which == Part::Upper ? Row : 0;
         Column < (Which == Part::BelowDiagonal ? Row : Size); ++Column)
      Sum[Row] += Matrix[Row * Size + Column] * Vector[Column];
  return Sum;
}

int main() {
  bench::Array<float> Input(std::size_t{Size} * Size);
  bench::Array<float> Work(std::size_t{Size} * Size);
  // A heavy diagonal makes pivoting needless.
  for (int Row = 0; Row < Size; ++Row)
    Input.Host[Row * Size + Row] += Size;
  Input.upload();
  const std::vector<double> Probe(Work.Host.begin(), Work.Host.begin() + Size);
  const std::vector<double> Expected = addProduct(Input.Host, Part::All, Probe);

  const auto OnFreshCopy = [&](void (*Decompose)(int, float *), float *Matrix) -> bench::Step {
    return [&, Decompose, Matrix] {
      bench::check(
          cudaMemcpyAsync(Work.Device, Input.Device, Work.bytes(), cudaMemcpyDeviceToDevice));
      Decompose(Size, Matrix);
    };
  };
  const std::vector<bench::Step> Steps{OnFreshCopy(ludCuda, Work.Device),
                                       OnFreshCopy(ludStandard, Work.Host.data()),
                                       OnFreshCopy(ludExtended, Work.Host.data())};
  for (const bench::Step &Run : Steps) {
    Run();
    const std::vector<float> Factors = Work.download();
    const std::vector<double> Half = addProduct(Factors, Part::Upper, Probe);
    bench::require(
        bench::areClose(addProduct(Factors, Part::BelowDiagonal, Half, Half), Expected, 1e-4),
        "lud");
  }
  bench::compareThree("LUD 4096", Steps);
}
