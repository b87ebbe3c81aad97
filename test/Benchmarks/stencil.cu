#include "Harness.h"

extern "C" void diffuse(int Size, const double *In, double *Out);

constexpr int Size = 384, Plane = Size * Size, Planes = 8;

/// A thread climbs through the planes, and keeps its own column in registers.
static __global__ void climb(const double *__restrict__ In, double *__restrict__ Out) {
  const int X = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int Y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  const int Bottom = 1 + static_cast<int>(blockIdx.z) * Planes;
  if (X < 1 || Y < 1 || X >= Size - 1 || Y >= Size - 1)
    return;
  int At = Bottom * Plane + Y * Size + X;
  double Below = In[At - Plane];
  double Here = In[At];
#pragma unroll
  for (int Step = 0; Step < Planes; ++Step, At += Plane) {
    if (Bottom + Step >= Size - 1)
      return;
    const double Above = In[At + Plane];
    Out[At] = 0.4 * Here +
              0.1 * (In[At - 1] + In[At + 1] + In[At - Size] + In[At + Size] + Below + Above);
    Below = Here;
    Here = Above;
  }
}

int main() {
  const bench::Array<double> In(std::size_t{Plane} * Size);
  bench::Array<double> Out(In.Host.size());
  std::vector<double> Expected = Out.Host;
  const double *Old = In.Host.data();
  for (int Z = 1; Z < Size - 1; ++Z)
    for (int Y = 1; Y < Size - 1; ++Y)
      for (int At = Z * Plane + Y * Size + 1; At % Size < Size - 1; ++At)
        Expected[At] = 0.4 * Old[At] + 0.1 * (Old[At - 1] + Old[At + 1] + Old[At - Size] +
                                              Old[At + Size] + Old[At - Plane] + Old[At + Plane]);
  const bench::Step Ours = [&] { diffuse(Size, In.argument(), Out.argument()); };
  const bench::Step Reference = [&] {
    climb<<<dim3(Size / 64, Size / 4, Size / Planes), dim3(64, 4)>>>(In.Device, Out.Device);
    bench::finish();
  };
  bench::verify(
      "stencil", Ours, Reference, [&] { Out.upload(); },
      [&] { return bench::areClose(Out.download(), Expected, 1e-14); });
  bench::compare("3-D stencil, 384^3 doubles", Ours, Reference,
                 bench::copyTime(2.0 * static_cast<double>(In.bytes())));
}
