#include "Harness.h"

#include <cub/device/device_scan.cuh>

#include <numeric>

extern "C" void runningSums(int Count, const int *Counts, int *Sums);

int main() {
  constexpr int Count = 1 << 27;
  std::vector<int> Values(Count);
  std::generate(Values.begin(), Values.end(), [] { return bench::draw() % 16; });
  const bench::Array<int> Counts(Values);
  std::partial_sum(Values.begin(), Values.end(), Values.begin());
  bench::Array<int> Sums(Values);
  std::size_t Bytes = 0;
  void *Scratch = nullptr;
  const bench::Step Ours = [&] { runningSums(Count, Counts.argument(), Sums.argument()); };
  const bench::Step Reference = [&] {
    bench::check(cub::DeviceScan::InclusiveSum(Scratch, Bytes, Counts.Device, Sums.Device, Count));
    bench::finish();
  };
  // With no scratch memory, CUB says how much it needs.
  Reference();
  bench::check(cudaMalloc(&Scratch, Bytes));
  bench::verify(
      "scan", Ours, Reference, [&] { Sums.poison(); },
      [&] { return Sums.download() == Sums.Host; });
  bench::compare("Running sums, 2^27 ints (CUB)", Ours, Reference, bench::copyTime(8.0 * Count));
  bench::check(cudaFree(Scratch));
}
