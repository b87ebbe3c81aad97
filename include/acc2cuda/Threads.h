// Cooperation among the threads of a block, and among the lanes of one worker.
#ifndef ACC2CUDA_THREADS_H
#define ACC2CUDA_THREADS_H

#include "acc2cuda/Cuda.h"

// Declares __assert_fail even under NDEBUG, and then gives `assert` its right meaning again.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#include <assert.h>
#pragma pop_macro("NDEBUG")
#include <assert.h>

namespace acc2cuda {

constexpr unsigned WarpLanes = 32;

__device__ inline unsigned threadInBlock() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ inline unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }

__device__ inline unsigned long long blockInGrid() {
  return blockIdx.x + 1ULL * gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

/// Stops the program if a loop with a barrier has more iterations than threads.
__device__ inline void requireThreads(long long Trips, unsigned Threads, const char *File,
                                      unsigned Line) {
  if (Trips > Threads && threadIdx.x == 0)
    __assert_fail("error: a loop with a barrier has more iterations than threads", File, Line,
                  "kernel");
}

namespace detail {

__device__ inline unsigned lowLanes(unsigned Count) {
  return Count >= WarpLanes ? ~0U : (1U << Count) - 1;
}

/// A worker is a row of the block. Its width divides that of a warp.
__device__ inline unsigned firstLaneOfWorker() { return threadInBlock() % WarpLanes - threadIdx.x; }
__device__ inline unsigned lanesOfWorker() { return lowLanes(blockDim.x) << firstLaneOfWorker(); }

/// Passes a value of any type through a shuffle of 32-bit words.
template <typename T, typename Shuffle>
__device__ __forceinline__ void shuffleWords(T &Value, Shuffle Move) {
  unsigned Words[(sizeof(T) + 3) / 4] = {};
  memcpy(Words, &Value, sizeof(T));
  for (unsigned &Word : Words)
    Word = Move(Word);
  memcpy(&Value, Words, sizeof(T));
}

} // namespace detail

__device__ inline void syncWorker() { __syncwarp(detail::lanesOfWorker()); }

/// Gives every lane of the worker the value that its first lane has.
template <typename T> __device__ void broadcastInWorker(T &Value) {
  detail::shuffleWords(Value, [](unsigned Word) {
    return __shfl_sync(detail::lanesOfWorker(), Word, detail::firstLaneOfWorker());
  });
}

/// Gives every thread of the block the value that its first thread has.
template <typename T> __device__ void broadcastInBlock(T &Value) {
  alignas(T) __shared__ unsigned char Bytes[sizeof(T)];
  if (threadInBlock() == 0)
    memcpy(Bytes, &Value, sizeof(T));
  __syncthreads();
  memcpy(&Value, Bytes, sizeof(T));
  __syncthreads();
}

} // namespace acc2cuda

#endif
