// Copies into shared memory that a thread need not wait for. Before compute capability 8.0 it
// waits.
#ifndef ACC2CUDA_ASYNCCOPY_H
#define ACC2CUDA_ASYNCCOPY_H

#include "acc2cuda/Cuda.h"

#include <cstring>

namespace acc2cuda::detail {

#if __CUDA_ARCH__ >= 800
/// nvcc would convert a pointer again for each copy.
__device__ __forceinline__ unsigned sharedAddress(void *Pointer) {
  return __cvta_generic_to_shared(Pointer);
}

template <int Bytes> __device__ __forceinline__ void startCopy(unsigned To, const void *From) {
  if constexpr (Bytes == 16)
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(To), "l"(From) : "memory");
  else if constexpr (Bytes >= 4)
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(To), "l"(From), "n"(Bytes)
                 : "memory");
  else
    memcpy(__cvta_shared_to_generic(To), From, Bytes);
}

/// Ends a group of copies.
__device__ __forceinline__ void commitCopies() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}

template <int GroupsLeft> __device__ __forceinline__ void awaitCopies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(GroupsLeft) : "memory");
}
#else
__device__ __forceinline__ char *sharedAddress(void *Pointer) {
  return static_cast<char *>(Pointer);
}

template <int Bytes> __device__ __forceinline__ void startCopy(char *To, const void *From) {
  memcpy(__builtin_assume_aligned(To, Bytes), __builtin_assume_aligned(From, Bytes), Bytes);
}

__device__ __forceinline__ void commitCopies() {}
template <int GroupsLeft> __device__ __forceinline__ void awaitCopies() {}
#endif

} // namespace acc2cuda::detail

#endif
