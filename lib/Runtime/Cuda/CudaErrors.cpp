#include "Runtime/Cuda/CudaErrors.h"

#include "Runtime/Error.h"
#include "Runtime/Profile/Wording.h"
#include "Runtime/Settings.h"
#include "acc2cuda/Resources.h"

#include <algorithm>
#include <array>

namespace acc2cuda::runtime {

namespace {

struct RunningKernel {
  Site Where;
  cudaStream_t On = nullptr;
  bool Recurses = false;
};

/// The latest comes first, and a free entry has line 0.
thread_local std::array<RunningKernel, 6> Running;
thread_local bool ReportsErrors = true;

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
  case cudaErrorInitializationError:
    return "if this process is a fork, its parent had started CUDA; fork before the first "
           "directive";
  case cudaErrorLaunchTimeout:
    return "this GPU drives a display and limits a kernel's time; use another, or split the work";
  case cudaErrorAssert:
    return "an assertion in it was false";
  case cudaErrorCudartUnloading:
    return "CUDA has shut down; do this before 'main' returns";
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
  if (Status == cudaSuccess || !ReportsErrors)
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
  if (const std::string Cause =
          isFault(Status) && Status != cudaErrorAssert ? shortageOnAnyGpu() : "";
      !Cause.empty())
    fail(acc_error_out_of_memory, Subject + " failed: " + Cause);
  // Not every function can check its stack.
  const bool MayBeTooDeep =
      isFault(Status) && Status != cudaErrorAssert && Running.front().Recurses;
  const std::string Remedy =
      (MayBeTooDeep ? "if it recurses deeply, set NV_ACC_CUDA_STACKSIZE to more bytes; otherwise "
                    : "") +
      remedyFor(Status);
  fail(Status == cudaErrorMemoryAllocation ? acc_error_out_of_memory : acc_error_execution,
       Subject + " failed: " + cudaGetErrorString(Status) + " (" + cudaGetErrorName(Status) + ")" +
           (Remedy.empty() ? "" : "; " + Remedy));
}

void checkLaunch(cudaError_t Status, const void *Kernel) {
  cudaFuncAttributes Found{};
  if ((Status == cudaErrorMemoryAllocation || Status == cudaErrorInvalidValue) &&
      cudaFuncGetAttributes(&Found, Kernel) == cudaSuccess &&
      Found.localSizeBytes >= LargeFrameBytes)
    fail(acc_error_out_of_memory,
         "launching the kernel failed: each thread needs a stack of " +
             bytesText(Found.localSizeBytes) +
             ", which the GPU cannot provide; make the arrays of its routines smaller, or declare "
             "them in the region and pass them in");
  checkCuda(Status, "launching the kernel");
}

bool hasAllocated(cudaError_t Status) {
  if (Status == cudaErrorMemoryAllocation)
    static_cast<void>(cudaGetLastError());
  else
    checkCuda(Status, "allocating device memory");
  return Status == cudaSuccess;
}

void leaveErrorsToOtherThreads() { ReportsErrors = false; }

void noteLaunch(cudaStream_t On, bool Recurses) {
  static const bool Blocks = readSetting("CUDA_LAUNCH_BLOCKING") == "1";
  if (Blocks)
    Running = {};
  const Site Where = currentSite();
  auto *Replaced = std::find_if(Running.begin(), Running.end() - 1, [&](const RunningKernel &Item) {
    return Item.Where.Line == 0 || (Item.Where.Line == Where.Line && Item.Where.File == Where.File);
  });
  std::move_backward(Running.begin(), Replaced, Replaced + 1);
  Running.front() = {Where, On, Recurses};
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
