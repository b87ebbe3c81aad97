#include "Harness.h"

extern "C" void moveIn(long Count, const float *Values);
extern "C" void moveOut(long Count, float *Values);
extern "C" void forget(long Count, const float *Values);

int main() {
  constexpr long Count = 64 << 20;
  bench::Array<float> Other(Count);
  std::vector<float> Values = Other.Host;
  moveIn(Count, Values.data());
  std::fill(Values.begin(), Values.end(), 0.0F);
  moveOut(Count, Values.data());
  bench::require(Values == Other.Host, "transfer");
  bench::compare(
      "'update self' of 256 MiB, against cudaMemcpy", [&] { moveOut(Count, Values.data()); },
      [&] {
        bench::check(
            cudaMemcpy(Other.Host.data(), Other.Device, Other.bytes(), cudaMemcpyDeviceToHost));
      });
  bench::compare(
      "'copyin' of 256 MiB, against cudaMemcpy",
      [&] {
        forget(Count, Values.data());
        moveIn(Count, Values.data());
      },
      [&] {
        bench::check(
            cudaMemcpy(Other.Device, Other.Host.data(), Other.bytes(), cudaMemcpyHostToDevice));
        bench::finish();
      });
}
