#include "Runtime/Cuda/CudaBulkCopy.h"
#include "Runtime/Error.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace acc2cuda::runtime {

static constexpr std::size_t BulkPiece = 1 << 20;

struct BulkCopier::Job {
  /// The next piece, which is empty at the end.
  std::pair<std::size_t, std::size_t> take() {
    const std::size_t Offset = std::min(Taken.fetch_add(Piece), Bytes);
    return {Offset, std::min(Piece, Bytes - Offset)};
  }

  char *To;
  const char *From;
  std::size_t Bytes, Piece;
  Direction Way;
  std::atomic<std::size_t> Taken{0};
};

BulkCopier::~BulkCopier() {
  for (const Lane &Item : Lanes)
    checkCuda(cudaStreamDestroy(Item.On), "freeing a stream");
  if (!Lanes.empty())
    checkCuda(cudaFreeHost(Lanes.front().Buffers), "freeing pinned memory");
}

/// While the bus moves one buffer, the thread fills or empties the other.
cudaError_t BulkCopier::work(const Lane &Own, Job &Shared) const {
  cudaError_t Status = cudaSetDevice(Device);
  char *Current = Own.Buffers;
  char *Previous = Own.Buffers + BulkPiece;
  for (std::pair<std::size_t, std::size_t> Last; Status == cudaSuccess;
       std::swap(Current, Previous)) {
    const auto [Offset, Bytes] = Shared.take();
    const bool IsUpload = Shared.Way == Direction::ToDevice;
    if (IsUpload)
      std::memcpy(Current, Shared.From + Offset, Bytes);
    Status = cudaStreamSynchronize(Own.On);
    if (Status == cudaSuccess && Bytes != 0)
      Status = IsUpload ? cudaMemcpyAsync(Shared.To + Offset, Current, Bytes,
                                          cudaMemcpyHostToDevice, Own.On)
                        : cudaMemcpyAsync(Current, Shared.From + Offset, Bytes,
                                          cudaMemcpyDeviceToHost, Own.On);
    if (!IsUpload)
      std::memcpy(Shared.To + Last.first, Previous, Last.second);
    if (Bytes == 0)
      break;
    Last = {Offset, Bytes};
  }
  return Status;
}

void BulkCopier::copy(char *To, const char *From, std::size_t Bytes, Direction Way) {
  const std::scoped_lock Guard(Lock);
  if (Lanes.empty()) {
    Lanes.resize(CopyCrew::size());
    char *Memory = nullptr;
    checkCuda(cudaMallocHost(reinterpret_cast<void **>(&Memory), Lanes.size() * 2 * BulkPiece),
              "allocating pinned memory");
    for (Lane &Item : Lanes) {
      Item.Buffers = std::exchange(Memory, Memory + 2 * BulkPiece);
      checkCuda(cudaStreamCreateWithFlags(&Item.On, cudaStreamNonBlocking), "creating a stream");
    }
  }
  checkCuda(cudaStreamSynchronize(nullptr), "the work on the GPU");
  Job Shared{To, From, Bytes, Bytes >= 16 * BulkPiece ? BulkPiece : BulkPiece / 2, Way};
  std::vector<cudaError_t> Statuses(std::min(Lanes.size(), (Bytes - 1) / Shared.Piece + 1));
  Crew.share(Statuses.size(),
             [&](std::size_t Part) { Statuses[Part] = work(Lanes[Part], Shared); });
  for (const cudaError_t Status : Statuses)
    checkCuda(Status, "copying data");
}

} // namespace acc2cuda::runtime
