// Finds, makes and removes the device copies that clauses name.
#include "Runtime/Checks/StaleData.h"
#include "Runtime/DataEnvironment.h"
#include "Runtime/Profile/Trace.h"

#include <algorithm>
#include <tuple>

namespace acc2cuda::runtime {

static Section usedPartOf(const Section &Array) {
  Section Part = accessed(Array.Base, Array.Used, Array.Dimensions[0].Stride);
  Part.Type = Array.Type;
  return Part;
}

Mapping *DataEnvironment::find(const Clause &Item) {
  if (!Item.namesData())
    return nullptr;
  for (int Level = 0; Level < Item.Data.Rank; ++Level)
    if (Item.Data.Dimensions[Level].Count < 0)
      fail(acc_error_invalid_data_section, Item.describe() + " has a negative length");
  if (!Item.hasExtent())
    return Table.targetOf(addressOf(Item.Data.Base));
  if (Item.isEstimate())
    return findEstimated(Item);

  const Range Wanted = hullOf(Item.Data);
  Mapping *Entry = Table.firstOverlap(Wanted);
  if (!Entry || Entry->Host.contains(Wanted))
    return Entry;
  if (Item.Data.Kind == Section::Extent::Bounded && !Item.Data.Used.empty())
    if (Mapping *Part = find({Item.Kind, Item.Name, usedPartOf(Item.Data)}))
      return Part;
  const bool IsOnlyPart =
      Entry->Host.End >= Wanted.End || !Table.firstOverlap({Entry->Host.End, Wanted.End});
  // An inferred section has whole rows, of which the program may have mapped only what it uses.
  const ElementType *Element = Item.Data.Type;
  const std::size_t Row = Item.Data.Dimensions[0].Stride;
  const bool HasEachRow = Item.Data.Kind == Section::Extent::Accessed &&
                          (!Element || Element->Part) && Entry->Host.Begin < Wanted.Begin + Row &&
                          Entry->Host.End > Wanted.End - Row;
  const bool MayUseAnyPart = Item.Data.Kind == Section::Extent::Bounded && Item.Data.Used.empty();
  if (IsOnlyPart && (MayUseAnyPart || HasEachRow))
    return Entry;
  fail(acc_error_partly_present, Item.describe() + " is only partly present: it overlaps " +
                                     Entry->Description + ", mapped at " + Entry->Origin.text());
}

static Clause partOf(Clause Item, Range Bytes) {
  const auto Offset = static_cast<long long>(Bytes.Begin - addressOf(Item.Data.Base));
  Item.Data.Dimensions[0] = {Offset, static_cast<long long>(Bytes.size()), 1};
  Item.Data.Type = nullptr;
  return Item;
}

/// Members come and go one by one, so a clause on their struct acts on each. With \p MayCreate it
/// maps those that are absent.
void DataEnvironment::splitAtMembers(std::vector<Clause> &Clauses, bool MayCreate) {
  for (std::size_t Position = Clauses.size(); Position-- > 0;) {
    const Clause &Item = Clauses[Position];
    if (!Item.namesData() || !Item.hasExtent() || Item.isEstimate() || Item.Data.Rank != 1 ||
        Item.Data.Dimensions[0].Count <= 0)
      continue;
    const Range Wanted = hullOf(Item.Data);
    const Mapping *Some = Table.firstOverlap(Wanted);
    if (!Some || Some->Host.contains(Wanted) || !Some->Room || !Some->Room->IsForMembers)
      continue;
    const bool Fills =
        MayCreate && Item.Kind < Clause::Present && Some->Room->Host.contains(Wanted);
    const std::vector<Mapping *> Members = Table.overlapping(Wanted);
    if ((!Fills && Item.Data.Kind != Section::Extent::Bounded && !Table.covers(Wanted)) ||
        std::any_of(Members.begin(), Members.end(),
                    [&](const Mapping *Entry) { return Entry->Room != Some->Room; }))
      continue;
    std::vector<Clause> Parts;
    Address Done = Wanted.Begin;
    const auto FillUpTo = [&](Address End) {
      if (Fills && Done < End)
        Parts.emplace_back(partOf(Item, {Done, End})).Room = Some->Room;
    };
    for (const Mapping *Entry : Members) {
      FillUpTo(Entry->Host.Begin);
      Parts.push_back(partOf(Item, Entry->Host.within(Wanted)));
      Done = Entry->Host.End;
    }
    FillUpTo(Wanted.End);
    Clauses.insert(Clauses.erase(Clauses.begin() + static_cast<std::ptrdiff_t>(Position)),
                   Parts.begin(), Parts.end());
  }
}

static Range structOf(const Clause &Item) {
  return {addressOf(Item.Data.Parent), addressOf(Item.Data.Parent) + Item.Data.ParentSize};
}

/// A member, its siblings in this directive, and as much of the struct round them as costs little.
static Range roomForMember(const Clause &Item, const std::vector<Clause *> &Absent) {
  constexpr Address Margin = 64 << 10;
  Range Named = hullOf(Item.Data);
  for (const Clause *Other : Absent)
    if (Other->Data.Parent == Item.Data.Parent)
      Named = Named.joinedWith(hullOf(Other->Data));
  const Range Near{Named.Begin - std::min(Named.Begin, Margin), Named.End + Margin};
  return Near.within(structOf(Item)).joinedWith(Named);
}

/// Sections that overlap share their memory, so that they alias on the device as on the host.
void DataEnvironment::createMappings(const std::vector<Clause *> &Absent,
                                     const std::vector<Clause> &Clauses) {
  const bool HasEstimates =
      std::any_of(Absent.begin(), Absent.end(), std::mem_fn(&Clause::isEstimate));
  std::vector<Request> Pending;
  for (Clause *Item : Absent) {
    const Range Own = Item->isEstimate() ? readablePart(*Item) : hullOf(Item->Data);
    if (Own.empty())
      continue;
    Range Wish = Item->isEstimate() ? Own : reachOf(*Item, Clauses);
    Wish = Item->Data.Parent ? roomForMember(*Item, Absent) : Wish;
    // A kernel has one device address for one pointer.
    for (auto Other = Pending.begin(); HasEstimates && Other != Pending.end(); ++Other)
      if (Other->Item->Data.Base == Item->Data.Base)
        Wish = Wish.joinedWith(Other->Own);
    Pending.push_back({Item, Own, Wish});
  }
  std::sort(Pending.begin(), Pending.end(),
            [](const Request &A, const Request &B) { return A.Wish.Begin < B.Wish.Begin; });
  const auto IsEstimate = [](const Request &Wanted) { return Wanted.Item->isEstimate(); };
  for (auto First = Pending.begin(), Last = First; First != Pending.end(); First = Last) {
    for (Range Group = First->Wish; Last != Pending.end() && Group.overlaps(Last->Wish); ++Last)
      Group = Group.joinedWith(Last->Wish);
    std::sort(First, Last, [&](const Request &A, const Request &B) {
      return std::tuple(!IsEstimate(A), A.Own.Begin, A.Item) <
             std::tuple(!IsEstimate(B), B.Own.Begin, B.Item);
    });
    const std::shared_ptr<Allocation> Room = roomFor(First, Last);
    const auto Known = std::find_if_not(First, Last, IsEstimate);
    if (First != Known)
      createEstimate(First, Known, Room);
    createKnown(Known, Last, Room);
  }
}

/// The allocation that earlier members of the same struct have, or else a new one.
std::shared_ptr<Allocation> DataEnvironment::roomFor(Requests First, Requests Last) {
  Range Needed;
  Range Wish;
  Range Parent;
  bool HasEstimate = false;
  std::shared_ptr<Allocation> Earlier;
  for (auto Wanted = First; Wanted != Last; ++Wanted) {
    Needed = Needed.joinedWith(Wanted->Own);
    Wish = Wish.joinedWith(Wanted->Wish);
    Parent = Wanted->Item->Data.Parent ? structOf(*Wanted->Item) : Parent;
    HasEstimate |= Wanted->Item->isEstimate();
    Earlier = Earlier ? Earlier : Wanted->Item->Room;
  }
  // A flexible array member starts where its struct ends.
  const Range Whole = Parent.empty() ? Needed : Parent;
  for (const Mapping *Sibling : Table.overlapping({Whole.Begin, Whole.End + 1}))
    if (!Earlier && Sibling->Room && Sibling->Room->IsForMembers &&
        Sibling->Room->Host.contains(Needed))
      Earlier = Sibling->Room;
  if (Earlier && Earlier->Host.contains(Needed) && !HasEstimate)
    return Earlier;

  // If such a member comes second, the struct moves to it.
  const std::vector<Mapping *> Movers =
      Table.overlapping(Needed.End > Parent.End ? Parent : Range());
  for (const Mapping *Entry : Movers)
    Wish = Wish.joinedWith(Entry->Host);

  // Each object keeps its alignment, whatever else the allocation starts with.
  constexpr std::size_t StrictestAlignment = 256;
  const bool IsOneSection = Last == First + 1 && !HasEstimate;
  const std::size_t Padding = !Parent.empty() ? Wish.Begin % StrictestAlignment
                              : IsOneSection  ? 0
                                              : Wish.Begin % alignof(std::max_align_t);
  void *Memory = allocate(Padding + Wish.size(), First->Item->describe());
  auto Room = std::make_shared<Allocation>(
      Allocation{Memory, Wish, addressOf(Memory) + Padding, !Parent.empty()});
  for (Mapping *Entry : Movers)
    relocate(*Entry, Room, *First->Item);
  return Room;
}

void DataEnvironment::relocate(Mapping &Entry, const std::shared_ptr<Allocation> &Room,
                               const Clause &Cause) {
  if (Entry.IsExposed)
    fail(acc_error_partly_present,
         Cause.describe() + " must lie beside " + Entry.Description + ", mapped at " +
             Entry.Origin.text() + ", whose device address is in use; map both with one directive");
  const Address Place = Room->toDevice(Entry.Host.Begin);
  Target->copy(pointerTo(Place), pointerTo(Entry.DeviceBegin), {Entry.Host.size()},
               Direction::WithinDevice, nullptr);
  if (--Entry.Room->Users == 0)
    release(Entry.Room->Memory);
  Entry.DeviceBegin = Place;
  Entry.Room = Room;
  ++Room->Users;
}

static acc_event_info describeEvent(const Mapping &Entry) {
  return dataEvent(Entry.Name, Entry.Host.size(), pointerTo(Entry.Host.Begin),
                   pointerTo(Entry.DeviceBegin));
}

Mapping DataEnvironment::mappingFor(const Clause &Item, Range Host,
                                    const std::shared_ptr<Allocation> &Room) {
  Mapping Fresh;
  Fresh.Host = Host;
  Fresh.DeviceBegin = Room->toDevice(Host.Begin);
  Fresh.Room = Room;
  ++Room->Users;
  Fresh.Name = Item.Name;
  Fresh.Base = addressOf(Item.Data.Base);
  Fresh.Type = Item.Data.Type;
  Fresh.Description = Item.describe();
  Fresh.Origin = Fresh.LastCopied = currentSite();
  return Fresh;
}

void DataEnvironment::announceCreation(const Mapping &Entry) {
  announceData(acc_ev_create, describeEvent(Entry));
  if (traces(OfMemory))
    trace("create " + Entry.Description + ", " + std::to_string(Entry.Host.size()) + " bytes");
}

/// The requests are in the order of their addresses. Those that overlap get one mapping.
void DataEnvironment::createKnown(Requests First, Requests Last,
                                  const std::shared_ptr<Allocation> &Room) {
  while (First != Last) {
    auto End = First;
    Range Host = First->Own;
    for (; End != Last && Host.overlaps(End->Own); ++End)
      Host = Host.joinedWith(End->Own);
    Mapping &Entry = Table.insert(mappingFor(*First->Item, Host, Room));
    announceCreation(Entry);
    if (settings().ChecksData) {
      Entry.Shadow.resize(Entry.Host.size());
      noteFresh(Entry, Entry.Host);
    }
    if (settings().ZeroesNewData ||
        std::any_of(First, End, [](const Request &Wanted) { return Wanted.Item->Zeroes; }))
      Target->clear(pointerTo(Entry.DeviceBegin), Entry.Host.size(), stream());
    Activity.note({Entry.Host, true});
    for (; First != End; ++First) {
      Clause &Item = *First->Item;
      Item.Entry = &Entry;
      Item.HasCreated = true;
      if (Item.copiesIn())
        transfer(Item, Direction::ToDevice);
    }
  }
}

void DataEnvironment::remove(Mapping &Entry) {
  announceData(acc_ev_delete, describeEvent(Entry));
  if (traces(OfMemory))
    trace("delete " + Entry.Description);
  if (Entry.Room && --Entry.Room->Users == 0)
    release(Entry.Room->Memory);
  if (Entry.Guess)
    Estimates.remove_if([Gone = &Entry](const Mapping &Other) { return &Other == Gone; });
  else
    Table.erase(Entry);
}

} // namespace acc2cuda::runtime
