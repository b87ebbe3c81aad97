#include "Runtime/Cuda/CudaStaging.h"

#include <algorithm>

namespace acc2cuda::runtime {

static constexpr std::size_t SmallestBuffer = 4 << 10, LargestBuffer = 4 << 20;
/// With this many buffers of one size in flight, the host waits for the oldest.
static constexpr std::size_t MostBuffers = 128;

Staging::~Staging() {
  for (auto &[Size, List] : Buffers) {
    for (const Buffer &Item : List) {
      checkCuda(cudaEventDestroy(Item.Done), "freeing an event");
      checkCuda(cudaFreeHost(Item.Memory), "freeing pinned memory");
    }
  }
}

Staging::Buffer &Staging::take(std::size_t Bytes) {
  std::size_t Size = SmallestBuffer;
  while (Size < Bytes)
    Size *= 4;
  std::list<Buffer> &List = Buffers[Size];
  if (List.size() == MostBuffers ||
      (!List.empty() && cudaEventQuery(List.front().Done) != cudaErrorNotReady)) {
    checkCuda(cudaEventSynchronize(List.front().Done), "the work on the GPU");
    List.splice(List.end(), List, List.begin());
    return List.back();
  }
  Buffer &New = List.emplace_back();
  New.Crew = &Crew;
  checkCuda(cudaMallocHost(reinterpret_cast<void **>(&New.Memory), Size),
            "allocating pinned memory");
  checkCuda(cudaEventCreateWithFlags(&New.Done, cudaEventDisableTiming), "creating an event");
  return New;
}

/// CUDA calls it on a thread of its own, in the order of the stream.
void Staging::deliver(void *Arrived) {
  Buffer &Item = *static_cast<Buffer *>(Arrived);
  const Rows &Shape = Item.Shape;
  for (std::size_t Row = 0; Row < Shape.Count; ++Row)
    Item.Crew->copy(Item.Target + Row * Shape.Pitch, Item.Memory + Row * Shape.Bytes, Shape.Bytes);
  Item.Target = nullptr;
}

void Staging::copyPiece(char *Host, char *Device, const Rows &Shape, Direction Way,
                        cudaStream_t On) {
  Buffer &Item = take(Shape.Bytes * Shape.Count);
  const std::size_t Pitch = Shape.Count == 1 ? Shape.Bytes : Shape.Pitch;
  if (Way == Direction::ToDevice) {
    for (std::size_t Row = 0; Row < Shape.Count; ++Row)
      Crew.copy(Item.Memory + Row * Shape.Bytes, Host + Row * Pitch, Shape.Bytes);
    checkCuda(cudaMemcpy2DAsync(Device, Pitch, Item.Memory, Shape.Bytes, Shape.Bytes, Shape.Count,
                                cudaMemcpyHostToDevice, On),
              "copying data");
  } else {
    Item.Shape = Shape;
    Item.Target = Host;
    checkCuda(cudaMemcpy2DAsync(Item.Memory, Shape.Bytes, Device, Pitch, Shape.Bytes, Shape.Count,
                                cudaMemcpyDeviceToHost, On),
              "copying data");
    checkCuda(cudaLaunchHostFunc(On, deliver, &Item), "copying data");
  }
  checkCuda(cudaEventRecord(Item.Done, On), "recording an event");
}

void Staging::copy(char *Host, char *Device, const Rows &Shape, Direction Way, cudaStream_t On) {
  const std::scoped_lock Guard(Lock);
  if (Way == Direction::ToDevice)
    finishDownloads(Host, Shape.reach());
  const std::size_t RowsAtOnce = std::max<std::size_t>(1, LargestBuffer / Shape.Bytes);
  for (std::size_t Row = 0; Row < Shape.Count; Row += RowsAtOnce) {
    for (std::size_t Byte = 0; Byte < Shape.Bytes; Byte += LargestBuffer) {
      const std::size_t Offset = Row * Shape.Pitch + Byte;
      copyPiece(Host + Offset, Device + Offset,
                {std::min(LargestBuffer, Shape.Bytes - Byte),
                 std::min(RowsAtOnce, Shape.Count - Row), Shape.Pitch},
                Way, On);
    }
  }
}

void Staging::finishDownloads(const void *Host, std::size_t Bytes) {
  const std::scoped_lock Guard(Lock);
  const auto *Begin = static_cast<const char *>(Host);
  for (auto &[Size, List] : Buffers)
    for (const Buffer &Item : List)
      if (const char *Target = Item.Target;
          Target && Target < Begin + Bytes && Begin < Target + Item.Shape.reach())
        checkCuda(cudaEventSynchronize(Item.Done), "the work on the GPU");
}

} // namespace acc2cuda::runtime
