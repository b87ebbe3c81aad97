// What the benchmarks share: random data, checks, timing and the report line.
#ifndef ACC2CUDA_BENCHMARKS_HARNESS_H
#define ACC2CUDA_BENCHMARKS_HARNESS_H

#include <cuda_runtime.h>
#include <openacc.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>

#include <string>
#include <vector>

namespace bench {

inline void require(bool Holds, const char *What) {
  if (Holds)
    return;
  std::fprintf(stderr, "FAILED: %s\n", What);
  std::exit(1);
}

inline void check(cudaError_t Status) {
  require(Status == cudaSuccess, cudaGetErrorString(Status));
}

inline void finish() {
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
}

/// The OpenACC version is GCC's, and only the first row is wanted.
inline bool isForGcc() {
  static const bool IsSet = std::getenv("BENCH_GCC") != nullptr;
  return IsSet;
}

inline unsigned draw() {
  static unsigned long long State = 1;
  State = State * 6364136223846793005ULL + 1442695040888963407ULL;
  return static_cast<unsigned>(State >> 32);
}

/// An array that is present on the device, so that both versions work on the same memory.
template <typename T> class Array {
public:
  /// Filled with numbers between 0.5 and 1.5.
  explicit Array(std::size_t Count) : Host(Count) {
    std::generate(Host.begin(), Host.end(),
                  [] { return static_cast<T>((draw() + 2147483648.0) / 4294967296.0); });
    Device = static_cast<T *>(acc_copyin(Host.data(), bytes()));
  }
  explicit Array(std::vector<T> Values)
      : Host(std::move(Values)), Device(static_cast<T *>(acc_copyin(Host.data(), bytes()))) {}
  Array(const Array &) = delete;
  Array &operator=(const Array &) = delete;
  ~Array() { acc_delete(Host.data(), bytes()); }

  std::size_t bytes() const { return Host.size() * sizeof(T); }
  /// For the OpenACC version. GCC would pass a pointer with no clause to the kernel as it is.
  T *argument() const { return isForGcc() ? Device : const_cast<T *>(Host.data()); }
  void upload() { acc_update_device(Host.data(), bytes()); }
  /// Makes every element on the device a NaN, or -1.
  void poison() { check(cudaMemset(Device, 0xff, bytes())); }

  std::vector<T> download() const {
    std::vector<T> Values(Host.size());
    check(cudaMemcpy(Values.data(), Device, bytes(), cudaMemcpyDeviceToHost));
    return Values;
  }

  std::vector<T> Host;
  T *Device;
};

inline bool isClose(double Value, double Expected, double Tolerance) {
  return std::fabs(Value - Expected) <= Tolerance * std::fabs(Expected);
}

template <typename T>
bool areClose(const std::vector<T> &Values, const std::vector<T> &Expected, double Tolerance) {
  return std::equal(Values.begin(), Values.end(), Expected.begin(),
                    [&](T Value, T Wanted) { return isClose(Value, Wanted, Tolerance); });
}

/// One step of a benchmark. It returns when the GPU has finished.
using Step = std::function<void()>;

inline Step repeated(int Times, const Step &Run) {
  return [=] {
    for (int Round = 0; Round < Times; ++Round)
      Run();
  };
}

/// The median wall time of each step, in milliseconds. The steps take turns, in batches of at least
/// 5 ms, so that all see the same clocks.
inline std::vector<double> timeSteps(const std::vector<Step> &Steps) {

  const auto Time = [](const Step &Run, int Repeats) {
    const auto Start = std::chrono::steady_clock::now();
    for (int Round = 0; Round < Repeats; ++Round)
      Run();
    const std::chrono::duration<double, std::milli> Taken =
        std::chrono::steady_clock::now() - Start;
    return Taken.count() / Repeats;
  };
  const auto WarmUp = [&](const Step &Run) {
    const double First = Time(Run, 1);
    return First > 50 ? First : Time(Run, 3);
  };
  std::for_each(Steps.begin() + 1, Steps.end(), WarmUp);
  const double Estimate = WarmUp(Steps.front());
  const std::size_t Batches = Estimate > 50 ? 3 : 21;
  const int Repeats = static_cast<int>(std::ceil(5 / Estimate));
  std::vector<std::vector<double>> Samples(Steps.size());
  for (std::size_t Batch = 0; Batch < Batches * Steps.size(); ++Batch)
    Samples[Batch % Steps.size()].push_back(Time(Steps[Batch % Steps.size()], Repeats));
  std::vector<double> Medians;
  for (std::vector<double> &Times : Samples) {
    std::sort(Times.begin(), Times.end());
    Medians.push_back(Times[Batches / 2]);
  }
  return Medians;
}

/// The time in which a device-to-device copy would move \p Bytes, counting reads and writes.
inline double copyTime(double Bytes) {
  constexpr std::size_t Half = std::size_t{1} << 30;
  char *Memory = nullptr;
  check(cudaMalloc(&Memory, 2 * Half));
  check(cudaMemset(Memory, 0x5a, Half));
  const double Time = timeSteps({[&] {
    check(cudaMemcpyAsync(Memory + Half, Memory, Half, cudaMemcpyDeviceToDevice));
    finish();
  }})[0];
  check(cudaFree(Memory));
  return Time * Bytes / (2.0 * Half);
}

/// Prints a row for report.py. \p Floor is the time at the machine's ceiling, or zero.
inline void report(const char *Name, double Ours, double Reference, double Floor = 0) {
  std::printf("%s\t%g\t%g\t%g\n", Name, Ours, Reference, Floor);
  if (isForGcc())
    std::exit(0);
}

/// Runs both versions once, each between \p Reset and \p IsRight.
inline void verify(const char *Name, const Step &Ours, const Step &Reference, const Step &Reset,
                   const std::function<bool()> &IsRight) {
  for (const Step &Run : {Ours, Reference}) {
    Reset();
    Run();
    require(IsRight(), Name);
  }
}

inline void compare(const char *Name, const Step &Ours, const Step &Reference, double Floor = 0) {
  const std::vector<double> Times = timeSteps({Ours, Reference});
  report(Name, Times[0], Times[1], Floor);
}

/// \p Steps are hand-written CUDA, standard OpenACC, and OpenACC with OpenARC's extensions.
inline void compareThree(const std::string &Name, const std::vector<Step> &Steps) {
  const std::vector<double> Times = timeSteps(Steps);
  report((Name + ", standard").c_str(), Times[1], Times[0]);
  report((Name + ", extensions").c_str(), Times[2], Times[0]);
}

} // namespace bench

#endif
