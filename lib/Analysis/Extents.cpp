#include "Analysis/Extents.h"

#include "Analysis/IntegerSets.h"
#include "Analysis/Strides.h"
#include "Analysis/Values.h"
#include "IR/Region.h"

namespace acc2cuda::analysis {

using namespace ir;

namespace {

/// References with the same strides, and the values that each of their coordinates takes.
struct Box {
  std::vector<Stride> Strides;
  std::vector<IntegerSet> Coordinates;
};

} // namespace

/// Whether the reference touches both ends of the box round it.
static bool fillsItsBox(const Reference &Item, const Summary &Facts, bool IsFlat) {
  const auto IsKnown = [&](SymbolId Id) {
    return isOnHost(Facts.Symbols[Id]) || Facts.Symbols[Id].Counts;
  };
  const auto TiesCounters = [&](const Condition &Part) {
    std::set<SymbolId> Counters;
    for (const SymbolId Id : Part.symbols())
      if (!isOnHost(Facts.Symbols[Id]))
        Counters.insert(Id);
    return Counters.size() > 1;
  };
  return Item.IsCertain && llvm::all_of(Item.Domain.symbols(), IsKnown) &&
         llvm::all_of(Item.Subscripts.front().symbols(), IsKnown) &&
         (IsFlat || llvm::none_of(Item.Domain.Parts, TiesCounters));
}

/// An acc2cuda::Span, or null.
static ExprRef spanOf(const Box &Item, Formulas &Sets, const Summary &Facts) {
  IntegerSet Implied = Sets.possible("true");
  std::vector<ExprRef> Terms;
  for (std::size_t Level = Item.Strides.size(); Level-- > 0;) {
    const Formulas::Bounds Range = Sets.bounds(Item.Coordinates[Level], Implied);
    if (!Range.Least || !Range.Most)
      return nullptr;
    if (Level == 0 && !Terms.empty() && Range.Least->constant() == 0 && Range.Most->constant() == 0)
      continue;
    Terms.push_back(multiply(call("acc2cuda::span", {Range.Least, Range.Most}),
                             onHost(Item.Strides[Level].value(), Facts.Symbols)));
  }
  const ExprRef Span = join(" + ", Terms);
  const ExprRef Happens = Sets.test(domainOf(Item.Coordinates.front()), Implied);
  if (!Happens)
    return nullptr;
  return Happens->constant() == 1 ? Span : code("{p}.when({})", {Span, Happens});
}

Extent accessedPart(const Object &Base, const std::vector<const Reference *> &References,
                    const Summary &Facts) {
  Formulas Sets(Facts, isOnHost);
  std::map<std::string, Box> Boxes;
  bool IsExact = true;
  for (const Reference *Item : References) {
    if (!(Item->Base == Base))
      continue;
    if (Item->IsAnywhere || Item->Subscripts.empty())
      return {};
    Box New{stridesOf({Item->Subscripts.front()}, Facts, isOnHost), {}};
    const std::vector<Polynomial> Point = coordinates(Item->Subscripts.front(), New.Strides);
    const std::string Domain = Sets.text(Item->Domain, Instance::First);
    // Boxes are joined only along their last coordinate, since the hull of two could reach further.
    std::string Key = Point.size() > 1 ? Domain : "";
    for (std::size_t Level = 0; Level < Point.size(); ++Level) {
      New.Coordinates.push_back(
          Sets.values("value = " + Sets.text(Point[Level], Instance::First) + " and " + Domain));
      Key += Level == 0 ? "" : "|" + New.Strides[Level].value().key() + ":" + Point[Level].key();
    }
    if (New.Coordinates.front().isEmpty())
      continue;
    IsExact &= fillsItsBox(*Item, Facts, Point.size() == 1);
    if (const auto [Entry, IsNew] = Boxes.try_emplace(Key, New); !IsNew)
      Entry->second.Coordinates.front() =
          Entry->second.Coordinates.front() | New.Coordinates.front();
  }
  std::vector<ExprRef> Spans;
  for (const auto &[Key, Item] : Boxes) {
    const ExprRef Span = spanOf(Item, Sets, Facts);
    if (!Span)
      return {};
    if (llvm::none_of(Spans, [&](const ExprRef &Other) { return Other->Text == Span->Text; }))
      Spans.push_back(Span);
  }
  if (Spans.size() > 1)
    for (ExprRef &Span : Spans)
      Span = code("{p}", {Span});
  std::vector<ExprRef> Arguments{name(Base.Var), Spans.empty() ? code("acc2cuda::span(0, -1)")
                                                               : join(" | ", Spans)};
  if (Base.Var->Ty.varyingRank() != 0)
    Arguments.push_back(code("sizeof *" + Base.Var->Name));
  const ExprRef Part = call("acc2cuda::accessed", Arguments);
  return IsExact ? Extent{Part, Fit::Exact} : Extent{call("acc2cuda::atMost", {Part}), Fit::AtMost};
}

Extent extentOf(const Object &Base, const std::vector<const Reference *> &References,
                const Summary &Facts) {
  const ExprRef Name = name(Base.Var);
  if (!Base.IsTarget)
    return {call("acc2cuda::whole", {Name}), Fit::AtMost};
  if (Extent Part = accessedPart(Base, References, Facts); Part.Section)
    return Part;
  if (!Base.Var->DeclaredLength.empty())
    return {call("acc2cuda::atMost",
                 {sectionOf(*Base.Var, constant(0), code(Base.Var->DeclaredLength))}),
            Fit::AtMost};
  return {call("acc2cuda::targetOf", {Name}), Fit::Unknown};
}

std::vector<Footprint> footprintsOf(const std::vector<const Reference *> &References,
                                    const Summary &Facts) {
  std::vector<Footprint> Found;
  for (const Reference *Item : References) {
    auto Entry =
        llvm::find_if(Found, [&](const Footprint &Known) { return Known.Var == Item->Base.Var; });
    if (Entry == Found.end())
      Entry =
          Found.insert(Entry, {Item->Base.Var, extentOf(Item->Base, References, Facts).Section});
    Entry->IsWritten |= Item->Writes;
  }
  return Found;
}

ExprRef disjointTest(const std::string &Handle, const std::vector<Footprint> &Parts) {
  std::vector<ExprRef> Written;
  std::vector<ExprRef> Read;
  for (const Footprint &Part : Parts)
    (Part.IsWritten ? Written : Read).push_back(Part.Section);
  return code(Handle + ".disjoint({{}}, {{}})", {join(", ", Written), join(", ", Read)});
}

} // namespace acc2cuda::analysis
