#include "Runtime/Cuda/CudaManaged.h"

#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Device.h"
#include "Runtime/Error.h"
#include "Runtime/ManagedHeap.h"
#include "Runtime/Profile/Wording.h"

#include <atomic>
#include <map>
#include <mutex>
#include <sys/mman.h>

namespace acc2cuda::runtime {
namespace {

struct HostChunks {
  enum Kind : unsigned char { Ordinary, Registered, Pinned };

  static HostChunks &get() {
    static auto &Instance = *new HostChunks;
    return Instance;
  }

  void *add(void *Memory, std::size_t Bytes, Kind Source) {
    List[Memory] = {Bytes, Source};
    IsUsed = true;
    return Memory;
  }

  std::recursive_mutex Lock;
  std::map<void *, std::pair<std::size_t, Kind>> List;
  std::atomic<bool> IsUsed{false};
  bool HasOpenedGpu = false;
};

bool currentGpuHas(cudaDeviceAttr Feature) {
  int Number = 0;
  int Value = 0;
  checkCuda(cudaGetDevice(&Number), "reading the GPU's properties");
  checkCuda(cudaDeviceGetAttribute(&Value, Feature, Number), "reading the GPU's properties");
  return Value != 0;
}

} // namespace

void *allocateManagedChunk(std::size_t Bytes) {
  HostChunks &OnHost = HostChunks::get();
  const std::scoped_lock Guard(OnHost.Lock);
  void *Memory = nullptr;
  if (mayFork() && !OnHost.HasOpenedGpu) {
    Memory = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return Memory == MAP_FAILED ? nullptr : OnHost.add(Memory, Bytes, HostChunks::Ordinary);
  }
  if (!currentGpuHas(cudaDevAttrConcurrentManagedAccess))
    return hasAllocated(cudaHostAlloc(&Memory, Bytes, cudaHostAllocMapped | cudaHostAllocPortable))
               ? OnHost.add(Memory, Bytes, HostChunks::Pinned)
               : nullptr;
  std::size_t Free = 0;
  std::size_t Total = 0;
  checkCuda(cudaMemGetInfo(&Free, &Total), "reading the free memory");
  return Bytes <= Free && hasAllocated(cudaMallocManaged(&Memory, Bytes)) ? Memory : nullptr;
}

void releaseManagedChunk(void *Memory) {
  HostChunks &OnHost = HostChunks::get();
  std::unique_lock Guard(OnHost.Lock);
  const auto Entry = OnHost.List.extract(Memory);
  const bool HasOpenedGpu = OnHost.HasOpenedGpu;
  Guard.unlock();
  if (!Entry || Entry.mapped().second == HostChunks::Pinned) {
    checkCudaUnlessGone(Entry ? cudaFreeHost(Memory) : cudaFree(Memory), "freeing managed memory");
    return;
  }
  if (HasOpenedGpu)
    checkCudaUnlessGone(cudaDeviceSynchronize(), "the work on the GPU");
  if (Entry.mapped().second == HostChunks::Registered)
    checkCudaUnlessGone(cudaHostUnregister(Memory), "freeing managed memory");
  munmap(Memory, Entry.mapped().first);
}

void shareEarlyChunks() {
  HostChunks &OnHost = HostChunks::get();
  const std::scoped_lock Guard(OnHost.Lock);
  OnHost.HasOpenedGpu = true;
  if (!mayFork() || OnHost.List.empty() || currentGpuHas(cudaDevAttrPageableMemoryAccess))
    return;
  std::size_t Total = 0;
  for (auto &[Memory, Chunk] : OnHost.List) {
    if (Chunk.second != HostChunks::Ordinary)
      continue;
    if (!currentGpuHas(cudaDevAttrCanUseHostPointerForRegisteredMem))
      fail(acc_error_device_init,
           "this GPU cannot reach what a program that forks allocates before its first directive; "
           "call acc_init after the fork and before 'malloc' or 'new'");
    checkCuda(
        cudaHostRegister(Memory, Chunk.first, cudaHostRegisterMapped | cudaHostRegisterPortable),
        "sharing the heap with the GPU");
    Chunk.second = HostChunks::Registered;
    Total += Chunk.first;
  }
  if (Total >= 16 << 20)
    noticeOnce("acc2cuda: remark: " + bytesText(Total) +
               " stay in host memory, since the program may fork and allocated them before its "
               "first directive; kernels are faster if it calls acc_init first");
}

bool hasChunksOnHost() { return HostChunks::get().IsUsed; }

} // namespace acc2cuda::runtime
