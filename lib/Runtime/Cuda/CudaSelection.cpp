#include "Runtime/Cuda/CudaSelection.h"

#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Device.h"

#include <utility>

namespace acc2cuda::runtime {

static thread_local int ChosenGpu = -1, GpuInUse = -1;

/// Returns the GPU that was current. Setting one makes a context there, so it is not done idly.
static int switchToGpu(int Number) {
  // Asking would take a noticeable part of a small kernel's launch.
  static const bool IsOnlyGpu = [] {
    int Count = 0;
    return cudaGetDeviceCount(&Count) == cudaSuccess && Count == 1;
  }();
  if (IsOnlyGpu)
    return Number;
  int Current = Number;
  checkCudaUnlessGone(cudaGetDevice(&Current), "selecting the GPU");
  if (Current != Number)
    checkCuda(cudaSetDevice(Number), "selecting the GPU");
  return Current;
}

UsingGpu::UsingGpu(int Number)
    : Number(Number), Outer(std::exchange(GpuInUse, Number)), After(Outer) {
  const int Before = Outer == Number ? Number : switchToGpu(Number);
  if (Outer < 0)
    After = ChosenGpu < 0 ? Before : ChosenGpu;
}

UsingGpu::~UsingGpu() {
  GpuInUse = Outer;
  if (After != Number)
    switchToGpu(After);
}

void chooseDevice(int Number) { switchToGpu(ChosenGpu = Number); }

} // namespace acc2cuda::runtime
