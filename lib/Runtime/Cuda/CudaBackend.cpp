// Devices through the CUDA runtime. The null stream is CUDA's legacy default stream.
#include "Runtime/Cuda/CudaBulkCopy.h"
#include "Runtime/Cuda/CudaManaged.h"
#include "Runtime/Cuda/CudaMemory.h"
#include "Runtime/Cuda/CudaReplay.h"
#include "Runtime/Cuda/CudaResources.h"
#include "Runtime/Cuda/CudaSelection.h"
#include "Runtime/Error.h"
#include "Runtime/Modules.h"
#include "Runtime/Regions/KernelNeeds.h"

#include <cuda_runtime_api.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <set>
#include <unistd.h>
#include <utility>
#include <vector>

namespace acc2cuda::runtime {
static cudaError_t startPrefetch(const void *Memory, std::size_t Bytes, int To, cudaStream_t On) {
#if CUDART_VERSION >= 13000
  return cudaMemPrefetchAsync(
      Memory, Bytes,
      {To == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, To}, 0, On);
#else
  return cudaMemPrefetchAsync(Memory, Bytes, To, On);
#endif
}

namespace {

cudaMemcpyKind copyKind(Direction Way) {
  if (Way == Direction::WithinDevice)
    return cudaMemcpyDeviceToDevice;
  return Way == Direction::ToDevice ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
}

template <typename Shape> dim3 toDim3(const Shape &Size) {
  return {static_cast<unsigned>(Size.x), static_cast<unsigned>(Size.y),
          static_cast<unsigned>(Size.z)};
}

DeviceProperties propertiesOf(const cudaDeviceProp &Found) {
  int Version = 0;
  checkCuda(cudaDriverGetVersion(&Version), "reading the driver's version");
  return {Found.name,
          "NVIDIA",
          std::to_string(Version / 1000) + "." + std::to_string(Version % 1000 / 10),
          Found.totalGlobalMem,
          1LL * Found.multiProcessorCount * Found.maxThreadsPerMultiProcessor,
          Found.multiProcessorCount,
          Found.l2CacheSize,
          Found.sharedMemPerBlockOptin,
          Found.concurrentManagedAccess != 0};
}

class CudaDevice;

struct OpenGpus {
  static OpenGpus &get() {
    static auto &Instance = *new OpenGpus;
    return Instance;
  }

  std::recursive_mutex Lock;
  std::set<CudaDevice *> List;
};

class CudaDevice final : public Device {
public:
  /// Its GPU must be current.
  CudaDevice(int Number, const cudaDeviceProp &Found)
      : Number(Number), Properties(propertiesOf(Found)), WidestPitch(Found.memPitch) {
    const std::scoped_lock Guard(OpenGpus::get().Lock);
    OpenGpus::get().List.insert(this);
  }

  ~CudaDevice() override {
    Closing.emplace(Number);
    Background.stop();
    Repeated.flush();
    checkCudaUnlessGone(cudaDeviceSynchronize(), "the work on the GPU");
    Provided.shrinkStacks();
    for (void *Memory : HostVisible)
      checkCudaUnlessGone(cudaFreeHost(Memory), "freeing pinned memory");
    const std::scoped_lock Guard(OpenGpus::get().Lock);
    OpenGpus::get().List.erase(this);
  }

  void stopThreads() {
    Background.stop();
    Crew.stop();
  }
  std::string shortage() const { return Provided.shortage(); }

  const DeviceProperties &properties() const override { return Properties; }

  std::size_t freeMemory() override {
    const UsingGpu Current(Number);
    return Heap.freeBytes();
  }

  void *nativeDevice() override { return &Number; }

  void *nativeContext() override {
    const UsingGpu Current(Number);
    return currentContext();
  }

  Stream createStream() override {
    const UsingGpu Current(Number);
    return Streams.create();
  }

  void adoptStream(Stream Given) override { Streams.adopt(Given); }
  Stream standInFor(Stream Given) override { return Streams.standInFor(Given); }

  void order(Stream Earlier, Stream Later) override {
    const InTurn Current(*this);
    Streams.order(Earlier, Later);
  }

  bool isIdle(Stream On) override {
    const UsingGpu Current(Number);
    if (!Streams.isOwn(On))
      Repeated.flush();
    return Streams.isIdle(On);
  }

