#include "Runtime/DataEnvironment.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::runtime {

DataEnvironment::~DataEnvironment() {
  while (Mapping *Entry = Table.any())
    remove(*Entry);
  for (const ReductionScratch &Scratch : SpareScratch) {
    Target->release(Scratch.FinishedBlocks);
    Target->release(Scratch.BlockTotals);
  }
}

void *DataEnvironment::allocate(std::size_t Bytes, const std::string &Purpose) {
  void *Memory = Target->allocate(Bytes);
  if (!Memory)
    fail("out of device memory: " + Purpose + " needs " + std::to_string(Bytes) + " bytes and " +
         std::to_string(Target->freeMemory()) + " are free");
  return Memory;
}

Mapping *DataEnvironment::find(const Clause &Item) {
  for (int Level = 0; Level < Item.Data.Rank; ++Level)
    if (Item.Data.Dimensions[Level].Count < 0)
      fail(Item.describe() + " has a negative length");
  if (!Item.hasExtent())
    return Table.targetOf(addressOf(Item.Data.Base));

  const Range Wanted = hullOf(Item.Data);
  Mapping *Entry = Table.firstOverlap(Wanted);
  if (!Entry || Entry->Host.contains(Wanted))
    return Entry;
  const bool IsOnlyPart =
      Entry->Host.End >= Wanted.End || !Table.firstOverlap({Entry->Host.End, Wanted.End});
  if (Item.Data.Kind == Section::Extent::Estimated && IsOnlyPart)
    return Entry;
  fail(Item.describe() + " is only partly present: it overlaps " + Entry->Description +
       ", mapped at " + Entry->Origin.text());
}

[[noreturn]] static void failNotPresent(const Clause &Item) {
  if (Item.hasExtent() || Item.Kind == Clause::Present)
    fail(Item.describe() + " is not present on the device");
  fail("the data that " + Item.describe() + " points to is not present on the device, and its " +
       "size is not known; name it in a data clause, as in copy(" + Item.Name + "[0:n])");
}

/// Sections that overlap get one mapping, so that they alias on the device as on the host.
void DataEnvironment::createMappings(std::vector<Clause *> Absent) {
  std::sort(Absent.begin(), Absent.end(), [](const Clause *A, const Clause *B) {
    return hullOf(A->Data).Begin < hullOf(B->Data).Begin;
  });
  for (auto First = Absent.begin(); First != Absent.end();) {
    Mapping Fresh;
    Fresh.Host = hullOf((*First)->Data);
    auto Last = std::next(First);
    for (; Last != Absent.end() && Fresh.Host.overlaps(hullOf((*Last)->Data)); ++Last)
      Fresh.Host.End = std::max(Fresh.Host.End, hullOf((*Last)->Data).End);
    Fresh.Description = (*First)->describe();
    Fresh.Origin = currentSite();
    Fresh.DeviceBegin = addressOf(allocate(Fresh.Host.size(), Fresh.Description));
    Mapping &Entry = Table.insert(std::move(Fresh));
    for (; First != Last; ++First) {
      (*First)->Entry = &Entry;
      if ((*First)->copiesIn())
        transfer(**First, Direction::ToDevice);
    }
  }
}

/// No construct or directive holds the unified memory, whose own reference is always there.
static bool isIdleUnified(const Mapping &Entry) {
  return Entry.IsUnified && Entry.StructuredCount == 0 && Entry.DynamicCount == 1;
}

void DataEnvironment::enter(std::vector<Clause> &Clauses, Lifetime Kind, bool HostWasIdle) {
  std::vector<Clause *> Absent;
  for (Clause &Item : Clauses)
    if (!find(Item) && Item.hasExtent() && Item.Kind != Clause::Present &&
        !hullOf(Item.Data).empty())
      Absent.push_back(&Item);
  createMappings(std::move(Absent));

  for (Clause &Item : Clauses) {
    Item.Entry = find(Item);
    if (!Item.Entry || !isIdleUnified(*Item.Entry) || (HostWasIdle && Item.Entry->IsPrefetched))
      continue;
    transfer(Item, Direction::ToDevice);
  }

  for (Clause &Item : Clauses) {
    Item.Entry = find(Item);
    if (!Item.Entry) {
      if (!hullOf(Item.Data).empty())
        failNotPresent(Item);
      continue;
    }
    ++(Kind == Lifetime::Structured ? Item.Entry->StructuredCount : Item.Entry->DynamicCount);
    std::vector<Address> &Bases = Item.Entry->Bases;
    const Address Base = addressOf(Item.Data.Base);
    if (Item.Data.Kind == Section::Extent::Stated &&
        std::find(Bases.begin(), Bases.end(), Base) == Bases.end() &&
        (Bases.empty() || !Item.Entry->Host.contains({Base, Base + 1})))
      Bases.push_back(Base);
  }
}

