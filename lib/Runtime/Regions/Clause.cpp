#include "Runtime/Regions/Clause.h"

#include <algorithm>
#include <utility>

namespace acc2cuda::runtime {

std::string Clause::describe() const {
  std::string Text = Name;
  const Section::Dimension &Outer = Data.Dimensions[0];
  if (!hasExtent() || (Data.Rank == 1 && Outer.First == 0 && Outer.Count == 1))
    return "'" + Text + "'";
  for (int Level = 0; Level < Data.Rank; ++Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    Text += "[" + std::to_string(Part.First) + ":" + std::to_string(Part.Count) + "]";
  }
  return "'" + Text + "'";
}

static void expand(const Clause &Item, bool KeepsPointers, std::vector<Clause> &Into) {
  const Section::Dimension *Begin = Item.Data.Dimensions;
  const Section::Dimension *End = Begin + Item.Data.Rank;
  const Section::Dimension *Inner =
      std::find_if(Begin + 1, End, std::mem_fn(&Section::Dimension::IsBehindPointer));
  if (Inner == End) {
    Into.push_back(Item);
    return;
  }
  Clause Pointers{Item.Kind <= Clause::Create ? Clause::CopyIn : Item.Kind, Item.Name, Item.Data};
  Pointers.Data.Rank = static_cast<int>(Inner - Begin);
  if (KeepsPointers)
    Into.push_back(Pointers);
  if (hullOf(Pointers.Data).empty())
    return;
  Clause Row = Item;
  Row.Data.Parent = nullptr;
  Row.Data.Rank -= Pointers.Data.Rank;
  for (int Level = 0; Level < Pointers.Data.Rank && Row.Data.Type; ++Level)
    Row.Data.Type = Row.Data.Type->Part;
  std::copy(Inner, End, Row.Data.Dimensions);
  forEachPiece(Pointers.Data, [&](Address Start, const Rows &Shape) {
    for (std::size_t Run = 0; Run < Shape.Count; ++Run) {
      for (std::size_t Byte = 0; Byte < Shape.Bytes; Byte += sizeof(void *)) {
        Row.Data.Holder = pointerTo(Start + Run * Shape.Pitch + Byte);
        Row.Data.Base = pointerTo(pointerAt(addressOf(Row.Data.Holder)));
        expand(Row, KeepsPointers, Into);
      }
    }
  });
}

Range reachOf(const Clause &Item, const std::vector<Clause> &Clauses) {
  const auto IsInferred = [](const Clause &Which) {
    return Which.hasExtent() && Which.Data.Kind != Section::Extent::Stated && !Which.isEstimate() &&
           !hullOf(Which.Data).empty();
  };
  Range Whole = hullOf(Item.Data);
  for (const Clause &Other : Clauses)
    if (Other.Data.Base == Item.Data.Base && IsInferred(Item) && IsInferred(Other))
      Whole = Whole.joinedWith(hullOf(Other.Data));
  return Whole;
}

void expandRows(std::vector<Clause> &Clauses, bool KeepsPointers) {
  if (std::all_of(Clauses.begin(), Clauses.end(),
                  [](const Clause &Item) { return Item.Data.Rank == 1; }))
    return;
  for (const Clause &Item : std::exchange(Clauses, {}))
    expand(Item, KeepsPointers, Clauses);
}

/// An estimate may run past either end of the address space.
static Range hullOfEstimate(const Section &Data) {
  const Section::Dimension &Part = Data.Dimensions[0];
  const auto At = [&](long long Element) {
    const detail::Wide Byte = addressOf(Data.Base) + detail::Wide{Element} * Part.Stride;
    return static_cast<Address>(std::clamp<detail::Wide>(Byte, 0, INTPTR_MAX));
  };
  return {At(Part.First), At(Part.First + Part.Count)};
}

Range hullOf(const Section &Data) {
  if (Data.Kind == Section::Extent::Estimated && Data.Base)
    return hullOfEstimate(Data);
  Address First = addressOf(Data.Base);
  std::size_t Bytes = Data.Dimensions[Data.Rank - 1].Stride;
  for (int Level = 0; Level < Data.Rank; ++Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    if (Part.Count <= 0 || !Data.Base)
      return {addressOf(Data.Base), addressOf(Data.Base)};
    First += Part.First * Part.Stride;
    Bytes += (Part.Count - 1) * Part.Stride;
  }
  return {First, First + Bytes};
}

static void visitRows(const Section &Data, int Level, int RowLevel, Address Start,
                      std::size_t RunBytes,
                      const std::function<void(Address, const Rows &)> &Visit) {
  const Section::Dimension &Part = Data.Dimensions[Level];
  if (Level == RowLevel) {
    Visit(Start, {RunBytes, static_cast<std::size_t>(Part.Count), Part.Stride});
    return;
  }
  for (long long Index = 0; Index < Part.Count; ++Index)
    visitRows(Data, Level + 1, RowLevel, Start + Index * Part.Stride, RunBytes, Visit);
}

void forEachPiece(const Section &Data, const std::function<void(Address, const Rows &)> &Visit) {
  int Level = Data.Rank - 1;
  std::size_t RunBytes = Data.Dimensions[Level].Stride;
  for (; Level >= 0; --Level) {
    const Section::Dimension &Part = Data.Dimensions[Level];
    if (Part.Stride != RunBytes && Part.Count != 1)
      break;
    RunBytes *= Part.Count;
  }
  const Address Start = hullOf(Data).Begin;
  if (Level < 0)
    Visit(Start, {RunBytes});
  else
    visitRows(Data, 0, Level, Start, RunBytes, Visit);
}

} // namespace acc2cuda::runtime
