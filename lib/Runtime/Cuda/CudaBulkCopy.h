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
  /// Below this, the threads take longer to meet than they save.
  static constexpr std::size_t LeastBytes = 2 << 20;

  BulkCopier(int Device, CopyCrew &Crew) : Device(Device), Crew(Crew) {}
  BulkCopier(const BulkCopier &) = delete;
  BulkCopier &operator=(const BulkCopier &) = delete;
  ~BulkCopier();

  /// Counts a copy of at least LeastBytes, and says whether the program's have come to enough to
  /// pay for the threads and the buffers.
  bool paysFor(std::size_t Bytes) { return (Seen += Bytes) >= 64 << 20 || Bytes >= 16 << 20; }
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
  CopyCrew &Crew;
  std::atomic<std::size_t> Seen{0};
  std::mutex Lock;
  std::vector<Lane> Lanes;
};

} // namespace acc2cuda::runtime

#endif