void DataEnvironment::exitStructured(std::vector<Clause> &Clauses) {
  for (const Clause &Item : Clauses)
    if (Item.Entry)
      --Item.Entry->StructuredCount;
  removeUnused(Clauses);
}

void DataEnvironment::exitDynamic(std::vector<Clause> &Clauses, bool Finalize) {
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
  std::vector<Mapping *> Unused;
  for (const Clause &Item : Clauses) {
    // Unified memory goes back only if the program says so: the next region may well want it.
    if (Item.Entry && isIdleUnified(*Item.Entry) && Item.copiesOut() &&
        Item.Data.Kind == Section::Extent::Stated)
      transfer(Item, Direction::ToHost);
    if (!Item.Entry || !Item.Entry->isUnused())
      continue;
    if (Item.copiesOut())
      transfer(Item, Direction::ToHost);
    if (std::find(Unused.begin(), Unused.end(), Item.Entry) == Unused.end())
      Unused.push_back(Item.Entry);
  }
  for (Mapping *Entry : Unused)
    remove(*Entry);
}

void DataEnvironment::remove(Mapping &Entry) {
  if (!Entry.IsUserMemory)
    Target->release(pointerTo(Entry.DeviceBegin));
  Table.erase(Entry);
}

void DataEnvironment::update(Clause &Item, bool IfPresent) {
  Item.Entry = find(Item);
  if (Item.Entry)
    transfer(Item, Item.copiesIn() ? Direction::ToDevice : Direction::ToHost);
  else if (!IfPresent && !hullOf(Item.Data).empty())
    fail(Item.describe() + " is not present on the device");
}

void DataEnvironment::transfer(const Clause &Item, Direction Way) {
  Mapping &Entry = *Item.Entry;
  const Range Hull = hullOf(Item.Data);
  if (Entry.IsUnified) {
    const Range Part = Item.hasExtent() && Entry.Host.contains(Hull) ? Hull : Entry.Host;
    Target->prefetch(pointerTo(Part.Begin), Part.size(), Way);
    Entry.IsPrefetched = Way == Direction::ToDevice;
    return;
  }
  const auto Move = [&](Address Host, const Rows &Shape) {
    void *OnHost = pointerTo(Host);
    void *OnDevice = pointerTo(Entry.toDevice(Host));
    if (Way == Direction::ToHost) {
      Target->copy(OnHost, OnDevice, Shape, Way);
      return;
    }
    Target->copy(OnDevice, OnHost, Shape, Way);
    Entry.KnownValue.clear();
    if (Shape.Bytes == Entry.Host.size() && Shape.Bytes <= MaxScalarBytes)
      Entry.KnownValue.assign(static_cast<char *>(OnHost),
                              static_cast<char *>(OnHost) + Shape.Bytes);
  };
  if (Item.hasExtent() && Entry.Host.contains(Hull))
    forEachPiece(Item.Data, Move);
  else
    Move(Entry.Host.Begin, {Entry.Host.size()});
}

void DataEnvironment::readScalar(Mapping &Entry, Range Scalar, void *Value) {
  if (!Entry.IsExposed && Entry.KnownValue.size() == Scalar.size()) {
    std::memcpy(Value, Entry.KnownValue.data(), Scalar.size());
    return;
  }
  Target->copy(Value, pointerTo(Entry.toDevice(Scalar.Begin)), {Scalar.size()}, Direction::ToHost);
  if (Scalar.size() == Entry.Host.size())
    Entry.KnownValue.assign(static_cast<char *>(Value), static_cast<char *>(Value) + Scalar.size());
}

void DataEnvironment::writeScalar(Mapping &Entry, Range Scalar, const void *Value) {
  Target->copy(pointerTo(Entry.toDevice(Scalar.Begin)), Value, {Scalar.size()},
               Direction::ToDevice);
  Entry.KnownValue.clear();
}

ReductionScratch DataEnvironment::takeScratch(std::size_t TotalsBytes) {
  ReductionScratch Scratch;
  if (SpareScratch.empty()) {
    const unsigned Zero = 0;
    Scratch.ForHost = static_cast<Mailbox *>(Target->allocateHostVisible(sizeof(Mailbox)));
    Scratch.FinishedBlocks = static_cast<unsigned *>(allocate(sizeof Zero, "a reduction"));
    Target->copy(Scratch.FinishedBlocks, &Zero, {sizeof Zero}, Direction::ToDevice);
  } else {
    Scratch = SpareScratch.back();
    SpareScratch.pop_back();
  }
  if (Scratch.TotalsBytes < TotalsBytes) {
    if (Scratch.BlockTotals)
      Target->release(Scratch.BlockTotals);
    Scratch.BlockTotals = allocate(TotalsBytes, "a reduction");
    Scratch.TotalsBytes = TotalsBytes;
  }
  return Scratch;
}

} // namespace acc2cuda::runtime
