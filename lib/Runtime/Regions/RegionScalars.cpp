#include "Runtime/Regions/RegionScalars.h"

#include "Runtime/Checks/StaleData.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::runtime {

/// Leaves an equal value alone, since other host threads may be reading the variable.
static void storeIfDifferent(Range Scalar, const void *Value) {
  if (std::memcmp(pointerTo(Scalar.Begin), Value, Scalar.size()) != 0)
    std::memcpy(pointerTo(Scalar.Begin), Value, Scalar.size());
}

/// Whether \p Scalar is on the device only as a part of other data that compute constructs have put
/// there. That data may never be copied back, while the scalar's own implicit clause is `copy`.
static bool isGuest(const DataEnvironment &Data, const Mapping &Entry, Range Scalar,
                    const std::vector<Clause> &Clauses) {
  bool IsNew = false;
  for (const Clause &Given : Clauses) {
    if (Given.Entry != &Entry)
      continue;
    const ElementType *Type = Given.Data.Type;
    if (Given.Data.Kind == Section::Extent::Stated && Scalar.contains(hullOf(Given.Data)) && Type &&
        Type->Kind != ElementType::Other)
      return false;
    IsNew |= Given.HasCreated;
  }
  return IsNew || Data.isKept(Entry);
}

void RegionScalars::borrowIfGuest(DataEnvironment &Data, Range Scalar,
                                  const std::vector<Clause> &Clauses) {
  const Mapping *Entry = isBorrowed(Scalar) ? nullptr : Data.table().containing(Scalar);
  if (!Entry || !isGuest(Data, *Entry, Scalar, Clauses))
    return;
  start(Data, Loans.emplace_back(Loan{nullptr, Scalar}), Clauses);
}

void RegionScalars::borrow(DataEnvironment &Data, const char *Name, Range Scalar) {
  start(Data, Loans.emplace_back(Loan{Name, Scalar}), {});
}

void RegionScalars::startLoans(DataEnvironment &Data, const std::vector<Clause> &Clauses) {
  for (Loan &Item : Loans)
    if (!Item.Entry)
      start(Data, Item, Clauses);
}

void RegionScalars::start(DataEnvironment &Data, Loan &Item, const std::vector<Clause> &Clauses) {
  if (Data.stream())
    Data.device().finishDownloads(pointerTo(Item.Scalar.Begin), Item.Scalar.size());
  Item.Entry = Data.table().containing(Item.Scalar);
  if (Item.Entry && Item.Entry->IsUnified)
    Item.Entry = nullptr;
  if (!Item.Entry)
    return;
  if (!Item.Entry->Shadow.empty()) {
    const ElementType Whole{ElementType::Unsigned, Item.Scalar.size(), nullptr};
    checkFresh(Data.device(), *Item.Entry, Item.Scalar,
               Contents(Item.Name ? Item.Name : "a total", Item.Scalar.Begin, &Whole, Item.Scalar));
  }
  std::memcpy(Item.HostValue.data(), pointerTo(Item.Scalar.Begin), Item.Scalar.size());
  Item.ReachesHost = isGuest(Data, *Item.Entry, Item.Scalar, Clauses);
  const auto Fills = [&](const Clause &Given) {
    return Given.Entry == Item.Entry && (!Given.HasCreated || Given.copiesIn() || Given.Zeroes) &&
           hullOf(Given.Data).contains(Item.Scalar);
  };
  if (Item.ReachesHost && !Data.isKept(*Item.Entry) &&
      std::none_of(Clauses.begin(), Clauses.end(), Fills))
    Data.writeScalar(*Item.Entry, Item.Scalar, Item.HostValue.data());
  Data.readScalar(*Item.Entry, Item.Scalar, Item.DeviceValue.data());
  storeIfDifferent(Item.Scalar, Item.DeviceValue.data());
}

