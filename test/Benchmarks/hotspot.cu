#include "Strips.h"

using strips::Cross;
using strips::Size;

extern "C" void warm(int Size, const float *Power, const float *Old, float *Next);
extern "C" void warmOften(int Steps, int Size, const float *Power, float *Old, float *Next);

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
  bench::Array<float> Old(Power.Host.size());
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

  constexpr int Steps = 100;
  const bench::Step OurLoop = [&] {
    warmOften(Steps, Size, Power.argument(), Old.argument(), Next.argument());
  };
  const bench::Step ReferenceLoop = [&] {
    bench::repeated(Steps / 2, [&] {
      step<<<strips::blocks(), strips::Threads>>>(Power.Device, Old.Device, Next.Device);
      step<<<strips::blocks(), strips::Threads>>>(Power.Device, Next.Device, Old.Device);
    })();
    bench::finish();
  };
  ReferenceLoop();
  const std::vector<float> Last = Old.download(), BeforeLast = Next.download();
  bench::verify(
      "hotspot's loop", OurLoop, ReferenceLoop, [&] { Old.upload(), Next.poison(); },
      [&] {
        return bench::areClose(Old.download(), Last, 1e-5) &&
               bench::areClose(Next.download(), BeforeLast, 1e-5);
      });
  const double Floor = bench::copyTime(12.0 * Size * Size);
  bench::compare("Hotspot, 100 steps of 8192^2 floats", OurLoop, ReferenceLoop, Steps * Floor);
  bench::compare("One step of hotspot", Ours, Reference, Floor);
}
