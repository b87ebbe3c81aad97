// A run's profile, as the runtime writes it under ACC2CUDA_TIME=FILE.
#ifndef ACC2CUDA_REPORT_PROFILE_H
#define ACC2CUDA_REPORT_PROFILE_H

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace acc2cuda::report {

struct KernelTime {
  std::string Name, Grid, Block;
  std::int64_t Launches = 0;
  double Seconds = 0;
};

struct TransferTime {
  std::string Name, Direction;
  std::int64_t Count = 0, Bytes = 0;
  double Seconds = 0;
};

/// What one directive, or one runtime routine, has cost.
struct SiteProfile {
  std::string File, Construct;
  std::int64_t Line = 0, HostRuns = 0;
  double HostSeconds = 0;
  std::vector<KernelTime> Kernels;
  std::vector<TransferTime> Transfers;
  std::vector<std::string> Advice;

  double kernelSeconds() const;
  double transferSeconds() const;
  double seconds() const { return kernelSeconds() + transferSeconds() + HostSeconds; }
};

llvm::Expected<std::vector<SiteProfile>> parseProfile(llvm::StringRef Text);

} // namespace acc2cuda::report

#endif
