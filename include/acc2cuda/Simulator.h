// The part of CUDA C++ that generated kernels use, for a host compiler.
#ifndef ACC2CUDA_SIMULATOR_H
#define ACC2CUDA_SIMULATOR_H

// nvcc includes these in every file.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define __global__
#define __device__
#define __host__
#define __constant__
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
// Blocks run one after another, so they can use the same storage. The tag in the variable's symbol
// tells the access checks that it is not the host's.
#define __shared__ static __attribute__((abi_tag("acc2cuda_shared")))

namespace acc2cuda::simulator {

struct Index {
  unsigned x, y, z;
};

void syncBlock(const char *File, int Line);
/// Waits for the lanes in \p Mask and returns the word that \p SourceLane offered.
unsigned exchange(unsigned Mask, unsigned Word, unsigned SourceLane);
unsigned currentLane();
/// As much shared memory as a launch can ask for.
unsigned char *sharedMemory();

} // namespace acc2cuda::simulator

extern acc2cuda::simulator::Index threadIdx, blockIdx, blockDim, gridDim;

inline void __syncthreads(const char *File = __builtin_FILE(), int Line = __builtin_LINE()) {
  acc2cuda::simulator::syncBlock(File, Line);
}

inline unsigned __shfl_sync(unsigned Mask, unsigned Word, unsigned SourceLane) {
  return acc2cuda::simulator::exchange(Mask, Word, SourceLane);
}

inline unsigned __shfl_down_sync(unsigned Mask, unsigned Word, unsigned Delta) {
  const unsigned Lane = acc2cuda::simulator::currentLane();
  return __shfl_sync(Mask, Word, Lane + Delta < 32 ? Lane + Delta : Lane);
}

inline void __syncwarp(unsigned Mask = ~0U) {
  __shfl_sync(Mask, 0, acc2cuda::simulator::currentLane());
}

#endif
