// Which host memory has a copy on one device.
#ifndef ACC2CUDA_RUNTIME_PRESENTTABLE_H
#define ACC2CUDA_RUNTIME_PRESENTTABLE_H

#include "Runtime/Error.h"
#include "acc2cuda/Section.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace acc2cuda::runtime {

/// Addresses are integers here, since a base pointer may lie outside its object.
using Address = std::uintptr_t;

inline Address addressOf(const volatile void *Pointer) {
  return reinterpret_cast<Address>(Pointer);
}
// NOLINTNEXTLINE(performance-no-int-to-ptr)
inline void *pointerTo(Address Value) { return reinterpret_cast<void *>(Value); }

/// The value of the host's pointer at \p Holder.
inline Address pointerAt(Address Holder) {
  Address Value = 0;
  std::memcpy(&Value, pointerTo(Holder), sizeof Value);
  return Value;
}

struct Range {
  Address Begin = 0, End = 0;

  std::size_t size() const { return End - Begin; }
  bool empty() const { return Begin == End; }
  bool contains(Range Other) const { return Begin <= Other.Begin && Other.End <= End; }
  /// The smallest range that holds both.
  Range joinedWith(Range Other) const {
    return empty() ? Other : Range{std::min(Begin, Other.Begin), std::max(End, Other.End)};
  }
  Range within(Range Other) const {
    return overlaps(Other) ? Range{std::max(Begin, Other.Begin), std::min(End, Other.End)}
                           : Range{Begin, Begin};
  }
  bool overlaps(Range Other) const {
    return Begin < Other.End && Other.Begin < End && !empty() && !Other.empty();
  }
};

/// What some work does to the device copy of a range of the host's memory.
struct Touch {
  Range Host;
  bool Writes;

  static Touch everything() { return {{0, ~Address{0}}, true}; }
  bool conflictsWith(const Touch &Other) const {
    return (Writes || Other.Writes) && Host.overlaps(Other.Host);
  }
};

/// A pointer whose device copy holds a device address.
struct Attachment {
  Address Target = 0;
  unsigned Count = 0;
  /// Set if a kernel has stored Target. The next download gives the host's pointer this value.
  std::optional<Address> MovedTo = std::nullopt;
  /// The value that the host's pointer had then.
  Address MovedFrom = 0;
};

/// Device memory laid out like a range of the host's. Mappings share one where a kernel reaches
/// them through one pointer, as it does the members of a struct.
struct Allocation {
  void *Memory;
  Range Host;
  Address DeviceBegin;
  /// It has room for members that are not yet present.
  bool IsForMembers;
  unsigned Users = 0;

  Address toDevice(Address HostAddress) const { return DeviceBegin + (HostAddress - Host.Begin); }
};

using HostBuffer = std::shared_ptr<char[]>;

/// What a mapping keeps if it holds an estimated section. Such a mapping is in no table, since its
/// bytes may be those of other objects.
struct Estimate {
  /// The sections that it serves. It holds the part of them that the host can read.
  Range Asked;
  /// The bytes that the device was given, which tell what the kernels have changed. It may be null
  /// if they change nothing.
  HostBuffer Given;
  /// Some of them came from other mappings.
  bool Borrows = false;
};

struct Mapping {
  Range Host;
  Address DeviceBegin = 0;
  /// Null for memory that is the program's own.
  std::shared_ptr<Allocation> Room;
  std::unique_ptr<Estimate> Guess;
  /// The clause that made it, for messages.
  std::string Description;
  const char *Name = nullptr;
  /// The address and the type of that clause's element zero. The type may be null.
  Address Base = 0;
  const ElementType *Type = nullptr;
  Site Origin;
  unsigned StructuredCount = 0;
  unsigned DynamicCount = 0;
  /// The device memory is the program's own, from acc_map_data.
  bool IsUserMemory = false;
  /// Host and device share it, so that clauses only say where it should be.
  bool IsUnified = false;
  /// It was last moved to the device.
  bool IsPrefetched = false;
  /// A KeptData holds it, and it is out of date until Region::settleGrids.
  bool IsSwapped = false;
  /// The part that still has to be copied out, of an estimate or while a KeptData holds it.
  Range Owed;
  /// The pointers through which it was mapped, as in `Base[5:10]`.
  std::vector<Address> Bases;
  /// The device's bytes, while they are known without asking it. Kept for scalars only.
  std::vector<char> KnownValue;
  /// The program has its device address, so the bytes can change at any time.
  bool IsExposed = false;
  /// The objects in it that own other data, and the size of each.
  Range Owners;
  std::size_t OwnerSize = 0;
  /// By the host address of each pointer.
  std::map<Address, Attachment> Attached;
  /// For ACC2CUDA_CHECK=data: the host's bytes as they were when last copied, and where that was.
  std::vector<char> Shadow;
  Site LastCopied;

  Address toDevice(Address HostAddress) const { return DeviceBegin + (HostAddress - Host.Begin); }
  /// Whoever has its device address may use it at any time, and in any way.
  Touch touch(Range Part, bool Writes) const {
    return IsExposed ? Touch::everything() : Touch{Part, Writes};
  }
  bool isLaidOutLike(const Mapping &Other) const { return toDevice(0) == Other.toDevice(0); }
  bool isUnused() const { return StructuredCount == 0 && DynamicCount == 0; }
};

/// Not thread-safe: its DataEnvironment holds the lock.
class PresentTable {
public:
  /// \p Entry must overlap no other.
  Mapping &insert(Mapping Entry);
  /// Adds memory that host and device share.
  Mapping &insertUnified(Range Memory);
  void erase(const Mapping &Entry) { Entries.erase(Address{Entry.Host.Begin}); }

  Mapping *firstOverlap(Range Host);
  /// In the order of their addresses.
  std::vector<Mapping *> overlapping(Range Host);
  Mapping *containing(Range Host);
  /// Whether one mapping holds \p Host, or members of one struct hold both its ends.
  bool covers(Range Host);
  Mapping *at(Address Byte) { return containing({Byte, Byte + 1}); }
  /// The mapping that a pointer variable with this value refers to.
  Mapping *targetOf(Address Pointer);
  Mapping *withDeviceAddress(Address Device);
  /// Of those with memory of their own. Null if there is none.
  const Mapping *largest() const;
  Mapping *any() { return Entries.empty() ? nullptr : &Entries.begin()->second; }

private:
  std::map<Address, Mapping> Entries;
};

} // namespace acc2cuda::runtime

#endif
