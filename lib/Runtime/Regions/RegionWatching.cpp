// What a region does for the profile, the trace and the checks.
#include "Runtime/Checks/StaleData.h"
#include "Runtime/Profile/Recording.h"
#include "Runtime/Regions/RegionState.h"

namespace acc2cuda {

using namespace runtime;

void Region::State::startWatching() {
  if (settings().HasProfiler || traces(OfRegions))
    Traced.emplace(Where);
  const SiteScope Scope(Where);
  if (settings().Profiles && (Data || Where.Kind != acc_construct_data))
    recordEntry();
}

void Region::State::startChecking() {
  Check = std::make_unique<RegionCheck>(*Data);
  // No variable of the region stands for what a member points to.
  for (const Clause &Item : Clauses) {
    const Address Target = Item.Kind == Clause::Follow && Item.Data.Holder
                               ? pointerAt(addressOf(Item.Data.Holder))
                               : 0;
    if (Mapping *Entry = Target == 0 ? nullptr : targetOf(Target); Entry && settings().ChecksData)
      checkFresh(Data->device(), *Entry, Entry->Host,
                 Contents(Item.Name, Target, Entry->Type, Entry->Host));
  }
}

void Region::State::stopWatching() {
  const SiteScope Scope(Where);
  if (Check)
    std::exchange(Check, nullptr)->afterRegion();
  if (HostStart)
    recordHostRun(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - *HostStart).count());
}

bool Region::needsHost() {
  if (Self->Check) {
    const SiteScope Scope(Self->Where);
    return Self->Check->afterDevice();
  }
  if (Self->IsEntered || Self->IsSkipped)
    return false;
  // Its `if` clause was false.
  if (Self->Where.Kind == acc_construct_wait) {
    Self->Where.Kind = acc_construct_parallel;
    Self->startWatching();
  }
  if (settings().Profiles)
    Self->HostStart = std::chrono::steady_clock::now();
  return true;
}

Region &Region::uses(Use Kind, const char *Name, const Section &Data) {
  const Range Bytes = hullOf(Data);
  if (!Self->Check) {
    const State::Access Locked(*Self);
    const Mapping *Entry = Data.Base ? Self->targetOf(addressOf(Data.Base)) : nullptr;
    const bool HasExtent = Data.Kind != Section::Extent::Unknown;
    if (Entry && (!HasExtent || Entry->Host.overlaps(Bytes))) {
      Self->Touches.push_back(Entry->touch(HasExtent ? Bytes : Entry->Host, Kind != Use::Reads));
      Self->Described.push_back(Entry);
    } else if (!Bytes.empty() && Data.Base) {
      mayUseAnyData();
    }
    return *this;
  }
  const SiteScope Scope(Self->Where);
  if (Kind >= Use::Changes) {
    Mapping *Entry =
        Self->Scalars.isBorrowed(Bytes) ? nullptr : Self->Data->table().containing(Bytes);
    Self->Check->add(Kind, Name, Data, Entry);
    return *this;
  }
  const Address Pointer = addressOf(Data.Base);
  const auto IsPrivate = [&](const auto &Copy) { return Copy.first == Pointer; };
  if (Pointer == 0 ||
      std::any_of(Self->PrivateCopies.begin(), Self->PrivateCopies.end(), IsPrivate)) {
    Self->Check->add(Kind, Name, targetOf(nullptr), nullptr);
    return *this;
  }
  Mapping *Entry = Self->targetOf(Pointer);
  Section Part = Data;
  for (const Clause &Item : Self->Clauses) {
    // Of a struct, only some members may be present.
    if (addressOf(Item.Data.Parent) == Pointer && Item.Entry)
      Entry = Item.Entry;
    if (Data.Kind == Section::Extent::Unknown && Item.Data.Base == Data.Base && Item.hasExtent() &&
        Item.Data.Kind != Section::Extent::Stated && Item.Data.Rank == 1) {
      Part = atMost(Item.Data);
      Part.Type = Data.Type;
    }
  }
  Self->Check->add(Kind, Name, Part, Entry);
  return *this;
}

Region &Region::members(const char *Layout) {
  if (Self->Check)
    Self->Check->setMembers(Layout);
  return *this;
}

} // namespace acc2cuda
