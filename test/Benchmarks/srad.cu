#include "Strips.h"

using strips::Cross;
using strips::Size;

extern "C" void despeckle(int Size, float Speckle, const float *Image, float *Flow, float *Next);

static __host__ __device__ float flowOf(Cross Image, float Speckle) {
  const float Here = Image.Here;
  const Cross Step{0, Image.North - Here, Image.South - Here, Image.West - Here, Image.East - Here};
  const float Slope = (Step.North * Step.North + Step.South * Step.South + Step.West * Step.West +
                       Step.East * Step.East) /
                      (Here * Here);
  const float Bend = (Step.North + Step.South + Step.West + Step.East) / Here;
  const float Scale = 1 + 0.25F * Bend;
  const float Edge = (0.5F * Slope - 0.0625F * Bend * Bend) / (Scale * Scale);
  return fminf(fmaxf(1 / (1 + (Edge - Speckle) / (Speckle * (1 + Speckle))), 0), 1);
}

static __host__ __device__ float diffused(Cross Image, Cross Flow) {
  const float Here = Image.Here;
  return Here + 0.125F * (Flow.Here * (Image.North - Here + (Image.West - Here)) +
                          Flow.South * (Image.South - Here) + Flow.East * (Image.East - Here));
}

static __global__ void findFlow(float Speckle, const float *Image, float *Flow) {
  strips::apply(Flow, [=](Cross Near) { return flowOf(Near, Speckle); }, strips::Walker(Image));
}

static __global__ void diffuse(const float *Image, const float *Flow, float *Next) {
  strips::apply(
      Next, [](Cross Near, Cross Open) { return diffused(Near, Open); }, strips::Walker(Image),
      strips::Walker(Flow));
}

int main() {
  constexpr float Speckle = 0.08F;
  const bench::Array<float> Image(std::size_t{Size} * Size);
  bench::Array<float> Flow(Image.Host.size());
  bench::Array<float> Next(Image.Host.size());
  for (int At = 0; At < Size * Size; ++At)
    Flow.Host[At] = flowOf(strips::crossAt(Image.Host, At), Speckle);
  for (int At = 0; At < Size * Size; ++At)
    Next.Host[At] = diffused(strips::crossAt(Image.Host, At), strips::crossAt(Flow.Host, At));
  const bench::Step Ours = [&] {
    despeckle(Size, Speckle, Image.argument(), Flow.argument(), Next.argument());
  };
  const bench::Step Reference = [&] {
    findFlow<<<strips::blocks(), strips::Threads>>>(Speckle, Image.Device, Flow.Device);
    diffuse<<<strips::blocks(), strips::Threads>>>(Image.Device, Flow.Device, Next.Device);
    bench::finish();
  };
  bench::verify(
      "srad", Ours, Reference, [&] { Flow.poison(), Next.poison(); },
      [&] { return bench::areClose(Next.download(), Next.Host, 1e-5); });
  bench::compare("SRAD, 8192^2 floats", Ours, Reference, bench::copyTime(20.0 * Size * Size));
}
