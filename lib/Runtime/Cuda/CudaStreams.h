// The streams of one GPU, and the order of their work. Its GPU must be current in each call.
//
// The program may destroy a stream that it has lent, and CUDA cannot tell whether it has. So such
// a stream is touched only for a queue that the program names. Otherwise all the work of the GPU
// stands in for it.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDASTREAMS_H
#define ACC2CUDA_RUNTIME_CUDA_CUDASTREAMS_H

#include "Runtime/Cuda/CudaErrors.h"
#include "Runtime/Device.h"

#include <atomic>
#include <mutex>
#include <vector>

namespace acc2cuda::runtime {

/// The work that a stream had at some time.
struct StreamMark {
  Stream On;
  cudaEvent_t Reached;
};

class GpuStreams {
public:
  GpuStreams() = default;
  GpuStreams(const GpuStreams &) = delete;
  GpuStreams &operator=(const GpuStreams &) = delete;
  ~GpuStreams();

  Stream create();
  void adopt(Stream Given);
  bool isOwn(Stream Given);
  Stream standInFor(Stream Given) { return !Given || isOwn(Given) ? Given : everyStream(); }
  /// Some stream of the program's does not wait for the null stream by itself.
  bool hasUnordered() const { return HasUnordered; }

  /// These take a stand-in too, except as \p Later.
  void order(Stream Earlier, Stream Later);
  bool isIdle(Stream On);
  void synchronize(Stream On);
  bool areAllIdle();

  /// Marks the unfinished work of all streams, for a release in \p On. It makes no stream wait.
  std::vector<StreamMark> markAll(Stream On);
  /// Takes out the marks that have been reached.
  void dropReached(std::vector<StreamMark> &Marks);
  void drop(std::vector<StreamMark> &Marks);

private:
  Stream everyStream() { return this; }
  StreamMark mark(Stream On);

  std::recursive_mutex Lock;
  std::vector<Stream> Own;
  std::vector<cudaEvent_t> SpareEvents;
  bool HasLent = false;
  std::atomic<bool> HasUnordered{false};
};

/// The context of the current GPU, as a CUcontext.
void *currentContext();

} // namespace acc2cuda::runtime

#endif