  void synchronize(Stream On) override {
    const InTurn Current(*this);
    Streams.synchronize(On);
    sweep();
  }

  Timing time(Stream On, const std::function<void()> &Start) override {
    const InTurn Current(*this);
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
    const InTurn Current(*this);
    // What a compute construct creates, only its own kernels use.
    if (void *Memory = Heap.allocate(Bytes, On, currentSite().isCompute()))
      return Memory;
    Heap.returnAll();
    Provided.shrinkStacks();
    return Heap.allocate(Bytes, On, /*IsForOneStream=*/false);
  }

  void release(void *Memory, Stream On) override {
    const InTurn Current(*this);
    Heap.release(Memory, On);
    if (Heap.hasSurplus())
      Background.wake();
  }

  void *allocateHostVisible(std::size_t Bytes) override {
    const UsingGpu Current(Number);
    void *Memory = nullptr;
    checkCuda(cudaHostAlloc(&Memory, Bytes, cudaHostAllocMapped), "allocating pinned memory");
    const std::scoped_lock Guard(Lock);
    HostVisible.push_back(Memory);
    return Memory;
  }

  void *allocateUnified(std::size_t Bytes) override {
    const UsingGpu Current(Number);
    void *Memory = nullptr;
    return hasAllocated(cudaMallocManaged(&Memory, Bytes)) ? Memory : nullptr;
  }

  void releaseUnified(void *Memory) override {
    const InTurn Current(*this);
    checkCudaUnlessGone(cudaFree(Memory), "freeing unified memory");
  }

  void prefetch(const void *Memory, std::size_t Bytes, Direction Way, Stream On) override {
    const InTurn Current(*this);
    if (Properties.HasUnifiedMemory &&
        (!hasChunksOnHost() || kindOf(Memory) == cudaMemoryTypeManaged))
      checkCuda(startPrefetch(Memory, Bytes, Way == Direction::ToHost ? cudaCpuDeviceId : Number,
                              native(On)),
                "moving unified memory");
    if (Way == Direction::ToHost && !On)
      synchronize(On);
  }

  void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                      std::size_t Bytes) override {
    const InTurn Current(*this);
    checkCuda(cudaMemcpyToSymbolAsync(Symbol, From, Bytes, Offset, cudaMemcpyDeviceToDevice),
              "filling constant memory");
    if (Streams.hasUnordered())
      synchronize(nullptr);
  }

  void setPointer(const void *Symbol, const void *Value) override {
    const UsingGpu Current(Number);
    const std::scoped_lock Guard(Lock);
    if (std::exchange(Pointers[Symbol], Value) == Value)
      return;
    Repeated.flush();
    checkCuda(cudaMemcpyToSymbol(Symbol, static_cast<const void *>(&Value), sizeof Value),
              "setting a global variable");
  }

  bool owns(const void *Address) override {
    const cudaMemoryType Kind = kindOf(Address);
    return Kind == cudaMemoryTypeDevice || Kind == cudaMemoryTypeManaged;
  }

  void copy(void *To, const void *From, const Rows &Shape, Direction Way, Stream On) override {
    const InTurn Current(*this);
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
    else if (!On && Shape.Count == 1 && Shape.Bytes >= BulkCopier::LeastBytes && IsPageable() &&
             Bulk.paysFor(Shape.Bytes))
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
    const InTurn Current(*this);
    checkCuda(cudaMemsetAsync(Memory, 0, Bytes, native(On)), "clearing device memory");
    if (!On && Streams.hasUnordered())
      synchronize(On);
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t SharedBytes, Stream On) override {
    const UsingGpu Current(Number);
    const auto *Kernel = reinterpret_cast<const void *>(Call.Kernel);
    const Needs Wanted = needsOfLaunch();
    const auto Start = [&] {
      noteLaunch(native(On), (Wanted.Flags & Recurses) != 0);
      if (SharedBytes != 0)
        checkCuda(cudaFuncSetAttribute(Kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                       static_cast<int>(SharedBytes)),
                  "asking for shared memory");
      checkLaunch(cudaLaunchKernel(Kernel, toDim3(Blocks), toDim3(Threads), Call.Arguments,
                                   SharedBytes, native(On)),
                  Kernel);
    };
    const bool IsPlain = Wanted.Flags == 0 && Wanted.FrameBytes < LargeFrameBytes;
    // The program may wait for a queue through CUDA itself, which would miss a launch held back.
    if (IsPlain && !On && SharedBytes == 0 && isShort(Blocks, Threads) && Replay::isWanted()) {
      noteLaunch(nullptr, /*Recurses=*/false);
      Repeated.launch(Call, toDim3(Blocks), toDim3(Threads));
      return;
    }
    Repeated.flush();
    if (IsPlain) {
      Start();
      return;
    }
    Provided.launch(Wanted, On, Start);
    if (Provided.hasSurplus())
      Background.wake();
  }

