#include "Runtime/PresentTable.h"
#include "Runtime/ManagedHeap.h"

#include <algorithm>

namespace acc2cuda::runtime {

Mapping &PresentTable::insert(Mapping Entry) {
  const Address Key = Entry.Host.Begin;
  return Entries.emplace(Key, std::move(Entry)).first->second;
}

Mapping &PresentTable::insertUnified(Range Memory) {
  Mapping Entry;
  Entry.Host = Memory;
  Entry.DeviceBegin = Entry.Base = Memory.Begin;
  Entry.Description = std::to_string(Memory.size()) + " bytes of unified memory";
  Entry.Origin = currentSite();
  Entry.Bases = {Memory.Begin};
  Entry.DynamicCount = 1;
  Entry.IsUserMemory = Entry.IsExposed = Entry.IsUnified = true;
  return insert(std::move(Entry));
}

Mapping *PresentTable::firstOverlap(Range Host) {
  auto Next = Entries.upper_bound(Host.Begin);
  if (Mapping *Before = Next == Entries.begin() ? nullptr : &std::prev(Next)->second;
      Before && Before->Host.overlaps(Host))
    return Before;
  if (Next != Entries.end() && Next->second.Host.overlaps(Host))
    return &Next->second;
  // All of the managed heap is present, and gets its entries when they are first needed.
  const Range Managed = Host.empty() ? Range() : adoptManagedAllocation(Host.Begin);
  return Managed.empty() ? nullptr : &insertUnified(Managed);
}

Mapping *PresentTable::containing(Range Host) {
  Mapping *Entry = firstOverlap(Host);
  return Entry && Entry->Host.contains(Host) ? Entry : nullptr;
}

std::vector<Mapping *> PresentTable::overlapping(Range Host) {
  std::vector<Mapping *> Found;
  auto Next = Entries.upper_bound(Host.Begin);
  for (Next = Next == Entries.begin() ? Next : std::prev(Next);
       Next != Entries.end() && Next->first < Host.End; ++Next)
    if (Next->second.Host.overlaps(Host))
      Found.push_back(&Next->second);
  return Found;
}

bool PresentTable::covers(Range Host) {
  const Mapping *First = at(Host.Begin);
  const Mapping *Last = at(Host.End - 1);
  return First && Last &&
         (First == Last || (First->Room && First->Room == Last->Room && First->Room->IsForMembers));
}

Mapping *PresentTable::targetOf(Address Pointer) {
  const auto HasBase = [&](const Mapping &Entry) {
    return std::find(Entry.Bases.begin(), Entry.Bases.end(), Pointer) != Entry.Bases.end();
  };
  Mapping *Around = at(Pointer);
  if (Around && HasBase(*Around))
    return Around;
  // After `p[5:10]` the pointer itself is outside its data, and perhaps inside a neighbour.
  for (auto &[Begin, Entry] : Entries)
    if (HasBase(Entry))
      return &Entry;
  return Around;
}

const Mapping *PresentTable::largest() const {
  const Mapping *Found = nullptr;
  for (const auto &[Begin, Entry] : Entries)
    if (!Entry.IsUserMemory && (!Found || Entry.Host.size() > Found->Host.size()))
      Found = &Entry;
  return Found;
}

Mapping *PresentTable::withDeviceAddress(Address Device) {
  for (auto &[Begin, Entry] : Entries)
    if (Device >= Entry.DeviceBegin && Device - Entry.DeviceBegin < Entry.Host.size())
      return &Entry;
  return nullptr;
}

} // namespace acc2cuda::runtime
