#include "Harness.h"

extern "C" void transpose(int Size, const float *A, float *B);

constexpr unsigned Size = 4096, Side = 64, Rows = 4;

static __global__ void turn(const float *__restrict__ A, float *__restrict__ B) {
  __shared__ float Tile[Side][Side + 1];
#pragma unroll
  for (unsigned Row = 0; Row < Side; Row += Rows)
    Tile[Row + threadIdx.y][threadIdx.x] =
        A[(blockIdx.x * Side + Row + threadIdx.y) * Size + blockIdx.y * Side + threadIdx.x];
  __syncthreads();
#pragma unroll
  for (unsigned Row = 0; Row < Side; Row += Rows)
    B[(blockIdx.y * Side + Row + threadIdx.y) * Size + blockIdx.x * Side + threadIdx.x] =
        Tile[threadIdx.x][Row + threadIdx.y];
}

int main() {
  const bench::Array<float> A(std::size_t{Size} * Size);
  bench::Array<float> B(A.Host.size());
  for (unsigned Cell = 0; Cell < Size * Size; ++Cell)
    B.Host[Cell] = A.Host[Cell % Size * Size + Cell / Size];
  const bench::Step Ours = [&] { transpose(Size, A.argument(), B.argument()); };
  const bench::Step Reference = [&] {
    turn<<<dim3(Size / Side, Size / Side), dim3(Side, Rows)>>>(A.Device, B.Device);
    bench::finish();
  };
  bench::verify(
      "transpose", Ours, Reference, [&] { B.poison(); }, [&] { return B.download() == B.Host; });
  bench::compare("Transpose, 4096^2 floats", Ours, Reference, bench::copyTime(2.0 * A.bytes()));
}
