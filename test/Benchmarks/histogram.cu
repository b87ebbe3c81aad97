#include "Harness.h"

extern "C" void walk(int Samples, int *Bins);

constexpr unsigned Samples = 1 << 28, BinCount = 256, Blocks = 2048;

static __host__ __device__ unsigned endOf(unsigned Sample) {
  unsigned State = Sample * 2654435761U;
  unsigned Sum = 0;
  for (int Step = 0; Step < 4; ++Step) {
    State = (State ^ State >> 15) * 2246822519U + 1;
    Sum += State >> 26;
  }
  return Sum;
}

static __global__ void count(int *Bins) {
  __shared__ int Own[BinCount];
  Own[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 4
  for (unsigned Sample = blockIdx.x * BinCount + threadIdx.x; Sample < Samples;
       Sample += Blocks * BinCount)
    atomicAdd(&Own[endOf(Sample)], 1);
  __syncthreads();
  atomicAdd(&Bins[threadIdx.x], Own[threadIdx.x]);
}

int main() {
  bench::Array<int> Bins{std::vector<int>(BinCount)};
  for (unsigned Sample = 0; Sample < Samples; ++Sample)
    ++Bins.Host[endOf(Sample)];
  const bench::Step Ours = [&] { walk(Samples, Bins.argument()); };
  const bench::Step Reference = [&] {
    bench::check(cudaMemsetAsync(Bins.Device, 0, Bins.bytes()));
    count<<<Blocks, BinCount>>>(Bins.Device);
    bench::finish();
  };
  bench::verify(
      "histogram", Ours, Reference, [&] { Bins.poison(); },
      [&] { return Bins.download() == Bins.Host; });
  bench::compare("Monte Carlo histogram, 2^28 samples", Ours, Reference);
}
