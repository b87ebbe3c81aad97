// Devices through the CUDA runtime. The null stream is CUDA's legacy default stream.
#include "Runtime/CudaBulkCopy.h"
#include "Runtime/Error.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

namespace acc2cuda::runtime {
namespace {

cudaStream_t native(Stream On) { return static_cast<cudaStream_t>(On); }

/// Lack of memory is the one failure that the caller deals with.
bool hasAllocated(cudaError_t Status) {
  if (Status == cudaErrorMemoryAllocation)
    static_cast<void>(cudaGetLastError());
  else
    checkCuda(Status, "allocating device memory");
  return Status == cudaSuccess;
}

cudaMemcpyKind copyKind(Direction Way) {
  if (Way == Direction::WithinDevice)
    return cudaMemcpyDeviceToDevice;
  return Way == Direction::ToDevice ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
}

template <typename Shape> dim3 toDim3(const Shape &Size) {
  return {static_cast<unsigned>(Size.x), static_cast<unsigned>(Size.y),
          static_cast<unsigned>(Size.z)};
}

class CudaDevice final : public Device {
public:
  explicit CudaDevice(int Number) : Number(Number) {
    select();
    cudaDeviceProp Found{};
    checkCuda(cudaGetDeviceProperties(&Found, Number), "reading the GPU's properties");
    int Version = 0;
    checkCuda(cudaDriverGetVersion(&Version), "reading the driver's version");
    Properties = {Found.name,
                  "NVIDIA",
                  std::to_string(Version / 1000) + "." + std::to_string(Version % 1000 / 10),
                  Found.totalGlobalMem,
                  1LL * Found.multiProcessorCount * Found.maxThreadsPerMultiProcessor,
                  Found.sharedMemPerBlockOptin,
                  Found.concurrentManagedAccess != 0};

    cudaMemPoolProps PoolProperties{};
    PoolProperties.allocType = cudaMemAllocationTypePinned;
    PoolProperties.location.type = cudaMemLocationTypeDevice;
    PoolProperties.location.id = Number;
    checkCuda(cudaMemPoolCreate(&Pool, &PoolProperties), "creating the memory pool");
    std::uint64_t KeepAll = UINT64_MAX;
    checkCuda(cudaMemPoolSetAttribute(Pool, cudaMemPoolAttrReleaseThreshold, &KeepAll),
              "creating the memory pool");
    // Otherwise an allocation could make its queue wait for another.
    int No = 0;
    checkCuda(cudaMemPoolSetAttribute(Pool, cudaMemPoolReuseAllowInternalDependencies, &No),
              "creating the memory pool");
  }

  ~CudaDevice() override {
    synchronizeAll();
    for (cudaStream_t Item : Created)
      checkCuda(cudaStreamDestroy(Item), "freeing a stream");
    for (void *Memory : HostVisible)
      checkCuda(cudaFreeHost(Memory), "freeing pinned memory");
    checkCuda(cudaMemPoolDestroy(Pool), "freeing the memory pool");
  }

  const DeviceProperties &properties() const override { return Properties; }

  std::size_t freeMemory() override {
    synchronizeAll();
    checkCuda(cudaMemPoolTrimTo(Pool, 0), "trimming the memory pool");
    std::size_t Free = 0;
    std::size_t Total = 0;
    checkCuda(cudaMemGetInfo(&Free, &Total), "reading the free memory");
    return Free + poolBytes(cudaMemPoolAttrReservedMemCurrent) -
           poolBytes(cudaMemPoolAttrUsedMemCurrent);
  }

  void *nativeDevice() override { return &Number; }

  void *nativeContext() override {
    checkCuda(cudaSetDevice(Number), "selecting the GPU");
    void *Function = nullptr;
    void *Context = nullptr;
    checkCuda(cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &Function, CUDART_VERSION,
                                               cudaEnableDefault),
              "finding the context");
    if (!Function || reinterpret_cast<int (*)(void **)>(Function)(&Context) != 0)
      fail(acc_error_system, "finding the context failed");
    return Context;
  }

  Stream createStream() override {
    const std::scoped_lock Guard(Lock);
    return Queues.emplace_back(newStream(cudaStreamDefault));
  }

  void adoptStream(Stream Given) override {
    const std::scoped_lock Guard(Lock);
    Adopted.insert(Given);
  }

  void order(Stream Earlier, Stream Later) override {
    select();
    cudaEvent_t Reached = nullptr;
    checkCuda(cudaEventCreateWithFlags(&Reached, cudaEventDisableTiming), "creating an event");
    checkCuda(cudaEventRecord(Reached, native(Earlier)), "recording an event");
    checkCuda(cudaStreamWaitEvent(native(Later), Reached), "ordering two queues");
    checkCuda(cudaEventDestroy(Reached), "freeing an event");
  }

