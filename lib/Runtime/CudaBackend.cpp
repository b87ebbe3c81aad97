// Devices through the CUDA runtime. All work goes to the default stream.
#include "Runtime/Device.h"
#include "Runtime/Error.h"

#include <cuda_runtime_api.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace acc2cuda::runtime {
namespace {

void checkCuda(cudaError_t Status, const char *Action) {
  if (Status != cudaSuccess)
    fail(std::string(Action) + " failed: " + cudaGetErrorString(Status) + " (" +
         cudaGetErrorName(Status) + ")");
}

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
  }

  ~CudaDevice() override {
    synchronize();
    for (void *Memory : HostVisible)
      checkCuda(cudaFreeHost(Memory), "freeing pinned memory");
    checkCuda(cudaMemPoolDestroy(Pool), "freeing the memory pool");
  }

  const DeviceProperties &properties() const override { return Properties; }

  std::size_t freeMemory() override {
    synchronize();
    checkCuda(cudaMemPoolTrimTo(Pool, 0), "trimming the memory pool");
    std::size_t Free = 0;
    std::size_t Total = 0;
    checkCuda(cudaMemGetInfo(&Free, &Total), "reading the free memory");
    return Free;
  }

  void *allocate(std::size_t Bytes) override {
    if (Bytes > Properties.Memory)
      return nullptr;
    select();
    void *Memory = nullptr;
    return hasAllocated(cudaMallocFromPoolAsync(&Memory, Bytes, Pool, nullptr)) ? Memory : nullptr;
  }

  void release(void *Memory) override {
    select();
    checkCuda(cudaFreeAsync(Memory, nullptr), "freeing device memory");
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

  void prefetch(const void *Memory, std::size_t Bytes, Direction Way) override {
    select();
    const cudaMemLocation Place{
        Way == Direction::ToHost ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, Number};
    checkCuda(cudaMemPrefetchAsync(Memory, Bytes, Place, 0, nullptr), "moving unified memory");
    if (Way == Direction::ToHost)
      synchronize();
  }

  void copyToConstant(const void *Symbol, std::size_t Offset, const void *From,
                      std::size_t Bytes) override {
    select();
    checkCuda(cudaMemcpyToSymbolAsync(Symbol, From, Bytes, Offset, cudaMemcpyDeviceToDevice),
              "filling constant memory");
  }

  bool mayOwn(const void * /*Address*/) override { return true; }

  void copy(void *To, const void *From, const Rows &Shape, Direction Way) override {
    select();
    checkCuda(Shape.Count == 1 ? cudaMemcpy(To, From, Shape.Bytes, copyKind(Way))
                               : cudaMemcpy2D(To, Shape.Pitch, From, Shape.Pitch, Shape.Bytes,
                                              Shape.Count, copyKind(Way)),
              "copying data");
  }

  void launch(const KernelCall &Call, const Grid &Blocks, const Block &Threads,
              std::size_t SharedBytes) override {
    select();
    if (SharedBytes != 0)
      checkCuda(cudaFuncSetAttribute(reinterpret_cast<const void *>(Call.Kernel),
                                     cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(SharedBytes)),
                "asking for shared memory");
    checkCuda(cudaLaunchKernel(reinterpret_cast<const void *>(Call.Kernel), toDim3(Blocks),
                               toDim3(Threads), Call.Arguments, SharedBytes, nullptr),
              "launching the kernel");
  }

  void synchronize() override {
    select();
    checkCuda(cudaStreamSynchronize(nullptr), "the work on the GPU");
  }

  void await(const Mailbox &Box) override {
    // A longer kernel gains little from this, and one that has failed never answers.
    const auto Deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(1);
    while ((Box.Words[0] & Box.Words[1] & Mailbox::Mark) == 0)
      if (std::chrono::steady_clock::now() > Deadline) {
        synchronize();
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

  int Number;
  DeviceProperties Properties;
  cudaMemPool_t Pool = nullptr;
  std::vector<void *> HostVisible;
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

} // namespace acc2cuda::runtime
