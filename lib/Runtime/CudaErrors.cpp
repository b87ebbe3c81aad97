#include "Runtime/CudaErrors.h"

#include "Runtime/Error.h"
#include "Runtime/Settings.h"

#include <algorithm>
#include <array>

namespace acc2cuda::runtime {

namespace {

struct RunningKernel {
  Site Where;
  cudaStream_t On = nullptr;
};

/// The latest comes first, and a free entry has line 0.
thread_local std::array<RunningKernel, 6> Running;

bool isFault(cudaError_t Status) {
  return Status == cudaErrorIllegalAddress || Status == cudaErrorLaunchTimeout ||
         Status == cudaErrorAssert ||
         (Status >= cudaErrorHardwareStackError && Status <= cudaErrorLaunchFailure);
}

std::string ownArchitecture() {
  int Number = 0;
  cudaDeviceProp Found{};
  if (cudaGetDevice(&Number) != cudaSuccess ||
      cudaGetDeviceProperties(&Found, Number) != cudaSuccess)
    return "native";
  return std::to_string(Found.major * 10 + Found.minor);
}

std::string remedyFor(cudaError_t Status) {
  switch (Status) {
  case cudaErrorNoKernelImageForDevice:
  case cudaErrorInvalidDeviceFunction:
  case cudaErrorUnsupportedPtxVersion:
  case cudaErrorInvalidPtx:
  case cudaErrorJitCompilerNotFound:
  case cudaErrorJitCompilationDisabled:
    return "the program was not built for this GPU; build it with -gpu=cc" + ownArchitecture() +
           ", or with nvcc -arch=native";
  case cudaErrorLaunchOutOfResources:
  case cudaErrorInvalidConfiguration:
    return "give a gang fewer threads, with 'vector_length' or 'num_workers'";
  case cudaErrorMemoryAllocation:
    return "delete data that is no longer needed, make private arrays smaller, or use a GPU that "
           "other programs leave free";
  case cudaErrorLaunchTimeout:
    return "this GPU drives a display and limits a kernel's time; use another, or split the work";
  case cudaErrorAssert:
    return "an assertion in it was false";
  case cudaErrorCudartUnloading:
    return "CUDA has shut down; do this before 'main' returns, and not in the destructor of a "
           "static object";
  default:
    return isFault(Status)
               ? "check its subscripts against the data clauses, and that what it points to is "
                 "present; "
                 "compute-sanitizer, or -acc=sim with -fsanitize=address, finds the line"
               : "";
  }
}

} // namespace

void checkCuda(cudaError_t Status, const char *Action) {
  if (Status == cudaSuccess)
    return;
  std::string Subject = Action;
  Site Where = currentSite();
  if (isFault(Status) && Running.front().Where.Line != 0) {
    Where = Running.front().Where;
    std::string Others;
    for (auto *Item = Running.begin() + 1; Item != Running.end() && Item->Where.Line != 0; ++Item)
      Others += (Others.empty() ? "" : " or ") + Item->Where.text();
    Subject =
        "a kernel of this region" +
        (Others.empty() ? "" : ", or of " + Others + " (CUDA_LAUNCH_BLOCKING=1 tells which),");
  }
  const SiteScope Scope(Where);
  const std::string Remedy = remedyFor(Status);
  fail(Status == cudaErrorMemoryAllocation ? acc_error_out_of_memory : acc_error_execution,
       Subject + " failed: " + cudaGetErrorString(Status) + " (" + cudaGetErrorName(Status) + ")" +
           (Remedy.empty() ? "" : "; " + Remedy));
}

void noteLaunch(cudaStream_t On) {
  static const bool Blocks = readSetting("CUDA_LAUNCH_BLOCKING") == "1";
  if (Blocks)
    Running = {};
  const Site Where = currentSite();
  auto *Replaced = std::find_if(Running.begin(), Running.end() - 1, [&](const RunningKernel &Item) {
    return Item.Where.Line == 0 || (Item.Where.Line == Where.Line && Item.Where.File == Where.File);
  });
  std::move_backward(Running.begin(), Replaced, Replaced + 1);
  Running.front() = {Where, On};
}

void noteFinished(cudaStream_t On) {
  std::fill(
      std::remove_if(Running.begin(), Running.end(),
                     [&](const RunningKernel &Item) { return !On || !Item.On || Item.On == On; }),
      Running.end(), RunningKernel());
}

void checkLastKernels() {
  if (Running.front().Where.Line == 0)
    return;
  if (const cudaError_t Status = cudaDeviceSynchronize(); isFault(Status))
    checkCuda(Status, "the work on the GPU");
}

} // namespace acc2cuda::runtime
