// Pointers inside device data. While one is attached, its device copy points to device memory.
#include "Runtime/DataEnvironment.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace acc2cuda::runtime {

static Range pointerRange(Address Holder) { return {Holder, Holder + sizeof(void *)}; }

Mapping *DataEnvironment::parentOf(Address Holder, const std::vector<Clause> &Clauses) {
  Mapping *Found = Holder == 0 ? nullptr : Table.containing(pointerRange(Holder));
  for (auto Item = Clauses.begin(); !Found && Holder != 0 && Item != Clauses.end(); ++Item)
    if (Item->Entry && Item->Entry->Host.contains(pointerRange(Holder)))
      Found = Item->Entry;
  return Found;
}

/// Neighbours go in one copy.
void DataEnvironment::store(const PointerStores &Stores) {
  for (auto Next = Stores.begin(); Next != Stores.end();) {
    const Address First = Next->first;
    const Mapping *Parent = Next->second.first;
    std::vector<Address> Values;
    for (; Next != Stores.end() && Next->first == First + Values.size() * sizeof(Address) &&
           Next->second.first == Parent;
         ++Next)
      Values.push_back(Next->second.second);
    Target->copy(pointerTo(Parent->toDevice(First)), Values.data(),
                 {Values.size() * sizeof(Address)}, Direction::ToDevice, stream());
    Activity.note({Parent->Host, true});
  }
}

static bool namesTarget(const std::vector<Clause> &Clauses, Address Holder) {
  return std::any_of(Clauses.begin(), Clauses.end(), [&](const Clause &Item) {
    return Item.namesData() && addressOf(Item.Data.Holder) == Holder;
  });
}

/// Whether a kernel that followed the pointer's device copy would be led to the host's memory.
bool DataEnvironment::holdsHostPointer(const std::vector<Clause> &Clauses, Mapping &Parent,
                                       Address Holder) {
  const Address Value = pointerAt(Holder);
  if (Parent.Attached.count(Holder) != 0 || Value == 0 || namesTarget(Clauses, Holder) ||
      Target->owns(pointerTo(Value)))
    return false;
  Address OnDevice = 0;
  Target->copy(&OnDevice, pointerTo(Parent.toDevice(Holder)), {sizeof OnDevice}, Direction::ToHost,
               nullptr);
  return OnDevice == Value;
}

/// Even a pointer that leads nowhere is attached, so that no transfer spoils the host's.
void DataEnvironment::point(Clause &Item, Mapping &Parent, bool Counts, PointerStores &Stores) {
  const Address Holder = addressOf(Item.Data.Holder);
  const Mapping *Data = Item.Data.Base ? Table.at(addressOf(Item.Data.Base)) : nullptr;
  const Address Wanted = Data ? Data->toDevice(pointerAt(Holder)) : pointerAt(Holder);
  Attachment &Link = Parent.Attached[Holder];
  if (Link.Count == 0 || Link.Target != Wanted)
    Stores[Holder] = {&Parent, Link.Target = Wanted};
  Link.Count += Counts ? 1 : 0;
  Item.HasAttached = Counts;
}

/// A vector may have another length than when it was mapped.
void DataEnvironment::pointAgain(std::vector<Clause> &Clauses) {
  PointerStores Stores;
  for (Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    Mapping *Parent = Item.Kind == Clause::Point ? parentOf(Holder, {}) : nullptr;
    if (Parent && Parent->Attached.count(Holder) != 0)
      point(Item, *Parent, /*Counts=*/false, Stores);
  }
  store(Stores);
}

Mapping *DataEnvironment::targetToAttach(Clause &Item, const std::vector<Clause> &Clauses) {
  const Address Value = pointerAt(addressOf(Item.Data.Holder));
  Mapping *Data = Item.Entry ? Item.Entry : Table.targetOf(Value);
  if (!Data && Item.MayBeEnd)
    Data = Table.at(Value - 1);
  // The kernel follows this pointer, and an inferred extent covers only the accesses of another.
  const auto IsInferredFor = [&](const Clause &Other) {
    return Other.HasCreated && Other.Data.Kind != Section::Extent::Stated &&
           Other.Data.Kind != Section::Extent::Bounded && addressOf(Other.Data.Base) == Value;
  };
  const auto IsWhole = [&](const Clause &Other) {
    return Data && Other.Entry == Data && !IsInferredFor(Other);
  };
  if (Item.Kind == Clause::Follow && !Item.NeedsNewCopy &&
      std::any_of(Clauses.begin(), Clauses.end(), IsInferredFor) &&
      std::none_of(Clauses.begin(), Clauses.end(), IsWhole))
    failForExtent(Item.Name);
  // The kernel may have a reason not to follow it, such as a length of zero.
  if (!Data && Item.Kind == Clause::Follow && !Item.MayMove)
    noticeOnce(currentSite().text() + ": warning: the data that '" + Item.Name +
               "' points to is not present, so a kernel that uses it will fault; " +
               "name it in a data clause, as in copy(" + Item.Name + "[0:n])");
  if (Data)
    Data->IsExposed = true;
  Item.Target = Data;
  return Data;
}

