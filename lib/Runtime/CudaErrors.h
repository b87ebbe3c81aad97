// Turns CUDA's errors into messages that say where to look and what to do.
#ifndef ACC2CUDA_RUNTIME_CUDAERRORS_H
#define ACC2CUDA_RUNTIME_CUDAERRORS_H

#include <cuda_runtime_api.h>

namespace acc2cuda::runtime {

/// Ends the program unless \p Status is a success.
void checkCuda(cudaError_t Status, const char *Action);
/// For work that loses nothing if CUDA has shut down, as it may before a static destructor runs.
inline void checkCudaUnlessGone(cudaError_t Status, const char *Action) {
  checkCuda(Status == cudaErrorCudartUnloading ? cudaSuccess : Status, Action);
}

/// A fault shows only in a later call, so each thread remembers the kernels that may be running.
void noteLaunch(cudaStream_t On);
/// The null stream stands for all.
void noteFinished(cudaStream_t On);
/// For the end of the program, which would otherwise hide a fault in its last kernels.
void checkLastKernels();

} // namespace acc2cuda::runtime

#endif
