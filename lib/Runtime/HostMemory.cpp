#include "Runtime/HostMemory.h"

#include "Runtime/DataEnvironment.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

namespace acc2cuda::runtime {

static constexpr std::size_t LargeBytes = 8 << 20;

/// Calls \p Work with an offset and a size for each part, on several threads if there is much.
template <typename Function> static void inParts(std::size_t Size, Function Work) {
  const std::size_t Parts = std::clamp<std::size_t>(
      std::min<std::size_t>(Size / LargeBytes, std::thread::hardware_concurrency()), 1, 8);
  const std::size_t Share = Size / Parts;
  std::vector<std::future<void>> Helpers;
  for (std::size_t Part = 0; Part + 1 < Parts; ++Part)
    Helpers.push_back(
        std::async(std::launch::async | std::launch::deferred, Work, Part * Share, Share));
  Work((Parts - 1) * Share, Size - (Parts - 1) * Share);
  for (std::future<void> &Helper : Helpers)
    Helper.get();
}

/// The system does the reading, so that a bad page is an answer and not a signal, and a memory
/// checker sees no overrun. Returns the bytes read, or -1 if the system refuses.
static ssize_t readThroughSystem(iovec Into, const iovec *From, std::size_t Count) {
  const ssize_t Read = process_vm_readv(getpid(), &Into, 1, From, Count, 0);
  return Read < 0 && errno == EFAULT ? 0 : Read;
}

std::size_t readablePages(const char *Name, Address First, std::ptrdiff_t Step, std::size_t Count) {
  constexpr std::size_t MostAtOnce = 256;
  std::size_t Done = 0;
  while (Done < Count) {
    const std::size_t Asked = std::min(Count - Done, MostAtOnce);
    std::array<iovec, MostAtOnce> Probes;
    for (std::size_t Page = 0; Page < Asked; ++Page)
      Probes[Page] = {pointerTo(First + (Done + Page) * Step), 1};
    std::array<char, MostAtOnce> Bytes;
    const ssize_t Read = readThroughSystem({Bytes.data(), Asked}, Probes.data(), Asked);
    if (Read < 0)
      failForExtent(Name);
    Done += Read;
    if (Read != static_cast<ssize_t>(Asked))
      break;
  }
  return Done;
}

HostBuffer hostBuffer(std::size_t Size) {
  if (Size < LargeBytes)
    return HostBuffer(new char[Size]);
  using Block = std::pair<std::size_t, void *>;
  static std::mutex Lock;
  static std::array<Block, 4> Spare;
  const auto Exchange = [](Block Given, std::size_t Wanted) {
    const std::scoped_lock Guard(Lock);
    std::sort(Spare.begin(), Spare.end());
    auto *Found = std::lower_bound(Spare.begin(), Spare.end(), Block{Wanted, nullptr});
    return Found == Spare.end() ? Given : std::exchange(*Found, Given);
  };
  Block Own = Exchange({}, Size);
  if (!Own.second)
    Own = {Size, mmap(nullptr, Size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)};
  if (Own.second == MAP_FAILED)
    fail("out of host memory for a copy of " + std::to_string(Size) + " bytes");
  return HostBuffer(static_cast<char *>(Own.second), [=](char *Bytes) {
    // The system takes these pages back if it needs them.
    madvise(Bytes, Own.first, MADV_FREE);
    if (const Block Smallest = Exchange(Own, 0); Smallest.second)
      munmap(Smallest.second, Smallest.first);
  });
}

HostBuffer snapshotOf(const char *Name, Range Host) {
  HostBuffer Bytes = hostBuffer(Host.size());
  std::atomic<bool> HasFailed{false};
  inParts(Host.size(), [&](std::size_t At, std::size_t Left) {
    for (ssize_t Read = 0; Left != 0 && !HasFailed; At += Read, Left -= Read) {
      const iovec From{pointerTo(Host.Begin + At), Left};
      Read = readThroughSystem({Bytes.get() + At, Left}, &From, 1);
      if (Read <= 0)
        HasFailed = true;
    }
  });
  if (HasFailed)
    failForExtent(Name);
  return Bytes;
}

bool storeChanges(char *Home, const char *Before, const char *After, std::size_t Size) {
  std::atomic<bool> HasStored{false};
  inParts(Size, [&](std::size_t First, std::size_t Count) {
    constexpr std::size_t Word = 8;
    bool Differs = false;
    for (std::size_t At = First, End = First + Count; At < End; At += Word) {
      if (End - At >= Word && std::memcmp(Before + At, After + At, Word) == 0)
        continue;
      // Another thread may be storing to a byte next to one that has changed.
      char Ignored = 0;
      for (std::size_t Byte = At; Byte < std::min(At + Word, End); ++Byte) {
        const bool IsNew = Before[Byte] != After[Byte];
        *(IsNew ? Home + Byte : &Ignored) = After[Byte];
        Differs |= IsNew;
      }
    }
    if (Differs)
      HasStored = true;
  });
  return HasStored;
}

} // namespace acc2cuda::runtime