/// Kernels have had the value apart from the memory, which is right unless either has changed.
void RegionScalars::checkAliases(DataEnvironment &Data, const Loan &Item,
                                 const std::vector<Clause> &Clauses) {
  const auto Refuse = [&](const std::string &Pointer) {
    fail("'" + Pointer + "' points to " +
         (Item.Name ? "'" + std::string(Item.Name) + "'" : "a total") +
         ", which the region also uses by name; use one of the two");
  };
  const bool HasChanged = Item.hasChanged();
  // Elsewhere a reduction has a private copy, which the data does not see.
  for (const Clause &Given : Clauses)
    if (const ElementType *Type = Given.Data.Type;
        HasChanged && currentSite().Kind == acc_construct_kernels &&
        Given.Data.Kind == Section::Extent::Accessed && Type && Type->Kind != ElementType::Other &&
        hullOf(Given.Data).contains(Item.Scalar))
      Refuse(Given.Name);
  const auto Follower = std::find_if(Clauses.begin(), Clauses.end(), [&](const Clause &Given) {
    return Given.Target == Item.Entry && Given.Kind == Clause::Follow;
  });
  const char *Pointer = Follower == Clauses.end() ? Item.Pointer : Follower->Name;
  if (!Pointer)
    return;
  Bytes Now{};
  Data.readScalar(*Item.Entry, Item.Scalar, Now.data());
  if (Now != Item.DeviceValue || (HasChanged && Item.Entry->Host.size() == Item.Scalar.size()))
    Refuse(Pointer);
}

void RegionScalars::endLoans(DataEnvironment &Data, const std::vector<Clause> &Clauses) {
  for (auto Item = Loans.rbegin(); Item != Loans.rend(); ++Item) {
    if (!Item->Entry)
      continue;
    checkAliases(Data, *Item, Clauses);
    if (Item->hasChanged())
      Data.writeScalar(*Item->Entry, Item->Scalar, pointerTo(Item->Scalar.Begin));
    if (!Item->ReachesHost)
      storeIfDifferent(Item->Scalar, Item->HostValue.data());
  }
}

void RegionScalars::notePointer(const char *Name, const Mapping &Entry) {
  for (Loan &Item : Loans)
    if (Item.Entry == &Entry)
      Item.Pointer = Name;
}

bool RegionScalars::isBorrowed(Range Scalar) const {
  return std::any_of(Loans.begin(), Loans.end(),
                     [&](const Loan &Item) { return Item.Scalar.overlaps(Scalar); });
}

bool RegionScalars::hasLoans() const {
  return std::any_of(Loans.begin(), Loans.end(), [](const Loan &Item) { return Item.Entry; });
}

void *RegionScalars::deviceCopy(DataEnvironment &Data, Range Scalar) {
  Mapping *Entry = isBorrowed(Scalar) ? nullptr : Data.table().containing(Scalar);
  if (!Entry)
    return nullptr;
  Entry->KnownValue.clear();
  return pointerTo(Entry->toDevice(Scalar.Begin));
}

void *RegionScalars::sharedCell(DataEnvironment &Data, Range Scalar) {
  if (void *Present = deviceCopy(Data, Scalar))
    return Present;
  void *Memory = Data.allocate(Scalar.size(), "a scalar");
  Data.copy(nullptr, Scalar.Begin, addressOf(Memory), {Scalar.size()}, Direction::ToDevice);
  Cells.push_back({Scalar, Memory});
  return Memory;
}

void *RegionScalars::pointerCell(DataEnvironment &Data, Range Pointer, Address OnDevice) {
  void *Memory = Data.allocate(Pointer.size(), "a pointer");
  Data.copy(nullptr, addressOf(&OnDevice), addressOf(Memory), {Pointer.size()},
            Direction::ToDevice);
  Cells.push_back({Pointer, Memory, OnDevice - pointerAt(Pointer.Begin)});
  return Memory;
}

/// A pointer that has left all data still belongs to that which it started in.
static Address onHost(DataEnvironment &Data, Address OnDevice, Address Shift) {
  const Mapping *Entry = Data.table().withDeviceAddress(OnDevice);
  Entry = Entry ? Entry : Data.table().withDeviceAddress(OnDevice - 1);
  Entry = Entry ? Entry : Data.estimateAt(OnDevice);
  return OnDevice == 0 ? 0 : OnDevice - (Entry ? Entry->toDevice(0) : Shift);
}

