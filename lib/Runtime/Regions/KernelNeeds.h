// What the compiler has said about the needs of device code.
#ifndef ACC2CUDA_RUNTIME_REGIONS_KERNELNEEDS_H
#define ACC2CUDA_RUNTIME_REGIONS_KERNELNEEDS_H

#include "acc2cuda/Resources.h"

#include <vector>

namespace acc2cuda::runtime {

/// Of the kernel that this thread is launching, with those of the routines in other files.
Needs needsOfLaunch();
/// The `__device__` pointers through which the program's files find their Resources.
std::vector<const void *> resourceSymbols();

} // namespace acc2cuda::runtime

#endif
