// What ACC2CUDA_TIME knows of a run, and its two forms.
#ifndef ACC2CUDA_RUNTIME_PROFILE_RECORDS_H
#define ACC2CUDA_RUNTIME_PROFILE_RECORDS_H

#include "Runtime/Profile/Wording.h"

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace acc2cuda::runtime {

struct SizeRange {
  std::array<long long, 3> Least{}, Most{};

  void add(long long X, long long Y, long long Z);
  std::string text() const;
};

struct KernelRecord {
  long long Launches = 0;
  double Seconds = 0;
  SizeRange Grids, Blocks;
  /// The threads that the device can run at once. Zero for the simulator, whose times say nothing.
  long long Capacity = 0;
};

struct TransferRecord {
  long long Count = 0, Bytes = 0;
  double Seconds = 0;
  /// Those that moved the very bytes that the last copy of the same memory had moved.
  long long Unchanged = 0, UnchangedBytes = 0;
};

/// What one run of a region left in one variable.
struct Digest {
  std::string Name;
  /// Of all but its floating-point numbers.
  std::uint64_t Hash = 0;
  /// The narrowest of those, in bytes.
  std::size_t Precision = sizeof(double);
  /// For each stretch of them, a weighted sum, and that of their magnitudes.
  std::vector<std::pair<double, double>> Sums;
};

struct SiteRecord {
  Site Where;
  long long Runs = 0, HostRuns = 0;
  double HostSeconds = 0;
  std::map<std::string, KernelRecord> Kernels;
  std::map<std::pair<Direction, std::string>, TransferRecord> Transfers;
  std::vector<Digest> Results;
};

struct ProfileRecord {
  std::string DeviceName;
  /// By file and line.
  std::map<std::pair<std::string, int>, SiteRecord> Sites;

  std::string table() const;
  std::string json() const;
};

} // namespace acc2cuda::runtime

#endif
