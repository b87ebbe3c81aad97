// The CUDA toolkit of the machine on which a driver runs.
#ifndef ACC2CUDA_DRIVER_TOOLKIT_H
#define ACC2CUDA_DRIVER_TOOLKIT_H

#include "Driver/Programs.h"

namespace acc2cuda::driver {

struct Toolkit {
  std::string Nvcc;
  /// Each is empty if the host compiler finds those files by itself.
  std::string Includes, Libraries;
  /// Where nvcc's own programs are.
  std::string Programs;
  unsigned Major = 0;
  /// The compute capability that nvcc builds for by default, such as 75.
  unsigned Oldest = 0;
};

/// Looks in \p Directory if that is given, or else in CUDA_HOME, on PATH and in /usr/local/cuda.
llvm::Expected<Toolkit> findToolkit(const std::string &Directory);

/// nvcc's options for code that runs on any GPU, and starts at once on those of this machine.
Arguments defaultArchitectures(const Toolkit &Cuda, bool CopiesAsynchronously);

} // namespace acc2cuda::driver

#endif
