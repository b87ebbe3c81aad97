// Sections that are only an upper bound, as for `if (inside[i]) b[i] = a[i + 1]`. Nobody knows
// which of their bytes are the array's. Unless the pointer's own data is present, the region gets a
// copy of all that can be read there, each byte from the place where it lives now. Afterwards only
// the bytes that have changed go back to those places.
#include "Runtime/Checks/PageGuards.h"
#include "Runtime/DataEnvironment.h"
#include "Runtime/HostMemory.h"

#include <algorithm>
#include <utility>

#include <unistd.h>

namespace acc2cuda::runtime {

/// The byte of the section that is nearest to its pointer, and so the likeliest to be the array's.
static Address anchorOf(const Clause &Item) {
  const Range Wanted = hullOf(Item.Data);
  return std::clamp(addressOf(Item.Data.Base), Wanted.Begin, Wanted.End - 1);
}

bool DataEnvironment::serves(const Mapping &Entry, const Clause &Item) {
  const Range Wanted = hullOf(Item.Data);
  return Entry.Guess && Item.isEstimate() && !Wanted.empty() &&
         Entry.Guess->Asked.contains(Wanted) && (Entry.Guess->Given || !Item.copiesOut()) &&
         Entry.Host.contains({anchorOf(Item), anchorOf(Item) + 1});
}

Mapping *DataEnvironment::findEstimated(const Clause &Item) {
  for (Mapping *Entry : Kept)
    if (serves(*Entry, Item))
      return Entry;
  const Range Wanted = hullOf(Item.Data);
  if (Mapping *Whole = Table.containing(Wanted))
    return Whole;
  const Address Pointer = addressOf(Item.Data.Base);
  Mapping *Own = Table.targetOf(Pointer);
  if (!Own || !Own->Host.overlaps(Wanted))
    return nullptr;
  // A pointer such as `a - 1` lies in the neighbour of its data.
  const bool WasMappedThroughIt =
      Own->Host.Begin == Pointer ||
      std::find(Own->Bases.begin(), Own->Bases.end(), Pointer) != Own->Bases.end();
  const bool HoldsMost = Own->Host.within(Wanted).size() > Wanted.size() / 2;
  return WasMappedThroughIt || HoldsMost || Own->IsUnified ? Own : nullptr;
}

const Mapping *DataEnvironment::estimateAt(Address OnDevice) const {
  for (const Mapping &Entry : Estimates)
    if (OnDevice - Entry.DeviceBegin <= Entry.Host.size())
      return &Entry;
  return nullptr;
}

/// An array is one run of readable pages, so nothing beyond that run can be accessed.
Range DataEnvironment::readablePart(const Clause &Item) {
  const GuardsLifted Allowed;
  const Range Wanted = hullOf(Item.Data);
  const std::ptrdiff_t Page = sysconf(_SC_PAGESIZE);
  const Address Lowest = Wanted.Begin / Page;
  const Address Highest = (Wanted.End - 1) / Page;
  const Address Anchor = anchorOf(Item) / Page;
  const auto Up = [&](Address From) {
    return From + readablePages(Item.Name, From * Page, Page, Highest + 1 - From);
  };
  Address Begin = Anchor - readablePages(Item.Name, (Anchor - 1) * Page, -Page, Anchor - Lowest);
  Address End = Up(Anchor);
  // A pointer to an array that does not start at zero may lie some way before it.
  constexpr Address FarthestStart = 4096;
  for (Address Next = Anchor + 1; Begin == End && Next <= std::min(Highest, Anchor + FarthestStart);
       ++Next)
    End = Up(Begin = Next);
  return Range{Begin * Page, End * Page}.within(Wanted);
}

/// The mappings whose own memory holds the current value of some of the estimate's bytes.
std::vector<Mapping *> DataEnvironment::lendersOf(const Mapping &Entry) {
  std::vector<Mapping *> Found = Table.overlapping(Entry.Host);
  Found.erase(std::remove_if(Found.begin(), Found.end(),
                             [&](const Mapping *Other) {
                               return Other->Room == Entry.Room || Other->IsUnified;
                             }),
              Found.end());
  return Found;
}

void DataEnvironment::createEstimate(Requests First, Requests Last,
                                     const std::shared_ptr<Allocation> &Room) {
  auto Guess = std::make_unique<Estimate>();
  Range Host;
  for (auto Wanted = First; Wanted != Last; ++Wanted) {
    Host = Host.joinedWith(Wanted->Own);
    Guess->Asked = Guess->Asked.joinedWith(hullOf(Wanted->Item->Data));
  }
  Mapping &Entry = Estimates.emplace_back(mappingFor(*First->Item, Host, Room));
  announceCreation(Entry);
  Target->finishDownloads(pointerTo(Host.Begin), Host.size());
  const std::vector<Mapping *> Lenders = lendersOf(Entry);
  Guess->Borrows = !Lenders.empty();
  // A second copy of much data takes longer than its upload.
  constexpr std::size_t Much = 1 << 20;
  if (Guess->Borrows || Host.size() < Much ||
      std::any_of(First, Last, [](const Request &Wanted) { return Wanted.Item->copiesOut(); })) {
    const GuardsLifted Allowed;
    Guess->Given = snapshotOf(Entry.Name, Host);
  }
  for (const Mapping *Lender : Lenders) {
    const Range Part = Lender->Host.within(Host);
    Target->copy(&Guess->Given[Part.Begin - Host.Begin], pointerTo(Lender->toDevice(Part.Begin)),
                 {Part.size()}, Direction::ToHost, nullptr);
  }
  copy(Entry.Name, Guess->Given ? addressOf(Guess->Given.get()) : Host.Begin, Entry.DeviceBegin,
       {Host.size()}, Direction::ToDevice);
  Entry.Guess = std::move(Guess);
  for (; First != Last; ++First) {
    First->Item->Entry = &Entry;
    First->Item->HasCreated = true;
  }
}

void DataEnvironment::copyOutChanges(Mapping &Entry) {
  const Range Owed = std::exchange(Entry.Owed, {}).within(Entry.Host);
  if (Owed.empty())
    return;
  const HostBuffer After = hostBuffer(Owed.size());
  copy(Entry.Name, addressOf(After.get()), Entry.toDevice(Owed.Begin), {Owed.size()},
       Direction::ToHost);
  Target->synchronize(stream());
  const GuardsLifted Allowed;
  const auto StoreIn = [&](void *Home, Range Part) {
    return storeChanges(static_cast<char *>(Home),
                        &Entry.Guess->Given[Part.Begin - Entry.Host.Begin],
                        After.get() + (Part.Begin - Owed.Begin), Part.size());
  };
  Address Done = Owed.Begin;
  for (Mapping *Lender : lendersOf(Entry)) {
    const Range Part = Lender->Host.within(Owed);
    if (Part.empty())
      continue;
    StoreIn(pointerTo(Done), {Done, Part.Begin});
    Done = Part.End;
    std::vector<char> Current(Part.size());
    void *OnDevice = pointerTo(Lender->toDevice(Part.Begin));
    Target->copy(Current.data(), OnDevice, {Part.size()}, Direction::ToHost, nullptr);
    if (!StoreIn(Current.data(), Part))
      continue;
    Target->copy(OnDevice, Current.data(), {Part.size()}, Direction::ToDevice, nullptr);
    Lender->KnownValue.clear();
  }
  StoreIn(pointerTo(Done), {Done, Owed.End});
}

} // namespace acc2cuda::runtime
