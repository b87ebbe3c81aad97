// The reference overlaps by hand, and its host memory is pinned. Ours comes from `malloc` at first.
#include "Harness.h"

constexpr int Parts = 16;
constexpr int Size = 1 << 20;
constexpr int Rounds = 16384;
constexpr std::size_t Count = std::size_t{Parts} * Size;

extern "C" void iterate(int, int, int, const float *, float *, int);

__host__ __device__ static float iterated(float Value, int Steps) {
  for (int Round = 0; Round < Steps; ++Round)
    Value = Value * 0.999F + 0.01F;
  return Value;
}

static __global__ void reference(const float *In, float *Out, int Steps) {
  const unsigned Index = blockIdx.x * blockDim.x + threadIdx.x;
  Out[Index] = iterated(In[Index], Steps);
}

int main() {
  bench::Array<float> In(Count);
  bench::Array<float> Out(Count);
  float *Pinned = nullptr;
  bench::check(cudaMallocHost(&Pinned, 2 * In.bytes()));
  std::copy(In.Host.begin(), In.Host.end(), Pinned);
  cudaStream_t Streams[3];
  for (cudaStream_t &Stream : Streams)
    bench::check(cudaStreamCreate(&Stream));

  const auto ByHand = [&](int Steps) {
    constexpr std::size_t Bytes = Size * sizeof(float);
    for (std::size_t First = 0; First < Count; First += Size) {
      cudaStream_t On = Streams[First / Size % 3];
      bench::check(
          cudaMemcpyAsync(In.Device + First, Pinned + First, Bytes, cudaMemcpyDefault, On));
      reference<<<Size / 256, 256, 0, On>>>(In.Device + First, Out.Device + First, Steps);
      bench::check(cudaMemcpyAsync(Pinned + Count + First, Out.Device + First, Bytes,
                                   cudaMemcpyDefault, On));
    }
    bench::finish();
  };
  const auto Ours = [&](int Steps, int Queue) {
    iterate(Parts, Size, Steps, In.Host.data(), Out.Host.data(), Queue);
  };

  // After few rounds the result still depends on the input.
  std::vector<float> Expected(Count);
  std::transform(In.Host.begin(), In.Host.end(), Expected.begin(),
                 [](float Value) { return iterated(Value, 8); });
  for (const int Queue : {1, static_cast<int>(acc_async_sync)}) {
    In.poison();
    std::fill(Out.Host.begin(), Out.Host.end(), 0);
    Ours(8, Queue);
    bench::require(bench::areClose(Out.Host, Expected, 1e-5), "overlap");
  }
  ByHand(8);
  bench::require(bench::areClose({Pinned + Count, Pinned + 2 * Count}, Expected, 1e-5),
                 "overlap reference");

  const std::vector<double> Times = bench::timeSteps(
      {[&] { ByHand(Rounds); }, [&] { Ours(Rounds, 1); }, [&] { Ours(Rounds, acc_async_sync); }});
  bench::report("Pipeline, three queues", Times[1], Times[0]);
  bench::report("Pipeline, no queue", Times[2], Times[0]);
  for (bench::Array<float> *Data : {&In, &Out})
    bench::check(cudaHostRegister(Data->Host.data(), Data->bytes(), cudaHostRegisterDefault));
  bench::compare(
      "Pipeline, three queues, pinned", [&] { Ours(Rounds, 1); }, [&] { ByHand(Rounds); });
  bench::compare(
      "Pipeline, no queue, pinned", [&] { Ours(Rounds, acc_async_sync); }, [&] { ByHand(Rounds); });
  for (bench::Array<float> *Data : {&In, &Out})
    bench::check(cudaHostUnregister(Data->Host.data()));
  bench::check(cudaFreeHost(Pinned));
}