  bool isIdle(Stream On) override {
    select();
    const cudaError_t Status = cudaStreamQuery(native(On));
    checkCuda(Status == cudaErrorNotReady ? cudaSuccess : Status, "the work on the GPU");
    return Status == cudaSuccess;
  }

  void synchronize(Stream On) override {
    select();
    checkCuda(cudaStreamSynchronize(native(On)), "the work on the GPU");
  }

  void *allocate(std::size_t Bytes, Stream On) override {
    if (Bytes > Properties.Memory)
      return nullptr;
    select();
    cudaStream_t Idle = On ? helper(Allocating) : nullptr;
    void *Memory = nullptr;
    // An atomic operation on a byte touches the word round it.
    const auto Ask = [&] {
      return hasAllocated(cudaMallocFromPoolAsync(&Memory, (Bytes + 3) / 4 * 4, Pool, Idle));
    };
    if (!Ask()) {
      // Queues may be about to give some back.
      synchronizeAll();
      if (!Ask())
        return nullptr;
    }
    if (Idle)
      synchronize(Idle);
    return Memory;
  }

  void release(void *Memory, Stream On) override {
    select();
    cudaStream_t Last = On ? helper(Freeing) : nullptr;
    const std::scoped_lock Guard(Lock);
    for (Stream Other : Adopted)
      order(Other, Last);
    if (On)
      for (Stream Other : Queues)
        order(Other, Last);
    checkCuda(cudaFreeAsync(Memory, Last), "freeing device memory");
  }

  void *allocateHostVisible(std::size_t Bytes) override {
    select();
    void *Memory = nullptr;
    checkCuda(cudaHostAlloc(&Memory, Bytes, cudaHostAllocMapped), "allocating pinned memory");
    HostVisible.push_back(Memory);
    return Memory;
  }

  void *allocateUnified(std::size_t Bytes) override {
    select();
    void *Memory = nullptr;
    return hasAllocated(cudaMallocManaged(&Memory, Bytes)) ? Memory : nullptr;
  }

  void releaseUnified(void *Memory) override {
    select();
    checkCuda(cudaFree(Memory), "freeing unified memory");
  }

  void prefetch(const void *Memory, std::size_t Bytes, Direction Way, Stream On) override {
    select();
    const cudaMemLocation Place{
        Way == Direction::ToHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, Number};
    checkCuda(cudaMemPrefetchAsync(Memory, Bytes, Place, 0, native(On)), "moving unified memory");
    if (Way == Direction::ToHost && !On)
      synchronize(On);
  }

  void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                      std::size_t Bytes) override {
    select();
    checkCuda(cudaMemcpyToSymbolAsync(Symbol, From, Bytes, Offset, cudaMemcpyDeviceToDevice),
              "filling constant memory");
  }

  void setPointer(const void *Symbol, const void *Value) override {
    select();
    const std::scoped_lock Guard(Lock);
    if (std::exchange(Pointers[Symbol], Value) != Value)
      checkCuda(cudaMemcpyToSymbol(Symbol, static_cast<const void *>(&Value), sizeof Value),
                "setting a global variable");
  }

  bool owns(const void *Address) override {
    const cudaMemoryType Kind = kindOf(Address);
    return Kind == cudaMemoryTypeDevice || Kind == cudaMemoryTypeManaged;
  }

  void copy(void *To, const void *From, const Rows &Shape, Direction Way, Stream On) override {
    select();
    auto *Source = static_cast<char *>(const_cast<void *>(From));
    auto *Target = static_cast<char *>(To);
    const bool IsUpload = Way == Direction::ToDevice;
    const auto IsPageable = [&] {
      return Way != Direction::WithinDevice &&
             kindOf(IsUpload ? From : To) == cudaMemoryTypeUnregistered;
    };
    if (!On && Shape.Count == 1 && Shape.Bytes >= BulkCopier::LeastBytes && IsPageable())
      Bulk.copy(Target, Source, Shape.Bytes, Way);
    else if (!On)
      checkCuda(Shape.Count == 1 ? cudaMemcpy(To, From, Shape.Bytes, copyKind(Way))
                                 : cudaMemcpy2D(To, Shape.Pitch, From, Shape.Pitch, Shape.Bytes,
                                                Shape.Count, copyKind(Way)),
                "copying data");
    else if (IsPageable())
      Pinned.copy(IsUpload ? Source : Target, IsUpload ? Target : Source, Shape, Way, native(On));
    else
      checkCuda(Shape.Count == 1
                    ? cudaMemcpyAsync(To, From, Shape.Bytes, copyKind(Way), native(On))
                    : cudaMemcpy2DAsync(To, Shape.Pitch, From, Shape.Pitch, Shape.Bytes,
                                        Shape.Count, copyKind(Way), native(On)),
                "copying data");
  }

