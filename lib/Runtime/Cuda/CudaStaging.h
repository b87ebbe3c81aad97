// Copies between ordinary host memory and a GPU that leave the host free. CUDA does that only for
// pinned memory, so the data passes through pinned buffers.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDASTAGING_H
#define ACC2CUDA_RUNTIME_CUDA_CUDASTAGING_H

#include "Runtime/CopyCrew.h"
#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Device.h"

#include <atomic>
#include <list>
#include <map>
#include <mutex>

namespace acc2cuda::runtime {

class Staging {
public:
  explicit Staging(CopyCrew &Crew) : Crew(Crew) {}
  Staging(const Staging &) = delete;
  Staging &operator=(const Staging &) = delete;
  ~Staging();

  void copy(char *Host, char *Device, const Rows &Shape, Direction Way, cudaStream_t On);
  void finishDownloads(const void *Host, std::size_t Bytes);

private:
  struct Buffer {
    char *Memory = nullptr;
    /// Passed once the stream is done with the buffer.
    cudaEvent_t Done = nullptr;
    /// Where a download goes. It becomes null when the data is there.
    std::atomic<char *> Target{nullptr};
    Rows Shape{0};
    CopyCrew *Crew = nullptr;
  };

  Buffer &take(std::size_t Bytes);
  void copyPiece(char *Host, char *Device, const Rows &Shape, Direction Way, cudaStream_t On);
  static void deliver(void *Arrived);

  CopyCrew &Crew;
  std::recursive_mutex Lock;
  /// By size, with the least recently used first.
  std::map<std::size_t, std::list<Buffer>> Buffers;
};

} // namespace acc2cuda::runtime

#endif
