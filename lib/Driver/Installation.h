// Where acc2cuda's own files are. A build tree and an install have the same layout.
#ifndef ACC2CUDA_DRIVER_INSTALLATION_H
#define ACC2CUDA_DRIVER_INSTALLATION_H

#include "llvm/Support/Error.h"

namespace acc2cuda::driver {

/// The `-D` options for `_OPENACC` and `__ACC2CUDA__`.
std::vector<std::string> identifyingMacros();

/// The directory that holds `bin/`, `include/` and `lib/`.
std::string installPrefix();

/// Prints \p Failure, if it is one, as `Program: error: ...`. Returns the exit status.
int exitStatus(llvm::StringRef Program, llvm::Error Failure);

} // namespace acc2cuda::driver

#endif
