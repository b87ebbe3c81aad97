// The data of a region.
#include "Runtime/DeviceSelection.h"
#include "Runtime/RegionState.h"

#include <algorithm>

namespace acc2cuda {

using namespace runtime;

thread_local Region::State *Region::State::Innermost = nullptr;
thread_local Region::State *Region::State::Unfinished = nullptr;

/// The nearest clause that names this pointer.
const Clause *Region::State::clauseFor(Address Pointer) const {
  const Clause *Found = nullptr;
  for (const Clause &Item : Clauses) {
    if (addressOf(Item.Data.Base) != Pointer)
      continue;
    if (Found && Found->Entry && Item.Entry && Found->Entry != Item.Entry)
      fail(Found->describe() + " and " + Item.describe() + " are separate copies on the device, " +
           "which a kernel cannot reach through one pointer; map one section that holds both");
    if (!Found || !Found->Entry)
      Found = &Item;
  }
  if (Found && Found->Entry)
    return Found;
  const Clause *Enclosing = Outer && Outer->Data == Data ? Outer->clauseFor(Pointer) : nullptr;
  return Enclosing ? Enclosing : Found;
}

Mapping *Region::State::targetOf(Address Pointer) {
  for (auto &[Base, Copy] : PrivateCopies)
    if (Base == Pointer)
      return &Copy;
  const Clause *Named = clauseFor(Pointer);
  return Named && Named->Entry ? Named->Entry : Data->table().targetOf(Pointer);
}

Region::Region(const char *File, int Line) : Self(new State) {
  // Growing these one by one would be much of what a small region costs.
  Self->Clauses.reserve(4);
  Self->Translated.reserve(8);
  Self->Where = {File, Line};
  const SiteScope Scope(Self->Where);
  Self->Data = currentEnvironment();
  Self->Previous.reset(std::exchange(State::Unfinished, nullptr));
  Self->HasRunningKernels = Self->Previous != nullptr;
}

Region::~Region() {
  if (Self->Previous)
    std::exchange(Self->Previous, nullptr)->collect();
  if (Self->IsEntered) {
    if (!Self->LeavesWait)
      Self->wait();
    const State::Access Locked(*Self);
    Self->Scalars.endLoans(*Self->Data);
    Self->Data->exitStructured(Self->Clauses);
    for (const auto &[Base, Copy] : Self->PrivateCopies)
      Self->Data->device().release(pointerTo(Copy.DeviceBegin));
    State::Innermost = Self->Outer;
  }
  if (Self->LeavesWait)
    State::Unfinished = Self;
  else
    delete Self;
}

Region &Region::copy(const char *Name, const Section &Data) {
  Self->add(Clause::Copy, Name, Data);
  return *this;
}

Region &Region::copyin(const char *Name, const Section &Data) {
  Self->add(Clause::CopyIn, Name, Data);
  return *this;
}

Region &Region::copyout(const char *Name, const Section &Data) {
  Self->add(Clause::CopyOut, Name, Data);
  return *this;
}

Region &Region::create(const char *Name, const Section &Data) {
  Self->add(Clause::Create, Name, Data);
  return *this;
}

Region &Region::present(const char *Name, const Section &Data) {
  Self->add(Clause::Present, Name, Data);
  return *this;
}

Region &Region::discard(const char *Name, const Section &Data) {
  Self->add(Clause::Delete, Name, Data);
  return *this;
}

Region &Region::firstprivate(const char *Name, const Section &Data) {
  Mapping Copy;
  Copy.Host = hullOf(Data);
  if (!Self->Data || Copy.Host.empty())
    return *this;
  const State::Access Locked(*Self);
  void *Memory = Self->Data->allocate(Copy.Host.size(), "'" + std::string(Name) + "'");
  Self->Data->device().copy(Memory, pointerTo(Copy.Host.Begin), {Copy.Host.size()},
                            Direction::ToDevice);
  Copy.DeviceBegin = addressOf(Memory);
  Self->PrivateCopies.emplace_back(addressOf(Data.Base), std::move(Copy));
  return *this;
}

Region &Region::borrowBytes(const char *Name, const Section &Scalar) {
  if (Self->Data) {
    const State::Access Locked(*Self);
    Self->Scalars.addBorrowed(Name, hullOf(Scalar));
    Self->Scalars.startLoans(*Self->Data);
  }
  return *this;
}

bool Region::enter() {
  if (!Self->Data)
    return false;
  const State::Access Locked(*Self);
  for (Clause &Item : Self->Clauses) {
    // A bare pointer means the section that an enclosing construct gave it, which may be empty.
    const Clause *Enclosing = !Item.hasExtent() && State::Innermost
                                  ? State::Innermost->clauseFor(addressOf(Item.Data.Base))
                                  : nullptr;
    if (Enclosing && !Enclosing->Entry && !Self->Data->find(Item))
      Item.Data = Enclosing->Data;
  }
  Self->Data->enter(Self->Clauses, Lifetime::Structured, /*HostWasIdle=*/Self->Previous != nullptr);
  Self->Scalars.startLoans(*Self->Data);
  Self->IsEntered = true;
  Self->Outer = std::exchange(State::Innermost, Self);
  return true;
}

void Region::enterData() {
  if (!Self->Data)
    return;
  const State::Access Locked(*Self);
  Self->Data->enter(Self->Clauses, Lifetime::Dynamic);
}

void Region::exitData(bool Finalize) {
  if (!Self->Data)
    return;
  const State::Access Locked(*Self);
  Self->Data->exitDynamic(Self->Clauses, Finalize);
}

void Region::update(bool IfPresent) {
  if (!Self->Data)
    return;
  const State::Access Locked(*Self);
  for (Clause &Item : Self->Clauses)
    Self->Data->update(Item, IfPresent);
}

void *Region::deviceAddress(const char *Name, const volatile void *Host) {
  const Address Pointer = addressOf(Host);
  if (Pointer == 0)
    return nullptr;
  const State::Access Locked(*Self);
  Mapping *Entry = Self->targetOf(Pointer);
  // A pointer that is only compared marks the end of this region's data, whatever lies beyond.
  for (const Clause &Item : Self->Clauses)
    if (!Name && Item.Entry && Item.Entry->Host.End == Pointer && !Self->clauseFor(Pointer))
      Entry = Item.Entry;
  // A kernel may compare with the end of an array, and may be given an empty one.
  if (!Entry)
    Entry = Self->Data->table().containing({Pointer - 1, Pointer});
  if (!Entry && (!Name || Self->clauseFor(Pointer))) {
    Self->Translated.push_back(Pointer);
    return pointerTo(Pointer);
  }
  if (!Entry)
    fail("the data that '" + std::string(Name) + "' refers to is not present on the device");
  if (const char *Scalar = Self->Scalars.borrowedFrom(*Entry);
      Scalar && Name && !Entry->KnownValue.empty())
    fail("'" + std::string(Name) + "' points to '" + Scalar +
         "', which the region also uses by name; use one of the two");
  Entry->KnownValue.clear();
  Self->Translated.push_back(Entry->toDevice(Pointer));
  return pointerTo(Self->Translated.back());
}

void *Region::sharedCell(const Section &Scalar) {
  const State::Access Locked(*Self);
  return Self->Scalars.sharedCell(*Self->Data, hullOf(Scalar));
}

Region::ReductionSpace Region::reductionSpace(const Section &Scalar, long long Blocks) {
  const State::Access Locked(*Self);
  void *DeviceCopy = nullptr;
  const ReductionScratch Scratch =
      Self->Scalars.reduction(*Self->Data, hullOf(Scalar), Blocks, DeviceCopy);
  return {DeviceCopy, Scratch.ForHost, Scratch.BlockTotals, Scratch.FinishedBlocks};
}

bool Region::disjoint(std::initializer_list<Section> Written, std::initializer_list<Section> Read) {
  const State::Access Locked(*Self);
  std::vector<Range> Ranges;
  for (const std::initializer_list<Section> &List : {Written, Read}) {
    for (const Section &Part : List) {
      if (Part.Kind != Section::Extent::Unknown || !Part.Base) {
        Ranges.push_back(hullOf(Part));
        continue;
      }
      // A kernel stays inside the mapping. Without one, it is a device pointer to anywhere.
      const Mapping *Entry = Self->targetOf(addressOf(Part.Base));
      Ranges.push_back(Entry ? Entry->Host : Range{0, ~Address{0}});
    }
  }
  for (std::size_t First = 0; First < Written.size(); ++First)
    for (std::size_t Second = First + 1; Second < Ranges.size(); ++Second)
      if (Ranges[First].overlaps(Ranges[Second]))
        return false;
  return true;
}

} // namespace acc2cuda
