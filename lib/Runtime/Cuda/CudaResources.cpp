#include "Runtime/Cuda/CudaResources.h"

#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Error.h"
#include "Runtime/Profile/Wording.h"
#include "Runtime/Regions/KernelNeeds.h"
#include "Runtime/Regions/KernelOutput.h"
#include "Runtime/Settings.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace acc2cuda::runtime {

/// CUDA allows 512 KiB, and keeps a little of that for itself.
static constexpr std::size_t MostStackBytes = 510 << 10;

static std::size_t limitOf(cudaLimit Which) {
  std::size_t Bytes = 0;
  checkCuda(cudaDeviceGetLimit(&Bytes, Which), "reading a limit of the GPU");
  return Bytes;
}

/// Returns false if the GPU has no room for it, or if it is too late to change it.
static bool trySetLimit(cudaLimit Which, std::size_t Bytes) {
  const cudaError_t Status = cudaDeviceSetLimit(Which, Bytes);
  if (Status == cudaErrorInvalidValue || Status == cudaErrorMemoryAllocation)
    static_cast<void>(cudaGetLastError());
  else
    checkCudaUnlessGone(Status, "setting a limit of the GPU");
  return Status == cudaSuccess;
}

GpuResources::GpuResources(Device &Owner) : Owner(Owner) {
  const auto Apply = [](cudaLimit Which, const SizeSetting &Asked, const char *Advice) {
    if (Asked.Bytes != 0 && !trySetLimit(Which, Asked.Bytes))
      fail(acc_error_device_init, Asked.Name + " is " + bytesText(Asked.Bytes) +
                                      ", which this GPU cannot provide; " + Advice);
  };
  Apply(cudaLimitStackSize, settings().Stack,
        "CUDA allows under 512 KiB, and takes that memory for every thread that the GPU can hold");
  Apply(cudaLimitMallocHeapSize, settings().Heap,
        "it must fit in the free memory, and be set before any kernel allocates");
}

template <typename T> void GpuResources::store(T &Field, T Value) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some fields are pointers.
  Owner.copy(static_cast<void *>(&Field), static_cast<void *>(&Value), {sizeof(T)},
             Direction::ToDevice, nullptr);
  checkCuda(cudaStreamSynchronize(nullptr), "copying data");
}

void GpuResources::connect() {
  if (!OnDevice) {
    ToHost = new (Owner.allocateHostVisible(sizeof(Channel))) Channel{};
    OnDevice = static_cast<Resources *>(Owner.allocate(sizeof(Resources), nullptr));
    if (!OnDevice)
      checkCuda(cudaErrorMemoryAllocation, "allocating device memory");
    store(*OnDevice, Resources{ToHost, nullptr, 0, 0});
  }
  for (const void *Symbol : resourceSymbols())
    Owner.setPointer(Symbol, OnDevice);
}

/// CUDA fixes the heap's size at the first kernel that allocates, so the guess has to be generous.
void GpuResources::growHeap() {
  constexpr std::size_t OfEachThread = 8 << 10;
  if (std::exchange(IsHeapSized, true))
    return;
  const std::size_t Wanted = std::min<std::size_t>(
      Owner.properties().ResidentThreads * OfEachThread, Owner.freeMemory() / 8);
  if (settings().Heap.Bytes == 0 && limitOf(cudaLimitMallocHeapSize) < Wanted)
    trySetLimit(cudaLimitMallocHeapSize, Wanted);
  HeapBytes = limitOf(cudaLimitMallocHeapSize);
}

void GpuResources::growStacks(Needs Wanted) {
  constexpr std::size_t Calls = 1024, SavedRegisters = 64;
  const std::size_t Now = limitOf(cudaLimitStackSize);
  if (settings().Stack.Bytes == 0) {
    if (!HasLargeStacks) {
      UsualStackBytes = Now;
      ForStacks.noteRequest();
    }
    // Without recursion CUDA grows them by itself.
    std::size_t Bytes =
        (Wanted.Flags & Recurses) == 0
            ? 0
            : std::min(Calls * (Wanted.FrameBytes + SavedRegisters), MostStackBytes);
    if (Bytes > Now && Bytes > AskedStackBytes) {
      AskedStackBytes = Bytes;
      Bytes = std::min<std::size_t>(Bytes, Now + Owner.freeMemory() / 4 /
                                                     Owner.properties().ResidentThreads);
      while (Bytes > Now && !trySetLimit(cudaLimitStackSize, Bytes))
        Bytes /= 2;
    }
    HasLargeStacks = true;
    StacksUsed = Demand::Clock::now();
  }
  if ((Wanted.Flags & Recurses) == 0)
    return;
  StackBytes = limitOf(cudaLimitStackSize);
  // A function checks when it already has its frame, and may call others that do not check.
  const unsigned long long Checked =
      StackBytes - std::min(StackBytes / 4, 2 * Wanted.FrameBytes + 1024);
  if (std::exchange(CheckedStackBytes, Checked) != Checked)
    store(OnDevice->StackBytes, Checked);
}

bool GpuResources::hasUnwanted() {
  const std::scoped_lock Guard(Lock);
  return HasLargeStacks &&
         (!ForStacks.isSteady() || Demand::Clock::now() - StacksUsed > Demand::Patience);
}

void GpuResources::shrinkStacks() {
  const std::scoped_lock Guard(Lock);
  if (!HasLargeStacks.exchange(false))
    return;
  trySetLimit(cudaLimitStackSize, UsualStackBytes);
  AskedStackBytes = 0;
  ForStacks.noteReturn();
}

void GpuResources::launch(Needs Wanted, Stream On, const std::function<void()> &Start) {
  const bool HasOutput = (Wanted.Flags & Prints) != 0;
  std::unique_lock OneListener(Printing, std::defer_lock);
  if (HasOutput)
    OneListener.lock();
  std::unique_lock Guard(Lock);
  connect();
  if ((Wanted.Flags & Allocates) != 0)
    growHeap();
  if ((Wanted.Flags & Recurses) != 0 || Wanted.FrameBytes >= LargeFrameBytes)
    growStacks(Wanted);
  ToHost->Exhausted = 0;
  if (!HasOutput) {
    Start();
    return;
  }
  if (!Ring) {
    constexpr std::size_t Bytes = Resources::OutputWords * sizeof *Ring;
    Ring =
        static_cast<unsigned long long *>(std::memset(Owner.allocateHostVisible(Bytes), 0, Bytes));
    store<volatile unsigned long long *>(OnDevice->Output, Ring);
  }
  cudaError_t Status = cudaSuccess;
  {
    const OutputListener Listener(*ToHost, Ring);
    Start();
    Guard.unlock();
    Status = cudaStreamSynchronize(native(On));
  }
  // What the kernel printed before a fault is out by now.
  checkCuda(Status, "the work on the GPU");
  if (ToHost->Exhausted == Prints)
    fail("the output of a 'printf' in this region is lost, since one call can print at most " +
         bytesText(Resources::OutputWords * sizeof *Ring) + "; print less at a time");
}

std::string GpuResources::shortage() const {
  const unsigned What = ToHost ? ToHost->Exhausted : 0;
  if (What == Recurses)
    return "its calls went too deep for a thread's stack of " + bytesText(StackBytes) +
           "; recurse less, or set NV_ACC_CUDA_STACKSIZE to more bytes";
  if (What == Allocates)
    return "the GPU's heap of " + bytesText(HeapBytes) +
           " had no room for a 'new' or 'malloc'; free what is no longer needed, or set "
           "NV_ACC_CUDA_HEAPSIZE to more bytes";
  return "";
}

} // namespace acc2cuda::runtime
