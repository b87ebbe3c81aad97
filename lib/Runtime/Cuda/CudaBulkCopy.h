// Large copies between ordinary host memory and a GPU. CUDA stages those with one thread, which is
// several times slower than the bus. Here several threads take the pieces in turn, each through
// two pinned buffers and a stream of its own.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDABULKCOPY_H
#define ACC2CUDA_RUNTIME_CUDA_CUDABULKCOPY_H

#include "Runtime/Cuda/CudaStaging.h"

#include <vector>

namespace acc2cuda::runtime {

class BulkCopier {
public:
  /// Below this, starting the threads takes longer than they save.
  static constexpr std::size_t LeastBytes = 16 << 20;

  explicit BulkCopier(int Device) : Device(Device) {}
  BulkCopier(const BulkCopier &) = delete;
  BulkCopier &operator=(const BulkCopier &) = delete;
  ~BulkCopier();

  /// Waits for the work of all queues first, and returns when the data has arrived.
  void copy(char *To, const char *From, std::size_t Bytes, Direction Way);

private:
  struct Lane {
    char *Buffers = nullptr;
    cudaStream_t On = nullptr;
  };
  struct Job;

  cudaError_t work(const Lane &Own, Job &Shared) const;

  int Device;
  std::mutex Lock;
  std::vector<Lane> Lanes;
};

} // namespace acc2cuda::runtime

#endif
