#include "Runtime/Cuda/CudaMemory.h"

#include "Runtime/Error.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

namespace acc2cuda::runtime {

/// compute-sanitizer finds an overrun only if the block ends where the data does.
static bool needsExactBlocks() {
  static const bool IsSanitized = std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
  return IsSanitized;
}

/// Sizes that differ a little share their blocks.
static std::size_t blockSizeFor(std::size_t Bytes) {
  constexpr std::size_t LargestStep = 16 << 20;
  // An atomic operation on a byte touches the word round it.
  std::size_t Step = needsExactBlocks() ? 4 : 512;
  while (!needsExactBlocks() && Step < LargestStep && Step * 32 <= Bytes)
    Step *= 2;
  return (Bytes + Step - 1) / Step * Step;
}

GpuMemory::~GpuMemory() {
  for (auto &[Start, Item] : Blocks) {
    Streams.drop(Item.Users);
    checkCudaUnlessGone(cudaFree(Start), "freeing device memory");
  }
}

GpuMemory::Allocation *GpuMemory::findIdle(std::size_t Bytes, Stream On, bool IsForOneStream) {
  const auto IsReady = [&](Allocation &Item) {
    // The null stream waits for every queue.
    const auto IsOrdered = [&](const StreamMark &User) {
      return IsForOneStream && (User.On == On || (!On && !Streams.hasUnordered()));
    };
    if (!std::all_of(Item.Users.begin(), Item.Users.end(), IsOrdered))
      Streams.dropReached(Item.Users);
    return std::all_of(Item.Users.begin(), Item.Users.end(), IsOrdered);
  };
  const std::size_t Most = needsExactBlocks() ? Bytes : Bytes + Bytes / 8;
  for (auto First = Idle.lower_bound(Bytes); First != Idle.end() && First->first <= Most;) {
    const auto End = Idle.upper_bound(First->first);
    // The newest may still be in the cache, and the oldest is the likeliest to be ready.
    for (const auto Candidate : {std::prev(End), First})
      if (IsReady(*Candidate->second))
        return Candidate->second;
    First = End;
  }
  return nullptr;
}

void GpuMemory::endIdling(Allocation &Item) {
  Streams.drop(Item.Users);
  Idle.erase(Item.BySize);
  (Item.IsInDemand ? InDemand : Kept).erase(Item.ByAge);
  KeptBytes -= Item.IsInDemand ? 0 : Item.Bytes;
  HasSurplus = KeptBytes > MostKept || !InDemand.empty();
}

void *GpuMemory::allocate(std::size_t Bytes, Stream On, bool IsForOneStream) {
  Bytes = std::max<std::size_t>(Bytes, 1);
  const std::size_t Size = blockSizeFor(Bytes);
  const std::scoped_lock Guard(Lock);
  Allocation *Item = findIdle(Size, On, IsForOneStream);
  if (Item) {
    endIdling(*Item);
  } else {
    void *Memory = nullptr;
    if (!hasAllocated(cudaMalloc(&Memory, Size)))
      return nullptr;
    Item = &Blocks[static_cast<char *>(Memory)];
    Item->Start = static_cast<char *>(Memory);
    Item->Bytes = Size;
    if (const auto Known = Demands.find(Size); Known != Demands.end())
      Known->second.noteRequest();
  }
  Item->UsedBytes = Bytes;
  return Item->Start;
}

void GpuMemory::release(void *Memory, Stream On) {
  std::unique_lock Guard(Lock);
  const auto Found = Blocks.find(static_cast<char *>(Memory));
  if (Found == Blocks.end()) {
    // `acc_free` takes the program's own cudaMalloc too.
    checkCudaUnlessGone(cudaFree(Memory), "freeing device memory");
    return;
  }
  Allocation &Item = Found->second;
  if (std::exchange(Item.UsedBytes, 0) == 0)
    fail(acc_error_invalid_argument, "the device memory has already been freed");
  Item.Users = Streams.markAll(On);
  Item.BySize = Idle.emplace(Item.Bytes, &Item);
  const auto Known = Demands.find(Item.Bytes);
  Item.IsInDemand = Known != Demands.end() && Known->second.isSteady();
  if (Item.IsInDemand) {
    Item.Since = Demand::Clock::now();
    Item.ByAge = InDemand.insert(InDemand.end(), &Item);
  } else {
    Item.ByAge = Kept.insert(Item.Bytes > MostKept ? Kept.begin() : Kept.end(), &Item);
    KeptBytes += Item.Bytes;
  }
  HasSurplus = KeptBytes > MostKept || !InDemand.empty();
  Guard.unlock();
  if (!On && HasSurplus)
    returnUnwanted();
}

GpuMemory::Allocation *GpuMemory::firstUnwanted() {
  if (KeptBytes > MostKept)
    return Kept.front();
  return !InDemand.empty() && Demand::Clock::now() - InDemand.front()->Since > Demand::Patience
             ? InDemand.front()
             : nullptr;
}

bool GpuMemory::hasUnwanted() {
  const std::scoped_lock Guard(Lock);
  return firstUnwanted() != nullptr;
}

void GpuMemory::giveBack(Allocation &Item) {
  char *Start = Item.Start;
  // CUDA does not promise that cudaFree waits for the block's users.
  checkCudaUnlessGone(cudaDeviceSynchronize(), "the work on the GPU");
  checkCudaUnlessGone(cudaFree(Start), "freeing device memory");
  endIdling(Item);
  Demands[Item.Bytes].noteReturn();
  Blocks.erase(Start);
}

void GpuMemory::returnUnwanted() {
  const std::scoped_lock Guard(Lock);
  while (Allocation *Item = firstUnwanted())
    giveBack(*Item);
}

void GpuMemory::returnAll() {
  const std::scoped_lock Guard(Lock);
  while (!Idle.empty())
    giveBack(*Idle.begin()->second);
}

std::size_t GpuMemory::freeBytes() {
  // CUDA counts whole pages, which small blocks share.
  constexpr std::uintptr_t Page = 2 << 20;
  const std::scoped_lock Guard(Lock);
  std::size_t Free = 0;
  std::size_t Total = 0;
  checkCuda(cudaMemGetInfo(&Free, &Total), "reading the free memory");
  std::uintptr_t NextPage = 0;
  for (const auto &[Start, Item] : Blocks) {
    const auto First = reinterpret_cast<std::uintptr_t>(Start);
    const std::uintptr_t End = (First + Item.Bytes + Page - 1) / Page;
    Free += (End - std::max(First / Page, std::exchange(NextPage, End))) * Page - Item.UsedBytes;
  }
  return Free;
}

} // namespace acc2cuda::runtime
