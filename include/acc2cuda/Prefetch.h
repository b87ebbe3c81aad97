// Lets a thread ask the cache for data that it will read later.
#ifndef ACC2CUDA_PREFETCH_H
#define ACC2CUDA_PREFETCH_H

#include "acc2cuda/Threads.h"

namespace acc2cuda {

/// Whether the launch is too small to keep memory busy while its threads wait for their loads.
__device__ inline bool hasFewThreads() {
  return 1ULL * gridDim.x * gridDim.y * gridDim.z * threadsInBlock() <= 1 << 16;
}

template <typename T> __device__ __forceinline__ void prefetch([[maybe_unused]] const T &Element) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.L2 [%0];" ::"l"(&Element));
#endif
}

} // namespace acc2cuda

#endif
