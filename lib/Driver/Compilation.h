// Runs the jobs of one compiler command line: translate, compile and link.
#ifndef ACC2CUDA_DRIVER_COMPILATION_H
#define ACC2CUDA_DRIVER_COMPILATION_H

#include "Driver/CompilerArguments.h"

namespace acc2cuda::driver {

llvm::Error runCompilation(CompilerArguments Given);

} // namespace acc2cuda::driver

#endif
