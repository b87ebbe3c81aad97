// Turns CUDA's errors into messages that say where to look and what to do.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDAERRORS_H
#define ACC2CUDA_RUNTIME_CUDA_CUDAERRORS_H

#include <cuda_runtime_api.h>

#include <string>

namespace acc2cuda::runtime {

inline cudaStream_t native(void *On) { return static_cast<cudaStream_t>(On); }

/// Ends the program unless \p Status is a success.
void checkCuda(cudaError_t Status, const char *Action);
/// For work that loses nothing if CUDA has shut down, as it may before a static destructor runs.
inline void checkCudaUnlessGone(cudaError_t Status, const char *Action) {
  checkCuda(Status == cudaErrorCudartUnloading ? cudaSuccess : Status, Action);
}

/// Likewise for the launch of \p Kernel.
void checkLaunch(cudaError_t Status, const void *Kernel);
/// Lack of memory is the one failure that the caller deals with.
bool hasAllocated(cudaError_t Status);
/// For a helper thread, which knows no directive to blame. A fault shows again in any later call.
void leaveErrorsToOtherThreads();
/// What has run out in a kernel that failed, or nothing. The backend defines it.
std::string shortageOnAnyGpu();

/// A fault shows only in a later call, so each thread remembers the kernels that may be running.
void noteLaunch(cudaStream_t On, bool Recurses);
/// The null stream stands for all.
void noteFinished(cudaStream_t On);
/// For the end of the program, which would otherwise hide a fault in its last kernels.
void checkLastKernels();

} // namespace acc2cuda::runtime

#endif
