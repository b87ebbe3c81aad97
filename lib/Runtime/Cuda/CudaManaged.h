// Where the heap of -gpu=managed gets its memory. That is CUDA's managed memory, except in two
// cases, in which it is host memory that the GPU reaches over the bus:
// - The GPU has no concurrent managed access, so that the host could not use the heap while any
//   kernel runs.
// - The program may still fork, and a child cannot use the CUDA that its parent has started.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDAMANAGED_H
#define ACC2CUDA_RUNTIME_CUDA_CUDAMANAGED_H

namespace acc2cuda::runtime {

/// Lets GPUs reach what was allocated before CUDA started. The current one has just been opened.
void shareEarlyChunks();
/// Whether some of the heap is in host memory, which CUDA cannot move.
bool hasChunksOnHost();

} // namespace acc2cuda::runtime

#endif
