// The CUDA toolkit of the machine on which a driver runs.
#ifndef ACC2CUDA_DRIVER_TOOLKIT_H
#define ACC2CUDA_DRIVER_TOOLKIT_H

#include "Driver/Programs.h"

namespace acc2cuda::driver {

struct Toolkit {
  std::string Nvcc;
  /// Each is empty if the host compiler finds those files by itself.
  std::string Includes, Libraries;
  unsigned Major = 0;
};

/// Looks in \p Directory if that is given, or else in CUDA_HOME, on PATH and in /usr/local/cuda.
llvm::Expected<Toolkit> findToolkit(const std::string &Directory);

} // namespace acc2cuda::driver

#endif