  void finishDownloads(const void *Host, std::size_t Bytes) override {
    Pinned.finishDownloads(Host, Bytes);
  }

  void clear(void *Memory, std::size_t Bytes, Stream On) override {
    select();
    checkCuda(cudaMemsetAsync(Memory, 0, Bytes, native(On)), "clearing device memory");
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t SharedBytes, Stream On) override {
    select();
    if (SharedBytes != 0)
      checkCuda(cudaFuncSetAttribute(reinterpret_cast<const void *>(Call.Kernel),
                                     cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(SharedBytes)),
                "asking for shared memory");
    checkCuda(cudaLaunchKernel(reinterpret_cast<const void *>(Call.Kernel), toDim3(Blocks),
                               toDim3(Threads), Call.Arguments, SharedBytes, native(On)),
              "launching the kernel");
  }

  const char *nameOf(const KernelCall &Call) override {
    select();
    const char *Name = nullptr;
    checkCuda(cudaFuncGetName(&Name, reinterpret_cast<const void *>(Call.Kernel)),
              "reading a kernel's name");
    return Name;
  }

  void await(const Mailbox &Box, Stream On) override {
    // A longer kernel gains little from this, and one that has failed never answers.
    const auto Deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while ((Box.Words[0] & Box.Words[1] & Mailbox::Mark) == 0)
      if (std::chrono::steady_clock::now() > Deadline) {
        synchronize(On);
        return;
      }
  }

private:
  /// CUDA's current device is per thread, and the program may have changed it.
  void select() const {
    int Current = -1;
    checkCuda(cudaGetDevice(&Current), "selecting the GPU");
    if (Current != Number)
      checkCuda(cudaSetDevice(Number), "selecting the GPU");
  }

  void synchronizeAll() const {
    select();
    checkCuda(cudaDeviceSynchronize(), "the work on the GPU");
  }

  cudaMemoryType kindOf(const void *Address) const {
    select();
    cudaPointerAttributes Found{};
    checkCuda(cudaPointerGetAttributes(&Found, Address), "asking about a pointer");
    return Found.type;
  }

  std::uint64_t poolBytes(cudaMemPoolAttr Which) const {
    std::uint64_t Bytes = 0;
    checkCuda(cudaMemPoolGetAttribute(Pool, Which, &Bytes), "reading the free memory");
    return Bytes;
  }

  cudaStream_t newStream(unsigned Flags) {
    select();
    checkCuda(cudaStreamCreateWithFlags(&Created.emplace_back(), Flags), "creating a stream");
    return Created.back();
  }

  cudaStream_t helper(cudaStream_t &Which) {
    const std::scoped_lock Guard(Lock);
    return Which = Which ? Which : newStream(cudaStreamNonBlocking);
  }

  int Number;
  DeviceProperties Properties;
  cudaMemPool_t Pool = nullptr;
  std::vector<void *> HostVisible;
  Staging Pinned;
  BulkCopier Bulk{Number};
  std::mutex Lock;
  std::vector<cudaStream_t> Created;
  std::vector<Stream> Queues;
  std::set<Stream> Adopted;
  /// For the memory of queues. The first never has to wait, and the second waits for all.
  cudaStream_t Allocating = nullptr, Freeing = nullptr;
  /// The value of each `__device__` pointer.
  std::map<const void *, const void *> Pointers;
};

} // namespace

DeviceCensus countDevices() {
  int Count = 0;
  const cudaError_t Status = cudaGetDeviceCount(&Count);
  if (Status != cudaSuccess)
    return {0, cudaGetErrorString(Status)};
  return {Count, Count == 0 ? "CUDA lists no device" : ""};
}

std::unique_ptr<Device> openDevice(int Number) { return std::make_unique<CudaDevice>(Number); }

bool isInsideKernel() { return false; }

void *allocateManagedChunk(std::size_t Bytes) {
  std::size_t Free = 0;
  std::size_t Total = 0;
  void *Memory = nullptr;
  checkCuda(cudaMemGetInfo(&Free, &Total), "reading the free memory");
  return Bytes <= Free && hasAllocated(cudaMallocManaged(&Memory, Bytes)) ? Memory : nullptr;
}

void releaseManagedChunk(void *Memory) {
  // A shared library's destructor may come after CUDA's.
  if (const cudaError_t Status = cudaFree(Memory); Status != cudaErrorCudartUnloading)
    checkCuda(Status, "freeing managed memory");
}

} // namespace acc2cuda::runtime
