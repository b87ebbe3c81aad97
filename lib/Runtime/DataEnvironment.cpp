#include "Runtime/DataEnvironment.h"

#include "Runtime/Profile/Wording.h"
#include "Runtime/Settings.h"

#include <algorithm>
#include <set>

namespace acc2cuda::runtime {

DataEnvironment::~DataEnvironment() {
  while (!Estimates.empty())
    remove(Estimates.front());
  while (Mapping *Entry = Table.any())
    remove(*Entry);
  for (const auto &[On, List] : SpareScratch) {
    for (const ReductionScratch &Scratch : List) {
      release(Scratch.FinishedBlocks);
      release(Scratch.BlockTotals);
    }
  }
}

void *DataEnvironment::allocate(std::size_t Bytes, const std::string &Purpose) {
  void *Memory = Target->allocate(Bytes, stream());
  if (!Memory) {
    const Mapping *Largest = Table.largest();
    fail(acc_error_out_of_memory,
         "out of device memory: " + Purpose + " needs " + bytesText(Bytes) + " and " +
             bytesText(Target->freeMemory()) + " are free" +
             (Largest ? "; the largest data there is " + Largest->Description + ", mapped at " +
                            Largest->Origin.text()
                      : "") +
             "; check the bounds, delete what is no longer needed, or work on a part at a time");
  }
  announceData(acc_ev_alloc, dataEvent(nullptr, Bytes, nullptr, Memory));
  return Memory;
}

void DataEnvironment::release(void *Memory) {
  announceData(acc_ev_free, dataEvent(nullptr, 0, nullptr, Memory));
  Target->release(Memory, stream());
}

void failForExtent(const std::string &Name) {
  fail(acc_error_not_present,
       "the data that '" + Name + "' points to is not present on the device, and its size is " +
           "not known; name it in a data clause, as in copy(" + Name + "[0:n])");
}

[[noreturn]] static void failNotPresent(const Clause &Item) {
  if (!Item.hasExtent() && Item.Kind != Clause::Present)
    failForExtent(Item.Name);
  fail(acc_error_not_present, Item.describe() + " is not present on the device");
}

/// No construct or directive holds the unified memory, whose own reference is always there.
static bool isIdleUnified(const Mapping &Entry) {
  return Entry.IsUnified && Entry.StructuredCount == 0 && Entry.DynamicCount == 1;
}

void DataEnvironment::hold(Clause &Item, Lifetime Kind) {
  if (!Item.Entry) {
    if (Item.Kind < Clause::NoCreate && !Item.isEstimate() && !hullOf(Item.Data).empty())
      failNotPresent(Item);
    return;
  }
  if (Item.AlwaysCopiesIn && !Item.HasCreated)
    transfer(Item, Direction::ToDevice);
  if (Item.Captures && Item.Entry->IsUnified)
    fail(acc_error_invalid_argument,
         Item.describe() +
             " is in unified memory, so 'capture' cannot give the device a copy of its own");
  ++(Kind == Lifetime::Structured ? Item.Entry->StructuredCount : Item.Entry->DynamicCount);
  if (Item.OwnerSize != 0 && Item.HasCreated && Item.Data.Rank == 1)
    std::tie(Item.Entry->Owners, Item.Entry->OwnerSize) =
        std::pair(hullOf(Item.Data), Item.OwnerSize);
  std::vector<Address> &Bases = Item.Entry->Bases;
  const Address Base = addressOf(Item.Data.Base);
  if (Item.Data.Kind == Section::Extent::Stated &&
      std::find(Bases.begin(), Bases.end(), Base) == Bases.end() &&
      (Bases.empty() || !Item.Entry->Host.contains({Base, Base + 1})))
    Bases.push_back(Base);
}

/// The usual case, which takes one search for each clause. Returns false if it does not apply.
static bool findAllWhole(std::vector<Clause> &Clauses, PresentTable &Table) {
  for (Clause &Item : Clauses) {
    const Range Wanted =
        Item.namesData() && Item.hasExtent() && !Item.isEstimate() ? hullOf(Item.Data) : Range();
    Item.Entry = Wanted.empty() ? nullptr : Table.containing(Wanted);
    if (!Item.Entry) {
      for (Clause &Other : Clauses)
        Other.Entry = nullptr;
      return false;
    }
  }
  return true;
}

void DataEnvironment::findOrCreate(std::vector<Clause> &Clauses) {
  splitAtMembers(Clauses, /*MayCreate=*/true);
  std::vector<Clause *> Absent;
  for (Clause &Item : Clauses) {
    Mapping *Entry = find(Item);
    // A kernel has one device address for one pointer.
    for (auto Other = Clauses.begin(); Item.isEstimate() && !Entry && Other != Clauses.end();
         ++Other)
      if (Other->Data.Base == Item.Data.Base)
        Entry = find(*Other);
    if (!Entry && Item.hasExtent() && Item.Kind < Clause::Present && !hullOf(Item.Data).empty())
      Absent.push_back(&Item);
    // What this directive maps is no evidence of where an estimate belongs.
    Item.Entry = Item.isEstimate() ? Entry : nullptr;
  }
  if (!Kept.empty() && !Absent.empty())
    makeRoom(Clauses, Absent);
  createMappings(Absent, Clauses);
  for (Clause &Item : Clauses)
    if (!Item.isEstimate())
      Item.Entry = find(Item);
}

void DataEnvironment::enter(std::vector<Clause> &Clauses, Lifetime Kind, bool HostWasIdle) {
  const EventSpan Entering(acc_ev_enter_data_start);
  expandRows(Clauses, /*KeepsPointers=*/true);
  giveBackFor(Clauses);
  if (!findAllWhole(Clauses, Table))
    findOrCreate(Clauses);
  for (const Clause &Item : Clauses)
    if (Item.Entry && isIdleUnified(*Item.Entry) && !(HostWasIdle && Item.Entry->IsPrefetched))
      transfer(Item, Direction::ToDevice);
  for (Clause &Item : Clauses)
    hold(Item, Kind);
  attachAll(Clauses);
}

void DataEnvironment::exitStructured(std::vector<Clause> &Clauses) {
  const EventSpan Leaving(acc_ev_exit_data_start);
  noteMoves(Clauses);
  detachAll(Clauses, Lifetime::Structured, /*Finalize=*/false);
  for (const Clause &Item : Clauses) {
    if (!Item.Entry)
      continue;
    --Item.Entry->StructuredCount;
    if (Item.Entry->Guess && Item.copiesOut())
      Item.Entry->Owed = Item.Entry->Owed.joinedWith(hullOf(Item.Data));
  }
  keep(Clauses);
  removeUnused(Clauses);
  limitKept();
}

/// A pointer with no section means its data, unless the pointer alone is present.
static void preferPointers(std::vector<Clause> &Clauses, PresentTable &Table) {
  for (Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    const Mapping *Entry =
        Item.namesData() && !Item.hasExtent() && Holder != 0 ? Table.at(Holder) : nullptr;
    if (Entry && Entry->Host.size() == sizeof(void *))
      Item.Data = section(Item.Data.Holder, 0, 1, sizeof(void *));
  }
}

void DataEnvironment::exitDynamic(std::vector<Clause> &Clauses, bool Finalize) {
  const EventSpan Leaving(acc_ev_exit_data_start);
  expandRows(Clauses, /*KeepsPointers=*/true);
  splitAtMembers(Clauses, /*MayCreate=*/false);
  preferPointers(Clauses, Table);
  detachAll(Clauses, Lifetime::Dynamic, Finalize);
  for (Clause &Item : Clauses) {
    Item.Entry = find(Item);
    if (!Item.Entry)
      continue;
    // Only acc_unmap_data ends what acc_map_data began.
    const unsigned Least = Item.Entry->IsUserMemory ? 1 : 0;
    unsigned &Count = Item.Entry->DynamicCount;
    Count = Finalize || Count <= Least ? Least : Count - 1;
  }
  removeUnused(Clauses);
}

void DataEnvironment::removeUnused(std::vector<Clause> &Clauses) {
  std::set<Mapping *> Unused;
  for (const Clause &Item : Clauses) {
    if (!Item.Entry)
      continue;
    // Unified memory goes back only if the program says so: the next region may well want it.
    const bool Ends = Item.Entry->isUnused() ||
                      (isIdleUnified(*Item.Entry) && Item.Data.Kind == Section::Extent::Stated);
    if (Item.Entry->Guess && Ends)
      copyOutChanges(*Item.Entry);
    else if (Item.AlwaysCopiesOut || (Ends && Item.copiesOut()))
      transfer(Item, Direction::ToHost);
    if (Item.Entry->isUnused())
      Unused.insert(Item.Entry);
  }
  // Queues may still be using the data, and the program may go on to free the host's copy.
  if (!Unused.empty() && !stream() && !Activity.areAllIdle())
    Activity.waitForAll(acc_async_sync);
  for (Mapping *Entry : Unused)
    remove(*Entry);
}

void DataEnvironment::update(std::vector<Clause> &Clauses, bool IfPresent) {
  const EventSpan Updating(acc_ev_update_start);
  expandRows(Clauses, /*KeepsPointers=*/false);
  splitAtMembers(Clauses, /*MayCreate=*/false);
  preferPointers(Clauses, Table);
  std::vector<Touch> Parts;
  for (Clause &Item : Clauses) {
    Item.Entry = find(Item);
    if (!Item.Entry && !IfPresent && Item.namesData() && !hullOf(Item.Data).empty())
      fail(acc_error_not_present, Item.describe() + " is not present on the device");
    if (Item.Entry)
      Parts.push_back(Item.Entry->touch(Item.hasExtent() ? hullOf(Item.Data) : Item.Entry->Host,
                                        Item.copiesIn()));
  }
  const auto Copy = [&] {
    for (const Clause &Item : Clauses)
      if (Item.Entry)
        transfer(Item, Item.copiesIn() ? Direction::ToDevice : Direction::ToHost);
  };
  // The checks follow the order that the program has asked for, so they need no overlap.
  if (Parts.empty() || stream() || settings().checks())
    Copy();
  else
    Activity.overtake(Parts, Copy);
  pointAgain(Clauses);
}

ReductionScratch DataEnvironment::takeScratch(std::size_t TotalsBytes) {
  ReductionScratch Scratch;
  if (std::vector<ReductionScratch> &Spare = SpareScratch[stream()]; Spare.empty()) {
    Scratch.ForHost = static_cast<Mailbox *>(Target->allocateHostVisible(sizeof(Mailbox)));
    Scratch.FinishedBlocks = static_cast<unsigned *>(allocate(sizeof(unsigned), "a reduction"));
    Target->clear(Scratch.FinishedBlocks, sizeof(unsigned), stream());
  } else {
    Scratch = Spare.back();
    Spare.pop_back();
  }
  if (Scratch.TotalsBytes < TotalsBytes) {
    if (Scratch.BlockTotals)
      release(Scratch.BlockTotals);
    Scratch.BlockTotals = allocate(TotalsBytes, "a reduction");
    Scratch.TotalsBytes = TotalsBytes;
  }
  return Scratch;
}

} // namespace acc2cuda::runtime
