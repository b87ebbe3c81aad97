// OpenARC's routines for memory that host and device share. Where there is none they return host
// memory, on which data clauses then act as usual.
#include "Runtime/DeviceSelection.h"
#include "openacc.h"

#include <cstdlib>
#include <cstring>

namespace acc2cuda::runtime {
namespace {

/// What these routines have handed out.
struct UnifiedBlocks {
  struct Entry {
    std::size_t Bytes;
    /// The device that manages it, or -1 for host memory.
    int Device;
  };

  static UnifiedBlocks &get() {
    static auto &Instance = *new UnifiedBlocks;
    return Instance;
  }

  bool holds(const void *Pointer) const {
    const auto After = Entries.upper_bound(addressOf(Pointer));
    return After != Entries.begin() &&
           addressOf(Pointer) - std::prev(After)->first < std::prev(After)->second.Bytes;
  }

  std::mutex Lock;
  std::map<Address, Entry> Entries;
};

bool usesUnifiedMemory(DataEnvironment *Data) {
  const char *Setting = std::getenv("OPENARCRT_UNIFIEDMEM");
  return Data && Data->device().properties().HasUnifiedMemory &&
         !(Setting && std::strcmp(Setting, "0") == 0);
}

void *allocateUnified(DataEnvironment &Data, std::size_t Bytes) {
  const std::size_t Free = Data.device().freeMemory();
  void *Memory = Bytes <= Free ? Data.device().allocateUnified(Bytes) : nullptr;
  if (!Memory)
    fail(acc_error_out_of_memory, "out of device memory: " + std::to_string(Bytes) +
                                      " bytes of unified memory were asked for and " +
                                      std::to_string(Free) + " are free");
  const Range Block{addressOf(Memory), addressOf(Memory) + Bytes};
  if (const Mapping *Old = Data.table().firstOverlap(Block))
    fail("the program has freed " + Old->Description + ", mapped at " + Old->Origin.text() +
         ", which is still present");
  Data.table().insertUnified(Block);
  return Memory;
}

void *create(const char *Routine, const void *Host, std::size_t Bytes, bool Copies,
             bool MayBePresent) {
  const SiteScope Scope({Routine});
  UnifiedBlocks &Blocks = UnifiedBlocks::get();
  const std::scoped_lock Guard(Blocks.Lock);
  if (MayBePresent && Blocks.holds(Host))
    return const_cast<void *>(Host);
  if (Bytes == 0)
    fail("the size is zero");
  DataEnvironment *Data = currentEnvironment();
  const bool IsUnified = usesUnifiedMemory(Data);
  void *Memory = nullptr;
  if (IsUnified) {
    const auto Locked = Data->lock();
    Memory = allocateUnified(*Data, Bytes);
  } else {
    Memory = std::malloc(Bytes);
  }
  if (!Memory)
    fail("out of host memory: " + std::to_string(Bytes) + " bytes were asked for");
  if (Copies && Host)
    std::memcpy(Memory, Host, Bytes);
  Blocks.Entries[addressOf(Memory)] = {Bytes, IsUnified ? currentSelection().Number : -1};
  return Memory;
}

void destroy(const char *Routine, void *Pointer) {
  const SiteScope Scope({Routine});
  UnifiedBlocks &Blocks = UnifiedBlocks::get();
  const std::scoped_lock Guard(Blocks.Lock);
  const auto Block = Blocks.Entries.extract(addressOf(Pointer));
  if (!Block && Blocks.holds(Pointer))
    fail("the pointer is inside a block, and not at its start");
  const bool IsUnified = Block && Block.mapped().Device >= 0;
  if (DataEnvironment *Data =
          IsUnified ? &environmentOf(Block.mapped().Device) : currentEnvironment()) {
    const auto Locked = Data->lock();
    if (Mapping *Entry = Data->table().at(addressOf(Pointer))) {
      if (Entry->StructuredCount != 0)
        fail("a data or compute region still uses the memory");
      Data->remove(*Entry);
    }
    if (IsUnified)
      Data->device().releaseUnified(Pointer);
  }
  if (!IsUnified)
    std::free(Pointer);
}

} // namespace

extern "C" {

void *acc_create_unified(const void *Host, size_t Bytes) {
  return create(__func__, Host, Bytes, /*Copies=*/false, /*MayBePresent=*/false);
}
void *acc_pcreate_unified(const void *Host, size_t Bytes) {
  return create(__func__, Host, Bytes, /*Copies=*/false, /*MayBePresent=*/true);
}
void *acc_present_or_create_unified(const void *Host, size_t Bytes) {
  return acc_pcreate_unified(Host, Bytes);
}

void *acc_copyin_unified(const void *Host, size_t Bytes) {
  return create(__func__, Host, Bytes, /*Copies=*/true, /*MayBePresent=*/false);
}
void *acc_pcopyin_unified(const void *Host, size_t Bytes) {
  return create(__func__, Host, Bytes, /*Copies=*/true, /*MayBePresent=*/true);
}
void *acc_present_or_copyin_unified(const void *Host, size_t Bytes) {
  return acc_pcopyin_unified(Host, Bytes);
}

void acc_delete_unified(void *Pointer, size_t /*Bytes*/) { destroy(__func__, Pointer); }
void acc_copyout_unified(void *Pointer, size_t /*Bytes*/) { destroy(__func__, Pointer); }

} // extern "C"
} // namespace acc2cuda::runtime
