// Devices through the CUDA runtime. The null stream is CUDA's legacy default stream.
#include "Runtime/CudaBulkCopy.h"
#include "Runtime/Error.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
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
    WidestPitch = Found.memPitch;
    if (Found.memoryPoolsSupported == 0)
      fail(acc_error_device_init,
           "the driver has no memory pools for " + Properties.Name +
               ", as on some virtual GPUs; use another GPU, or ACC_DEVICE_TYPE=host");
    std::atexit(checkLastKernels);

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
      checkCudaUnlessGone(cudaStreamDestroy(Item), "freeing a stream");
    for (void *Memory : HostVisible)
      checkCudaUnlessGone(cudaFreeHost(Memory), "freeing pinned memory");
    checkCudaUnlessGone(cudaMemPoolDestroy(Pool), "freeing the memory pool");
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
    unsigned Flags = 0;
    checkCuda(cudaStreamGetFlags(native(Given), &Flags), "asking about a stream");
    if ((Flags & cudaStreamNonBlocking) != 0)
      HasUnorderedStream = true;
    const std::scoped_lock Guard(Lock);
    Adopted.insert(Given);
  }

  void order(Stream Earlier, Stream Later) override {
    select();
    cudaEvent_t Reached = nullptr;
    checkCudaUnlessGone(cudaEventCreateWithFlags(&Reached, cudaEventDisableTiming),
                        "creating an event");
    checkCudaUnlessGone(cudaEventRecord(Reached, native(Earlier)), "recording an event");
    checkCudaUnlessGone(cudaStreamWaitEvent(native(Later), Reached), "ordering two queues");
    checkCudaUnlessGone(cudaEventDestroy(Reached), "freeing an event");
  }

  bool isIdle(Stream On) override {
    select();
    const cudaError_t Status = cudaStreamQuery(native(On));
    checkCudaUnlessGone(Status == cudaErrorNotReady ? cudaSuccess : Status, "the work on the GPU");
    return Status != cudaErrorNotReady;
  }

  void synchronize(Stream On) override {
    select();
    checkCudaUnlessGone(cudaStreamSynchronize(native(On)), "the work on the GPU");
    noteFinished(native(On));
  }

  Timing time(Stream On, const std::function<void()> &Start) override {
    select();
    const auto Mark = [&] {
      cudaEvent_t Event = nullptr;
      checkCuda(cudaEventCreate(&Event), "creating an event");
      return Event;
    };
    cudaEvent_t Before = Mark();
    cudaEvent_t After = Mark();
    checkCuda(cudaEventRecord(Before, native(On)), "recording an event");
    Start();
    checkCuda(cudaEventRecord(After, native(On)), "recording an event");
    return [Before, After] {
      float Milliseconds = 0;
      checkCudaUnlessGone(cudaEventSynchronize(After), "the work on the GPU");
      checkCudaUnlessGone(cudaEventElapsedTime(&Milliseconds, Before, After), "reading a time");
      for (cudaEvent_t Event : {Before, After})
        checkCudaUnlessGone(cudaEventDestroy(Event), "freeing an event");
      return Milliseconds / 1e3;
    };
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
    if (Idle || HasUnorderedStream)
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
    checkCudaUnlessGone(cudaFreeAsync(Memory, Last), "freeing device memory");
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
    checkCudaUnlessGone(cudaFree(Memory), "freeing unified memory");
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
    if (HasUnorderedStream)
      synchronize(nullptr);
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
    if (Shape.Count > 1 && Shape.Pitch > WidestPitch)
      for (std::size_t Row = 0; Row < Shape.Count; ++Row)
        copy(Target + Row * Shape.Pitch, Source + Row * Shape.Pitch, {Shape.Bytes}, Way, On);
    else if (!On && Shape.Count == 1 && Shape.Bytes >= BulkCopier::LeastBytes && IsPageable())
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
    // cudaMemcpy does not wait for a copy within the device.
    if (!On && Way == Direction::WithinDevice)
      synchronize(On);
  }

  void finishDownloads(const void *Host, std::size_t Bytes) override {
    Pinned.finishDownloads(Host, Bytes);
  }

  void clear(void *Memory, std::size_t Bytes, Stream On) override {
    select();
    checkCuda(cudaMemsetAsync(Memory, 0, Bytes, native(On)), "clearing device memory");
    if (!On && HasUnorderedStream)
      synchronize(On);
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t SharedBytes, Stream On) override {
    select();

    noteLaunch(native(On));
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
    // This loads the kernel, which would otherwise count towards the time of its first launch.
    cudaFuncAttributes Unused{};
    checkCuda(cudaFuncGetAttributes(&Unused, reinterpret_cast<const void *>(Call.Kernel)),
              "loading the kernel");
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
    noteFinished(native(On));
  }

private:
  /// CUDA's current device is per thread, and the program may have changed it.
  void select() const {
    int Current = Number;
    checkCudaUnlessGone(cudaGetDevice(&Current), "selecting the GPU");
    if (Current != Number)
      checkCuda(cudaSetDevice(Number), "selecting the GPU");
  }

  void synchronizeAll() const {
    select();
    checkCudaUnlessGone(cudaDeviceSynchronize(), "the work on the GPU");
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
  std::size_t WidestPitch = 0;
  /// Some stream of the program's does not wait for the null stream by itself.
  std::atomic<bool> HasUnorderedStream{false};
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

  checkCudaUnlessGone(cudaFree(Memory), "freeing managed memory");
}

} // namespace acc2cuda::runtime
