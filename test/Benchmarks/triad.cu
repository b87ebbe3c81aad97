#include "Harness.h"

extern "C" void triad(long Count, double *A, const double *B, const double *C, double Scale);

static __global__ void triadKernel(double2 *__restrict__ A, const double2 *__restrict__ B,
                                   const double2 *__restrict__ C, double Scale) {
  const unsigned Index = blockIdx.x * blockDim.x + threadIdx.x;
  const double2 Left = B[Index];
  const double2 Right = C[Index];
  A[Index] = {Left.x + Scale * Right.x, Left.y + Scale * Right.y};
}

int main() {
  constexpr long Count = 1L << 27;
  constexpr double Scale = 0.4;
  bench::Array<double> A(Count);
  bench::Array<double> B(Count);
  bench::Array<double> C(Count);
  for (long Index = 0; Index < Count; ++Index)
    A.Host[Index] = B.Host[Index] + Scale * C.Host[Index];

  const bench::Step Ours = [&] { triad(Count, A.argument(), B.argument(), C.argument(), Scale); };
  const bench::Step Reference = [&] {
    const auto Pairs = [](double *Values) { return reinterpret_cast<double2 *>(Values); };
    triadKernel<<<Count / 512, 256>>>(Pairs(A.Device), Pairs(B.Device), Pairs(C.Device), Scale);
    bench::finish();
  };
  for (const bench::Step &Run : {Ours, Reference}) {
    A.poison();
    Run();
    bench::require(bench::areClose(A.download(), A.Host, 1e-14), "triad");
  }
  bench::compare("Triad, 2^27 doubles", Ours, Reference, bench::copyTime(24.0 * Count));
}
