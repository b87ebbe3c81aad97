#include "Harness.h"

extern "C" void assign(int Count, int Clusters, const float *Points, const float *Centres,
                       int *Owners, int *Sizes);

constexpr unsigned Count = 1 << 21, Clusters = 64, Features = 16, Quads = Features / 4,
                   Threads = 256, Blocks = 2048;

static __host__ __device__ int nearest(const float4 *Point, const float4 *Centres) {
  float Least = 1e30F;
  int Owner = 0;
  for (unsigned Centre = 0; Centre < Clusters; ++Centre) {
    float Distance = 0;
    for (unsigned Quad = 0; Quad < Quads; ++Quad) {
      const float4 Own = Point[Quad];
      const float4 Other = Centres[Centre * Quads + Quad];
      for (const float Step : {Own.x - Other.x, Own.y - Other.y, Own.z - Other.z, Own.w - Other.w})
        Distance += Step * Step;
    }
    Owner = Distance < Least ? static_cast<int>(Centre) : Owner;
    Least = fminf(Distance, Least);
  }
  return Owner;
}

static __global__ void assignPoints(const float4 *__restrict__ Points,
                                    const float4 *__restrict__ Centres, int *__restrict__ Owners,
                                    int *Sizes) {
  static_assert(Clusters * Quads == Threads, "each thread brings one part of the centres");
  __shared__ float4 Near[Clusters * Quads];
  __shared__ int Counts[Clusters];
  Near[threadIdx.x] = Centres[threadIdx.x];
  if (threadIdx.x < Clusters)
    Counts[threadIdx.x] = 0;
  __syncthreads();
  for (unsigned Index = blockIdx.x * Threads + threadIdx.x; Index < Count;
       Index += Blocks * Threads) {
    float4 Point[Quads];
    for (unsigned Quad = 0; Quad < Quads; ++Quad)
      Point[Quad] = Points[Index * Quads + Quad];
    const int Owner = Owners[Index] = nearest(Point, Near);
    atomicAdd(&Counts[Owner], 1);
  }
  __syncthreads();
  if (threadIdx.x < Clusters)
    atomicAdd(&Sizes[threadIdx.x], Counts[threadIdx.x]);
}

/// Multiples of 1/64 give exact distances, and so the same owners everywhere.
static std::vector<float> coordinates(std::size_t Points) {
  std::vector<float> Values(Points * Features);
  std::generate(Values.begin(), Values.end(),
                [] { return static_cast<float>(bench::draw() % 256) / 64; });
  return Values;
}

static const float4 *quads(const float *Values) { return reinterpret_cast<const float4 *>(Values); }

int main() {
  const bench::Array<float> Points(coordinates(Count));
  const bench::Array<float> Centres(coordinates(Clusters));
  bench::Array<int> Owners(Count);
  bench::Array<int> Sizes{std::vector<int>(Clusters)};
  for (std::size_t Index = 0; Index < Count; ++Index)
    ++Sizes.Host[Owners.Host[Index] =
                     nearest(quads(&Points.Host[Index * Features]), quads(Centres.Host.data()))];
  const bench::Step Ours = [&] {
    assign(Count, Clusters, Points.argument(), Centres.argument(), Owners.argument(),
           Sizes.argument());
  };
  const bench::Step Reference = [&] {
    bench::check(cudaMemsetAsync(Sizes.Device, 0, Sizes.bytes()));
    assignPoints<<<Blocks, Threads>>>(quads(Points.Device), quads(Centres.Device), Owners.Device,
                                      Sizes.Device);
    bench::finish();
  };
  bench::verify(
      "kmeans", Ours, Reference, [&] { Owners.poison(); },
      [&] { return Owners.download() == Owners.Host && Sizes.download() == Sizes.Host; });
  bench::compare("K-means, 2^21 points and 64 centres", Ours, Reference);
}
