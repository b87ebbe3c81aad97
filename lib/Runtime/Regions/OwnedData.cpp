// Deep copies: a clause on objects gains clauses for the data that they own.
#include "Runtime/Regions/RegionState.h"

#include <algorithm>
#include <set>

namespace acc2cuda {

using namespace runtime;

namespace {

class OwnedDataWalk {
public:
  OwnedDataWalk(const Clause &Root, std::initializer_list<OwnedPart> Parts,
                std::vector<Clause> &Clauses)
      : Model(Root), Parts(Parts), Clauses(Clauses) {
    // Another file may have mapped the object alone.
    Model.Kind = Model.Kind == Clause::Present ? Clause::Copy : Model.Kind;
    Model.Zeroes &= !Model.copiesIn();
  }

  void visitSection(const Section &Objects, std::size_t Size) {
    if (!hullOf(Objects).empty())
      forEachPiece(Objects, [&](Address Start, const Rows &Shape) {
        for (std::size_t Run = 0; Run < Shape.Count; ++Run, Start += Shape.Pitch)
          visitAll({Start, Start + Shape.Bytes}, Size);
      });
  }

  /// A list may be too long for recursion.
  void visitAll(Range Objects, std::size_t Size) {
    Pending.push_back({Objects, Size, 0});
    while (!Pending.empty()) {
      const Row Next = Pending.back();
      Pending.pop_back();
      for (Address At = Next.Bytes.Begin; At + Next.Size <= Next.Bytes.End; At += Next.Size)
        for (const OwnedPart &Part : Parts)
          if (Part.Owner == Next.Type)
            visit(Part, At);
    }
  }

private:
  struct Row {
    Range Bytes;
    std::size_t Size;
    int Type;
  };

  void visit(const OwnedPart &Part, Address Object) {
    constexpr Address Word = sizeof(void *);
    const Address At = Object + Part.Offset;
    switch (Part.Kind) {
    case OwnedPart::Array:
      Pending.push_back({{At, At + Part.Count * Part.Size}, Part.Size, Part.Target});
      return;
    case OwnedPart::Derived:
      if (Part.Table && pointerAt(Object) == addressOf(Part.Table) + Part.Count)
        map(Part, {At, At + Part.Size});
      return;
    case OwnedPart::Pointer:
      add(Clause::Follow, Part, At, 0);
      return;
    default:
      break;
    }
    const Address First = pointerAt(At);
    const bool IsVector = Part.Kind == OwnedPart::Vector;
    const Range Data{First, IsVector ? pointerAt(At + Word) : First + (First == 0 ? 0 : Part.Size)};
    map(Part, Data);
    add(Clause::Point, Part, At, Data.empty() ? 0 : First);
    if (Part.Kind != OwnedPart::Unique)
      add(Clause::Point, Part, At + Word, IsVector && !Data.empty() ? First : 0);
    if (IsVector)
      add(Clause::Point, Part, At + 2 * Word, 0);
  }

  void map(const OwnedPart &Part, Range Data) {
    if (Data.empty() || !Seen.emplace(Data.Begin, Data.End).second)
      return;
    Clause &New = Clauses.emplace_back(Model);
    New.Name = Part.Name;
    New.Data = section(pointerTo(Data.Begin), 0, static_cast<long long>(Data.size() / Part.Size),
                       Part.Size);
    New.OwnerSize = Part.Target < 0 ? 0 : Part.Size;
    if (Part.Target >= 0)
      Pending.push_back({Data, Part.Size, Part.Target});
  }

  void add(Clause::Action Kind, const OwnedPart &Part, Address Holder, Address Data) {
    Clauses.push_back({Kind, Part.Name, targetOf(pointerTo(Data))});
    Clauses.back().Data.Holder = pointerTo(Holder);
  }

  Clause Model;
  std::initializer_list<OwnedPart> Parts;
  std::vector<Clause> &Clauses;
  std::vector<Row> Pending;
  /// Shared pointers may form a cycle.
  std::set<std::pair<Address, Address>> Seen;
};

} // namespace

Region &Region::owning(std::size_t Size, std::initializer_list<OwnedPart> Parts, int Tables) {
  if (!Self->Data)
    return *this;
  Clause &Root = Self->Clauses.back();
  const Section::Dimension *Levels = Root.Data.Dimensions;
  if (std::count_if(Levels, Levels + Root.Data.Rank,
                    std::mem_fn(&Section::Dimension::IsBehindPointer)) != Tables)
    return *this;
  const Address Base = addressOf(Root.Data.Base);
  // A pointer with no section may mean the pointer itself.
  if (Base == 0 || (Tables == 0 && Root.Data.Type && Root.Data.Type->Kind == ElementType::Pointer))
    return *this;
  // Past the object that the pointer names, an estimate may reach memory that holds no such
  // objects.
  if (const Section::Dimension &Part = Root.Data.Dimensions[0];
      Root.isEstimate() && (Part.Count <= 0 || (Part.First == 0 && Part.Count == 1)))
    Root.Data.Kind = Section::Extent::Accessed;
  else if (Root.isEstimate())
    Root.Data = targetOf(Root.Data.Base);
  Root.OwnerSize = Root.hasExtent() && Tables == 0 ? Size : 0;
  OwnedDataWalk Walk(Root, Parts, Self->Clauses);
  if (Root.hasExtent()) {
    std::vector<Clause> Pieces{Root};
    expandRows(Pieces, /*KeepsPointers=*/false);
    for (const Clause &Piece : Pieces)
      Walk.visitSection(Piece.Data, Size);
    return *this;
  }
  const State::Access Locked(*Self);
  const Range First{Base, Base + Size};
  if (const Mapping *Entry = Self->Data->table().containing(First))
    Walk.visitAll(Entry->OwnerSize == Size && Entry->Owners.contains(First) ? Entry->Owners : First,
                  Size);
  return *this;
}

} // namespace acc2cuda
