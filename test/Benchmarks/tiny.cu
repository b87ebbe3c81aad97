#include "Harness.h"

extern "C" void scaleAndAdd(int Count, float *Y, const float *X, float Scale);
extern "C" void scaleAndAddOften(int Times, int Count, float *Y, const float *X, float Scale);

static __global__ void scaleKernel(unsigned Count, float *Y, const float *X, float Scale) {
  const unsigned Index = blockIdx.x * blockDim.x + threadIdx.x;
  if (Index < Count)
    Y[Index] = Scale * X[Index] + 1;
}

int main() {
  constexpr int Count = 1024;
  constexpr float Scale = 0.75F;
  bench::Array<float> Y(Count);
  const bench::Array<float> X(Count);
  for (int Index = 0; Index < Count; ++Index)
    Y.Host[Index] = Scale * X.Host[Index] + 1;

  const bench::Step Ours = [&] { scaleAndAdd(Count, Y.Host.data(), X.Host.data(), Scale); };
  const bench::Step Reference = [&] {
    scaleKernel<<<Count / 256, 256>>>(Count, Y.Device, X.Device, Scale);
    bench::finish();
  };
  constexpr int Times = 100;
  const bench::Step OursOften = [&] {
    scaleAndAddOften(Times, Count, Y.Host.data(), X.Host.data(), Scale);
  };
  const bench::Step ReferenceOften = [&] {
    for (int Time = 0; Time < Times; ++Time)
      Reference();
  };
  for (const bench::Step &Run : {Ours, OursOften, Reference}) {
    Y.poison();
    Run();
    bench::require(bench::areClose(Y.download(), Y.Host, 1e-6), "tiny");
  }
  bench::compare("1,024-element region and its wait", Ours, Reference);
  bench::compare("100 of them in a loop, against launches that each wait", OursOften,
                 ReferenceOften);
}