void DataEnvironment::attachAll(std::vector<Clause> &Clauses) {
  PointerStores Stores;
  for (Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    Mapping *Parent = parentOf(Holder, Clauses);
    const auto HasMadeParent = [&](const Clause &Other) {
      return Other.Entry == Parent && Other.HasCreated;
    };
    if (!Parent || Parent->IsUnified ||
        (Item.NeedsNewCopy && std::none_of(Clauses.begin(), Clauses.end(), HasMadeParent)) ||
        (Item.Kind == Clause::Follow && !holdsHostPointer(Clauses, *Parent, Holder)))
      continue;
    if (Item.Kind == Clause::Point) {
      point(Item, *Parent, /*Counts=*/true, Stores);
      continue;
    }
    const Address Value = pointerAt(Holder);
    const Mapping *Data = targetToAttach(Item, Clauses);
    if (!Data)
      continue;
    Parent->KnownValue.clear();
    Attachment &Link = Parent->Attached[Holder];
    if ((!Link.MovedTo || Link.MovedFrom != Value) &&
        (Link.Count == 0 || Link.Target != Data->toDevice(Value))) {
      Link = {Data->toDevice(Value), 0};
      Stores[Holder] = {Parent, Link.Target};
    }
    ++Link.Count;
    Item.HasAttached = true;
  }
  store(Stores);
}

void DataEnvironment::readAttached(Range Object, std::vector<Clause> &Clauses, char *Bytes) {
  if (const Mapping *Entry = Table.containing(Object)) {
    if (Stream On = stream())
      Target->synchronize(On);
    Target->copy(Bytes, pointerTo(Entry->toDevice(Object.Begin)), {Object.size()},
                 Direction::ToHost, nullptr);
    return;
  }
  std::memcpy(Bytes, pointerTo(Object.Begin), Object.size());
  for (Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    if (!Object.contains(pointerRange(Holder)))
      continue;
    const Address Value = pointerAt(Holder);
    if (Item.Kind == Clause::Follow && (Value == 0 || namesTarget(Clauses, Holder) ||
                                        (!Table.at(Value) && Target->owns(pointerTo(Value)))))
      continue;
    if (const Mapping *Data = targetToAttach(Item, Clauses)) {
      const Address OnDevice = Data->toDevice(Value);
      std::memcpy(Bytes + (Holder - Object.Begin), &OnDevice, sizeof OnDevice);
    }
  }
}

/// A pointer that a kernel has aimed at mapped data counts as attached, until it is transferred.
void DataEnvironment::noteMoves(const std::vector<Clause> &Clauses) {
  for (const Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    Mapping *Parent = Item.MayMove ? parentOf(Holder, Clauses) : nullptr;
    const auto BringsBack = [&](const Clause &Other) {
      return Other.Entry == Parent && Other.HasCreated && Other.copiesOut();
    };
    if (!Parent || Parent->IsUnified ||
        (Item.NeedsNewCopy && std::none_of(Clauses.begin(), Clauses.end(), BringsBack)))
      continue;
    if (Stream On = stream())
      Target->synchronize(On);
    Address Now = 0;
    Target->copy(&Now, pointerTo(Parent->toDevice(Holder)), {sizeof Now}, Direction::ToHost,
                 nullptr);
    const auto Link = Parent->Attached.find(Holder);
    if (Now == (Link == Parent->Attached.end() ? pointerAt(Holder) : Link->second.Target))
      continue;
    const Mapping *Data = Table.withDeviceAddress(Now);
    Data = Data ? Data : Table.withDeviceAddress(Now - 1);
    Data = Data ? Data : estimateAt(Now);
    Attachment &Moved = Parent->Attached[Holder];
    Moved.Target = Now;
    Moved.MovedFrom = pointerAt(Holder);
    Moved.MovedTo = Data ? Data->Host.Begin + (Now - Data->DeviceBegin) : Now;
  }
}

/// Those pointers get the value of the side that \p Bytes are copied from.
void DataEnvironment::settleMoves(Mapping &Parent, Range Bytes, Direction Way) {
  PointerStores Stores;
  for (auto Next = Parent.Attached.lower_bound(Bytes.Begin);
       Next != Parent.Attached.end() && Next->first < Bytes.End;) {
    auto &[Holder, Link] = *Next++;
    const std::optional<Address> Moved = std::exchange(Link.MovedTo, std::nullopt);
    if (!Moved)
      continue;
    if (Way == Direction::ToHost)
      std::memcpy(pointerTo(Holder), &*Moved, sizeof(Address));
    const Mapping *Data = Link.Count == 0 ? nullptr : Table.targetOf(pointerAt(Holder));
    if (Way == Direction::ToDevice || Link.Count == 0)
      Stores[Holder] = {&Parent,
                        Link.Target = Data ? Data->toDevice(pointerAt(Holder)) : pointerAt(Holder)};
    if (Link.Count == 0)
      Parent.Attached.erase(Address{Holder});
  }
  store(Stores);
}

void DataEnvironment::detachAll(const std::vector<Clause> &Clauses, Lifetime Kind, bool Finalize) {
  PointerStores Stores;
  for (const Clause &Item : Clauses) {
    const Address Holder = addressOf(Item.Data.Holder);
    if (Holder == 0 || (Kind == Lifetime::Structured && !Item.HasAttached))
      continue;
    Mapping *Parent = parentOf(Holder, Clauses);
    if (!Parent || Parent->Attached.count(Holder) == 0)
      continue;
    Attachment &Link = Parent->Attached[Holder];
    Link.Count -= Finalize || Link.Count == 0 ? Link.Count : 1;
    if (Link.Count != 0 || Link.MovedTo)
      continue;
    Parent->Attached.erase(Holder);
    Stores[Holder] = {Parent, pointerAt(Holder)};
  }
  store(Stores);
}

} // namespace acc2cuda::runtime
