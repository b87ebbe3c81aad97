#include "Runtime/Checks/Reach.h"

#include "Runtime/ManagedHeap.h"

namespace acc2cuda::runtime {

const Contents &Reached::shapeAt(Address Byte) const {
  const Contents *Nearest = &Shapes.front();
  for (const Contents &Shape : Shapes)
    if (Shape.Base <= Byte && (Shape.Base > Nearest->Base || Nearest->Base > Byte))
      Nearest = &Shape;
  return *Nearest;
}

void Reach::add(Mapping *Entry, Range Host, Contents Shape, bool MayBeChanged) {
  Reached *&Known = ByAddress[Host.Begin];
  if (!Known)
    Known = &Items.emplace_back(Reached{Entry, Host, {}, false});
  Known->Shapes.insert(MayBeChanged && !Known->MayBeChanged ? Known->Shapes.begin()
                                                            : Known->Shapes.end(),
                       std::move(Shape));
  Known->MayBeChanged |= MayBeChanged;
}

Address Reach::follow(const Reached &Item, Address Holder, Address Word) {
  // Few numbers look like an address.
  constexpr Address Lowest = Address{1} << 33, Highest = Address{1} << 48;
  const auto Link = Item.Entry->Attached.find(Holder);
  const bool IsAttached = Link != Item.Entry->Attached.end() && Link->second.Target == Word;
  if (!IsAttached && (Word < Lowest || Word >= Highest))
    return Word;
  Mapping *Target =
      IsAttached ? Data.table().targetOf(pointerAt(Holder)) : Data.table().withDeviceAddress(Word);
  if (!Target && !managedAllocationAt(Word).empty())
    Target = Data.table().targetOf(Word);
  const Contents &Parent = Item.shapeAt(Holder);
  if (!Target) {
    if (!IsAttached && Data.device().owns(pointerTo(Word)))
      DeviceOnly = Parent.Name;
    return Word;
  }
  Contents Shape(*Target);
  if (Parent.holdsPointers())
    Shape.Name = Parent.nameAt(Holder);
  if (ByAddress.count(Target->Host.Begin) == 0)
    add(Target, Target->Host, Shape, true);
  ByAddress[Target->Host.Begin]->MayBeChanged = true;
  return Target->Host.Begin + (Word - Target->DeviceBegin);
}

std::vector<char> Reach::read(const Reached &Item) {
  std::vector<char> Bytes(Item.Host.size());
  readInto(Bytes.data(), Item);
  return Bytes;
}

void Reach::readInto(char *Bytes, const Reached &Item) {
  if (!Item.Entry || Item.Entry->IsUnified) {
    Data.device().synchronize(nullptr);
    std::memcpy(Bytes, pointerTo(Item.Host.Begin), Item.Host.size());
  } else {
    Data.device().copy(Bytes, pointerTo(Item.Entry->DeviceBegin), {Item.Host.size()},
                       Direction::ToHost, nullptr);
  }
  if (!Item.Entry || (Item.Shapes.front().isPlain() && Item.Entry->Attached.empty()))
    return;
  constexpr std::size_t Size = sizeof(Address);
  for (Address Holder = (Item.Host.Begin + Size - 1) / Size * Size; Holder + Size <= Item.Host.End;
       Holder += Size) {
    char *Slot = &Bytes[Holder - Item.Host.Begin];
    const Address Value = follow(Item, Holder, pointerAt(addressOf(Slot)));
    std::memcpy(Slot, &Value, Size);
  }
}

} // namespace acc2cuda::runtime