  const char *nameOf(const KernelCall &Call) override {
    const UsingGpu Current(Number);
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
    const InTurn Current(*this);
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
  /// Makes the GPU current, for work that comes after all launches so far.
  struct InTurn : UsingGpu {
    explicit InTurn(CudaDevice &Gpu) : UsingGpu(Gpu.Number) { Gpu.Repeated.flush(); }
  };

  /// Whether the kernel may take little longer than its launch.
  bool isShort(const Grid &Blocks, const Block &Threads) const {
    return Blocks.size() <= 4 * Properties.ResidentThreads / Threads.size();
  }

  /// Gives back what is no longer wanted, unless that would wait. Returns whether some is left.
  bool sweep() {
    const auto HasSurplus = [&] { return Heap.hasSurplus() || Provided.hasSurplus(); };
    if (!HasSurplus())
      return false;
    const UsingGpu Current(Number);
    if (Heap.hasUnwanted() && Streams.areAllIdle())
      Heap.returnUnwanted();
    if (Provided.hasUnwanted() && Streams.areAllIdle())
      Provided.shrinkStacks();
    return HasSurplus();
  }

  cudaMemoryType kindOf(const void *Address) const {
    const UsingGpu Current(Number);
    cudaPointerAttributes Found{};
    checkCuda(cudaPointerGetAttributes(&Found, Address), "asking about a pointer");
    return Found.type;
  }

  int Number;
  /// Keeps the GPU current while the other members are destroyed.
  std::optional<UsingGpu> Closing;
  DeviceProperties Properties;
  std::size_t WidestPitch;
  GpuStreams Streams;
  Replay Repeated;
  GpuMemory Heap{Streams, Properties.Memory};
  GpuResources Provided{*this};
  CopyCrew Crew;
  Staging Pinned{Crew};
  BulkCopier Bulk{Number, Crew};
  std::mutex Lock;
  std::vector<void *> HostVisible;
  /// The value of each `__device__` pointer.
  std::map<const void *, const void *> Pointers;
  Sweeper Background{[this] {
    chooseDevice(Number);
    return sweep();
  }};
};

/// The process that has started CUDA, which its forks cannot use.
std::atomic<pid_t> CudaProcess;

/// It is registered after CUDA's own exit handlers, and so runs before them.
void finishWhileCudaWorks() {
  if (getpid() != CudaProcess)
    return;
  std::unique_lock Guard(OpenGpus::get().Lock);
  for (CudaDevice *Gpu : OpenGpus::get().List)
    Gpu->stopThreads();
  Guard.unlock();
  checkLastKernels();
  destroyStaticObjects();
}

} // namespace

DeviceCensus countDevices() {
  int Count = 0;
  const cudaError_t Status = cudaGetDeviceCount(&Count);
  if (Status != cudaSuccess)
    return {0, cudaGetErrorString(Status)};
  CudaProcess = getpid();
  std::atexit(finishWhileCudaWorks);
  return {Count, Count == 0 ? "CUDA lists no device" : ""};
}

std::unique_ptr<Device> openDevice(int Number) {
  const UsingGpu Current(Number);
  checkCuda(cudaSetDevice(Number), "starting the GPU");
  cudaDeviceProp Found{};
  checkCuda(cudaGetDeviceProperties(&Found, Number), "reading the GPU's properties");
  // Making a context may have given CUDA more handlers.
  std::atexit(finishWhileCudaWorks);
  shareEarlyChunks();
  return std::make_unique<CudaDevice>(Number, Found);
}

std::string shortageOnAnyGpu() {
  const std::scoped_lock Guard(OpenGpus::get().Lock);
  for (const CudaDevice *Gpu : OpenGpus::get().List)
    if (std::string Cause = Gpu->shortage(); !Cause.empty())
      return Cause;
  return "";
}

bool isInsideKernel() { return false; }

} // namespace acc2cuda::runtime