ReductionScratch RegionScalars::reduction(DataEnvironment &Data, Range Scalar, long long Blocks,
                                          void *&DeviceCopy) {
  DeviceCopy =
      Scalar.size() > sizeof(Mailbox) / 2 ? sharedCell(Data, Scalar) : deviceCopy(Data, Scalar);
  Reductions.push_back({DeviceCopy ? Range{} : Scalar, Data.takeScratch(Blocks * Scalar.size())});
  Mailbox &Box = *Reductions.back().Scratch.ForHost;
  Box.Words[0] = Box.Words[1] = 0;
  return Reductions.back().Scratch;
}

ReductionScratch RegionScalars::arrayReduction(DataEnvironment &Data, std::size_t Bytes) {
  return Reductions.emplace_back(PendingReduction{{}, Data.takeScratch(Bytes)}).Scratch;
}

void *RegionScalars::keepLastTotal(DataEnvironment &Data) {
  return Reductions.back().Kept = Data.allocate(Reductions.back().Scalar.size(), "a total");
}

const void *RegionScalars::keptTotal(Range Scalar) const {
  for (const PendingReduction &Item : Reductions)
    if (Item.Scalar.overlaps(Scalar))
      return Item.Kept;
  return nullptr;
}

RegionScalars::Result RegionScalars::giveUp(Range Scalar) {
  Result Item;
  std::memcpy(Item.Value.data(), pointerTo(Scalar.Begin), Scalar.size());
  const auto Found = std::find_if(Reductions.begin(), Reductions.end(), [&](const auto &Pending) {
    return Pending.Scalar.overlaps(Scalar);
  });
  if (Found != Reductions.end()) {
    Item.Total = *Found;
    Reductions.erase(Found);
  }
  return Item;
}

void RegionScalars::takeOver(Range Scalar, const Result &Item) {
  if (Item.Total)
    Reductions.emplace_back(*Item.Total).Scalar = Scalar;
  else
    storeIfDifferent(Scalar, Item.Value.data());
}

bool RegionScalars::needsHost() const {
  return !Cells.empty() ||
         std::any_of(Reductions.begin(), Reductions.end(),
                     [](const PendingReduction &Item) { return !Item.Scalar.empty(); });
}

bool RegionScalars::receiveTotals(DataEnvironment &Data) const {
  const auto StaysOnDevice = [](const PendingReduction &Item) { return Item.Scalar.empty(); };
  if (!Cells.empty() || std::any_of(Reductions.begin(), Reductions.end(), StaysOnDevice))
    return false;
  for (const PendingReduction &Item : Reductions)
    Data.device().await(*Item.Scratch.ForHost, Data.stream());
  return true;
}

void RegionScalars::collectResults(DataEnvironment &Data) {
  for (const Cell &Item : Cells) {
    Data.copy(nullptr, Item.Scalar.Begin, addressOf(Item.Memory), {Item.Scalar.size()},
              Direction::ToHost);
    if (Stream On = Data.stream())
      Data.device().synchronize(On);
    if (Item.Shift) {
      const Address Value = onHost(Data, pointerAt(Item.Scalar.Begin), *Item.Shift);
      storeIfDifferent(Item.Scalar, &Value);
    }
    Data.release(Item.Memory);
  }
  for (const PendingReduction &Item : Reductions) {
    const Mailbox &Box = *Item.Scratch.ForHost;
    const unsigned Halves[] = {static_cast<unsigned>(Box.Words[0]),
                               static_cast<unsigned>(Box.Words[1])};
    if (!Item.Scalar.empty())
      storeIfDifferent(Item.Scalar, Halves);
    Data.returnScratch(Item.Scratch);
    if (Item.Kept)
      Data.release(Item.Kept);
  }
  Cells.clear();
  Reductions.clear();
}

} // namespace acc2cuda::runtime
