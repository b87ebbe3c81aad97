#include "Harness.h"

extern "C" void accelerate(int Count, const float *X, const float *Y, const float *Z,
                           const float *Mass, float *Pull);

constexpr unsigned Count = 1 << 17, Threads = 128;

/// It has the same exact division and square root as the C.
static __host__ __device__ void attract(float4 Other, float3 Own, float3 &Sum) {
  const float3 Way{Other.x - Own.x, Other.y - Own.y, Other.z - Own.z};
  const float Square = Way.x * Way.x + Way.y * Way.y + Way.z * Way.z + 0.01F;
  const float Weight = Other.w / (Square * sqrtf(Square));
  Sum = {Sum.x + Way.x * Weight, Sum.y + Way.y * Weight, Sum.z + Way.z * Weight};
}

static __global__ void inTiles(const float *X, const float *Y, const float *Z, const float *Mass,
                               float *Pull) {
  __shared__ float4 Tile[Threads];
  const unsigned Body = blockIdx.x * Threads + threadIdx.x;
  const float3 Own{X[Body], Y[Body], Z[Body]};
  float3 Sum{};
  for (unsigned Other = threadIdx.x; Other < Count; Other += Threads) {
    Tile[threadIdx.x] = {X[Other], Y[Other], Z[Other], Mass[Other]};
    __syncthreads();
#pragma unroll 16
    for (const float4 Item : Tile)
      attract(Item, Own, Sum);
    __syncthreads();
  }
  Pull[Body] = Sum.x;
  Pull[Count + Body] = Sum.y;
  Pull[2 * Count + Body] = Sum.z;
}

int main() {
  const bench::Array<float> X(Count);
  const bench::Array<float> Y(Count);
  const bench::Array<float> Z(Count);
  const bench::Array<float> Mass(Count);
  bench::Array<float> Pull(std::size_t{3} * Count);
  const bench::Step Ours = [&] {
    accelerate(Count, X.argument(), Y.argument(), Z.argument(), Mass.argument(), Pull.argument());
  };
  const bench::Step Reference = [&] {
    inTiles<<<Count / Threads, Threads>>>(X.Device, Y.Device, Z.Device, Mass.Device, Pull.Device);
    bench::finish();
  };
  // A serial run of all bodies would take minutes.
  const auto SampleIsRight = [&] {
    const std::vector<float> Found = Pull.download();
    bool IsRight =
        std::all_of(Found.begin(), Found.end(), [](float Value) { return std::isfinite(Value); });
    for (unsigned Body = 0; Body < Count; Body += 257) {
      float3 Sum{};
      for (unsigned Other = 0; Other < Count; ++Other)
        attract({X.Host[Other], Y.Host[Other], Z.Host[Other], Mass.Host[Other]},
                {X.Host[Body], Y.Host[Body], Z.Host[Body]}, Sum);
      IsRight &=
          std::hypot(Found[Body] - Sum.x, Found[Count + Body] - Sum.y,
                     Found[2 * Count + Body] - Sum.z) < 1e-4F * std::hypot(Sum.x, Sum.y, Sum.z);
    }
    return IsRight;
  };
  bench::verify("nbody", Ours, Reference, [&] { Pull.poison(); }, SampleIsRight);
  bench::compare("N-body, 2^17 bodies", Ours, Reference);
}
