#include "Harness.h"

extern "C" void sgemm(int Size, const float *A, const float *B, float *C);
extern "C" void sgemmTiled(int Size, const float *A, const float *B, float *C);

constexpr int Tile = 16;

static __global__ void tiled(int Size, const float *__restrict__ A, const float *__restrict__ B,
                             float *__restrict__ C) {
  __shared__ float Left[Tile][Tile];
  __shared__ float Right[Tile][Tile];
  const int X = threadIdx.x;
  const int Y = threadIdx.y;
  const int Row = blockIdx.y * Tile + Y;
  const int Column = blockIdx.x * Tile + X;
  float Sum = 0;
  for (int Start = 0; Start < Size; Start += Tile) {
    Left[Y][X] = A[Row * Size + Start + X];
    Right[Y][X] = B[(Start + Y) * Size + Column];
    __syncthreads();
    for (int K = 0; K < Tile; ++K)
      Sum += Left[Y][K] * Right[K][X];
    __syncthreads();
  }
  C[Row * Size + Column] = Sum;
}

constexpr int Size = 4096;

/// Multiplies by a vector, so that a serial check of all of C = A B takes little time.
static std::vector<double> times(const std::vector<float> &Matrix,
                                 const std::vector<double> &Vector) {
  std::vector<double> Result(Size);
  for (int Row = 0; Row < Size; ++Row)
    for (int Column = 0; Column < Size; ++Column)
      Result[Row] += Matrix[Row * Size + Column] * Vector[Column];
  return Result;
}

int main() {
  const bench::Array<float> A(std::size_t{Size} * Size);
  const bench::Array<float> B(std::size_t{Size} * Size);
  bench::Array<float> C(std::size_t{Size} * Size);
  const std::vector<double> Probe(C.Host.begin(), C.Host.begin() + Size);
  const std::vector<double> Expected = times(A.Host, times(B.Host, Probe));

  const bench::Step Ours = [&] { sgemm(Size, A.Host.data(), B.Host.data(), C.Host.data()); };
  const bench::Step OursTiled = [&] {
    sgemmTiled(Size, A.Host.data(), B.Host.data(), C.Host.data());
  };
  const bench::Step ReferenceTiled = [&] {
    tiled<<<dim3(Size / Tile, Size / Tile), dim3(Tile, Tile)>>>(Size, A.Device, B.Device, C.Device);
    bench::finish();
  };
  for (const bench::Step &Run : {Ours, OursTiled, ReferenceTiled}) {
    C.poison();
    Run();
    bench::require(bench::areClose(times(C.download(), Probe), Expected, 2e-6), "sgemm");
  }
  bench::compareThree("sgemm 4096 in tiles", {ReferenceTiled, Ours, OursTiled});
}
