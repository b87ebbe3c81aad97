#include "Runtime/RegionScalars.h"

#include "Runtime/Checks/StaleData.h"

#include <algorithm>
#include <cstring>

namespace acc2cuda::runtime {

/// Leaves an equal value alone, since other host threads may be reading the variable.
static void storeIfDifferent(Range Scalar, const void *Value) {
  if (std::memcmp(pointerTo(Scalar.Begin), Value, Scalar.size()) != 0)
    std::memcpy(pointerTo(Scalar.Begin), Value, Scalar.size());
}

void RegionScalars::startLoans(DataEnvironment &Data) {
  for (Loan &Item : Loans) {
    if (Item.Entry)
      continue;
    if (Data.stream())
      Data.device().finishDownloads(pointerTo(Item.Scalar.Begin), Item.Scalar.size());
    Item.Entry = Data.table().containing(Item.Scalar);
    if (Item.Entry && Item.Entry->IsUnified)
      Item.Entry = nullptr;
    if (!Item.Entry)
      continue;
    if (!Item.Entry->Shadow.empty()) {
      const ElementType Whole{ElementType::Unsigned, Item.Scalar.size(), nullptr};
      checkFresh(Data.device(), *Item.Entry, Item.Scalar,
                 Contents(Item.Name, Item.Scalar.Begin, &Whole, Item.Scalar));
    }
    std::memcpy(Item.HostValue.data(), pointerTo(Item.Scalar.Begin), Item.Scalar.size());
    Data.readScalar(*Item.Entry, Item.Scalar, Item.DeviceValue.data());
    storeIfDifferent(Item.Scalar, Item.DeviceValue.data());
  }
}

void RegionScalars::endLoans(DataEnvironment &Data) {
  for (auto Item = Loans.rbegin(); Item != Loans.rend(); ++Item) {
    if (!Item->Entry)
      continue;
    const void *Value = pointerTo(Item->Scalar.Begin);
    if (std::memcmp(Value, Item->DeviceValue.data(), Item->Scalar.size()) != 0)
      Data.writeScalar(*Item->Entry, Item->Scalar, Value);
    storeIfDifferent(Item->Scalar, Item->HostValue.data());
  }
}

const char *RegionScalars::borrowedFrom(const Mapping &Entry) const {
  for (const Loan &Item : Loans)
    if (Item.Entry == &Entry)
      return Item.Name;
  return nullptr;
}

bool RegionScalars::isBorrowed(Range Scalar) const {
  return std::any_of(Loans.begin(), Loans.end(),
                     [&](const Loan &Item) { return Item.Scalar.overlaps(Scalar); });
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
    Data.release(Item.Memory);
  }
  for (const PendingReduction &Item : Reductions) {
    const Mailbox &Box = *Item.Scratch.ForHost;
    const unsigned Halves[] = {static_cast<unsigned>(Box.Words[0]),
                               static_cast<unsigned>(Box.Words[1])};
    if (!Item.Scalar.empty())
      storeIfDifferent(Item.Scalar, Halves);
    Data.returnScratch(Item.Scratch);
  }
  Cells.clear();
  Reductions.clear();
}

} // namespace acc2cuda::runtime
