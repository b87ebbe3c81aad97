// What the environment variables ask for, apart from the choice of a device.
#ifndef ACC2CUDA_RUNTIME_SETTINGS_H
#define ACC2CUDA_RUNTIME_SETTINGS_H

#include <optional>
#include <string>

namespace acc2cuda::runtime {

/// Bits, with the values that NVIDIA's compilers give them.
enum Topic : unsigned char {
  OfLaunches = 1,
  OfTransfers = 2,
  OfRegions = 4,
  OfWaits = 8,
  OfMemory = 16
};

struct SizeSetting {
  /// As the user has spelled the variable.
  std::string Name;
  /// Zero if it is not set.
  std::size_t Bytes = 0;
};

struct Settings {
  /// Of each thread of a GPU, and of all together.
  SizeSetting Stack, Heap;
  bool ZeroesNewData = false;

  bool Profiles = false;
  /// Empty for a table on the standard error.
  std::string ProfilePath;
  unsigned Traced = 0;
  /// A profiler that reads NVTX ranges has started the program.
  bool HasProfiler = false;

  bool Compares = false, ChecksData = false, Digests = false;
  std::optional<double> Tolerance;
  /// How many runs of each region are checked.
  std::optional<double> Runs;

  bool checks() const { return Compares || ChecksData || Digests; }
};

const Settings &settings();
/// In lower case and without spaces. Empty if the variable is not set.
std::string readSetting(const char *Name);

} // namespace acc2cuda::runtime

#endif
