// The memory of one GPU, which must be current in each call. Each block is a cudaMalloc of its own,
// since CUDA IPC exports nothing else. Freed blocks are kept for reuse, up to a small share of the
// GPU; CudaSurplus.h says when the rest goes back.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDAMEMORY_H
#define ACC2CUDA_RUNTIME_CUDA_CUDAMEMORY_H

#include "Runtime/Cuda/CudaStreams.h"
#include "Runtime/Cuda/CudaSurplus.h"

#include <list>
#include <map>

namespace acc2cuda::runtime {

class GpuMemory {
public:
  GpuMemory(GpuStreams &Streams, std::size_t Total) : Streams(Streams), MostKept(Total / 256) {}
  GpuMemory(const GpuMemory &) = delete;
  GpuMemory &operator=(const GpuMemory &) = delete;
  ~GpuMemory();

  /// With \p IsForOneStream, only \p On uses the block before it has caught up. Null if CUDA has
  /// no memory left.
  void *allocate(std::size_t Bytes, Stream On, bool IsForOneStream);
  /// It never waits if \p On is a queue.
  void release(void *Memory, Stream On);
  /// What is kept counts as free.
  std::size_t freeBytes();

  bool hasSurplus() const { return HasSurplus; }
  /// Whether some of that is no longer in demand.
  bool hasUnwanted();
  /// These two wait for the GPU.
  void returnUnwanted();
  void returnAll();

private:
  struct Allocation {
    char *Start = nullptr;
    /// Its size, and how much of that the program has asked for. That is zero while it is idle.
    std::size_t Bytes = 0, UsedBytes = 0;
    /// The rest is about an idle block.
    std::vector<StreamMark> Users;
    bool IsInDemand = false;
    Demand::Clock::time_point Since;
    std::list<Allocation *>::iterator ByAge;
    std::multimap<std::size_t, Allocation *>::iterator BySize;
  };

  Allocation *findIdle(std::size_t Bytes, Stream On, bool IsForOneStream);
  Allocation *firstUnwanted();
  void endIdling(Allocation &Item);
  void giveBack(Allocation &Item);

  GpuStreams &Streams;
  const std::size_t MostKept;
  std::mutex Lock;
  std::map<char *, Allocation> Blocks;
  std::multimap<std::size_t, Allocation *> Idle;
  /// The idle blocks that count towards MostKept, and those that do not. The first goes first.
  std::list<Allocation *> Kept, InDemand;
  std::size_t KeptBytes = 0;
  std::atomic<bool> HasSurplus{false};
  /// By size.
  std::map<std::size_t, Demand> Demands;
};

} // namespace acc2cuda::runtime

#endif
