// The output, the heap and the stacks of one GPU's kernels. Its GPU must be current in each call.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDARESOURCES_H
#define ACC2CUDA_RUNTIME_CUDA_CUDARESOURCES_H

#include "Runtime/Cuda/CudaSurplus.h"
#include "Runtime/Device.h"
#include "acc2cuda/Resources.h"

#include <atomic>

namespace acc2cuda::runtime {

class GpuResources {
public:
  /// Sets the limits that the environment asks for.
  explicit GpuResources(Device &Owner);
  GpuResources(const GpuResources &) = delete;
  GpuResources &operator=(const GpuResources &) = delete;
  ~GpuResources() = default;

  /// Provides what the kernel needs, and calls \p Start. If it prints, this waits for its end.
  void launch(Needs Wanted, Stream On, const std::function<void()> &Start);

  /// Stacks take memory for all the threads that the GPU can hold, so large ones go back.
  bool hasSurplus() const { return HasLargeStacks; }
  bool hasUnwanted();
  /// This waits for the GPU.
  void shrinkStacks();
  /// Why a kernel has failed, if one of these ran out. Otherwise it is empty.
  std::string shortage() const;

private:
  void connect();
  template <typename T> void store(T &Field, T Value);
  void growHeap();
  void growStacks(Needs Wanted);

  Device &Owner;
  std::recursive_mutex Lock;
  std::mutex Printing;
  Resources *OnDevice = nullptr;
  Channel *ToHost = nullptr;
  unsigned long long *Ring = nullptr;
  bool IsHeapSized = false;
  /// The limits as they were last seen, and the one for stacks before they grew.
  std::size_t HeapBytes = 0, StackBytes = 0, UsualStackBytes = 0;
  /// The most that a kernel has asked for since then, which may be more than it got.
  std::size_t AskedStackBytes = 0;
  unsigned long long CheckedStackBytes = 0;
  std::atomic<bool> HasLargeStacks{false};
  Demand ForStacks;
  Demand::Clock::time_point StacksUsed;
};

} // namespace acc2cuda::runtime

#endif
