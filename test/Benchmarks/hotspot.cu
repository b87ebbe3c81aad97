#include "Strips.h"

using strips::Cross;
using strips::Size;

extern "C" void warm(int Size, const float *Power, const float *Old, float *Next);

static __host__ __device__ float warmed(Cross Old, float Power) {
  return Old.Here + 0.1F * (Power + 0.5F * (Old.North + Old.South - 2 * Old.Here) +
                            0.25F * (Old.West + Old.East - 2 * Old.Here) + 0.125F * (1 - Old.Here));
}

static __global__ void step(const float *Power, const float *Old, float *Next) {
  strips::apply(
      Next, [](Cross Heat, Cross Source) { return warmed(Heat, Source.Here); }, strips::Walker(Old),
      strips::Walker(Power));
}

int main() {
  const bench::Array<float> Power(std::size_t{Size} * Size);
  const bench::Array<float> Old(Power.Host.size());
  bench::Array<float> Next(Power.Host.size());
  for (int At = 0; At < Size * Size; ++At)
    Next.Host[At] = warmed(strips::crossAt(Old.Host, At), Power.Host[At]);
  const bench::Step Ours = [&] { warm(Size, Power.argument(), Old.argument(), Next.argument()); };
  const bench::Step Reference = [&] {
    step<<<strips::blocks(), strips::Threads>>>(Power.Device, Old.Device, Next.Device);
    bench::finish();
  };
  bench::verify(
      "hotspot", Ours, Reference, [&] { Next.poison(); },
      [&] { return bench::areClose(Next.download(), Next.Host, 1e-6); });
  bench::compare("Hotspot, 8192^2 floats", Ours, Reference, bench::copyTime(12.0 * Size * Size));
}
