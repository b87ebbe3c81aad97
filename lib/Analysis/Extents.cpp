#include "Analysis/Extents.h"

#include "Analysis/IntegerSets.h"
#include "Analysis/Ranges.h"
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
  /// The values of the first coordinate for which the box is surely touched.
  IntegerSet Touched;
};

} // namespace

/// Whether the reference touches both ends of the box round \p Point, its coordinates.
static bool fillsItsBox(const Reference &Item, const std::vector<Polynomial> &Point,
                        const Summary &Facts) {
  const auto CountersIn = [&](const auto &Part) {
    LoopSet Counters;
    for (const SymbolId Id : Part.symbols()) {
      const Symbol &Factor = Facts.Symbols[Id];
      Counters.merge(Factor.Counts ? LoopSet{Factor.Counts} : LoopSet(Factor.Varies));
    }
    return Counters;
  };
  LoopSet Seen;
  for (const Polynomial &Coordinate : Point) {
    if (!isLinear(Coordinate, Facts.Symbols))
      return false;
    for (const Stmt *Counter : CountersIn(Coordinate))
      if (!Seen.insert(Counter).second)
        return false;
  }
  return Item.IsCertain && isLinear(Item.Domain, Facts.Symbols) &&
         (Point.size() == 1 || llvm::all_of(Item.Domain.Parts, [&](const Condition &Part) {
            return CountersIn(Part).size() < 2;
          }));
}

/// As the store is in `if (a[i] < 0) a[i] = 0`. The two have the same row.
static bool isCovered(const Reference &Item, const Reference &Other) {
  const std::vector<Condition> &Fewer = Other.Domain.Parts;
  return Other.IsCertain && Fewer.size() <= Item.Domain.Parts.size() &&
         std::equal(Fewer.begin(), Fewer.end(), Item.Domain.Parts.begin());
}

/// The references to \p Base, but for those whose rows another one covers.
static std::vector<const Reference *>
withDistinctRows(const Object &Base, const std::vector<const Reference *> &References) {
  std::vector<const Reference *> Found;
  std::map<std::string, std::vector<const Reference *>> ByRow;
  std::set<std::string> Seen;
  for (const Reference *Item : References) {
    if (!(Item->Base == Base))
      continue;
    const std::string Row = Item->Subscripts.front().key();
    if (Seen.insert(Row + Item->Domain.key() + (Item->IsCertain ? "" : "?")).second)
      ByRow[Row].push_back(Found.emplace_back(Item));
  }
  llvm::erase_if(Found, [&](const Reference *Item) {
    return llvm::any_of(ByRow[Item->Subscripts.front().key()], [&](const Reference *Other) {
      return Other != Item && isCovered(*Item, *Other);
    });
  });
  return Found;
}

/// An acc2cuda::Span, or null.
static ExprRef spanOf(const Box &Item, Formulas &Sets, const Summary &Facts) {
  IntegerSet Implied = Sets.always();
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

/// Adds the coordinates of \p Number to \p Point.
static Box boxOf(const Polynomial &Number, const Reference &Item, Formulas &Sets,
                 const Summary &Facts, std::vector<Polynomial> &Point) {
  Box New{stridesOf({Number}, Facts, isOnHost), {}, Sets.noValues()};
  const Condition Domain = Sets.inAtoms(Item.Domain, Instance::First);
  for (const Polynomial &Coordinate : coordinates(Number, New.Strides))
    New.Coordinates.push_back(
        Sets.values(Sets.inAtoms(Point.emplace_back(Coordinate), Instance::First), Domain));
  return New;
}

/// The host finds out whether a part wraps round, from the span that it would have if it did not.
static ExprRef spanOf(const Polynomial &Number, const Reference &Item, Formulas &Sets,
                      const Summary &Facts, std::vector<Polynomial> &Point) {
  Polynomial Rest = Number;
  std::vector<ExprRef> Terms;
  for (const auto &[Product, Coefficient] : Number.terms()) {
    for (const SymbolId Id : Product) {
      const std::optional<Wrap> &Inner = Facts.Symbols[Id].Wraps;
      const Polynomial Scale(Coefficient, quotient(Product, {Id}).value_or(Product));
      const ExprRef Span = Inner && Facts.areOnHost(Scale.symbols())
                               ? spanOf(Inner->Number, Item, Sets, Facts, Point)
                               : nullptr;
      if (!Inner || !Span)
        continue;
      Terms.push_back(multiply(call("acc2cuda::wrapped<" + Inner->Ty.Name + ">", {Span}),
                               onHost(Scale, Facts.Symbols)));
      Rest = Rest - Polynomial(Coefficient, Product);
    }
  }
  if (Terms.empty() || Rest.constant() != 0) {
    const Box Plain = boxOf(Rest, Item, Sets, Facts, Point);
    Terms.push_back(Plain.Coordinates.front().isEmpty() ? code("acc2cuda::span(0, -1)")
                                                        : spanOf(Plain, Sets, Facts));
  }
  return Terms.back() ? join(" + ", Terms) : nullptr;
}

ExprRef spanOf(const Polynomial &Number, const Reference &Item, const Summary &Facts) {
  Formulas Sets(Facts, isOnHost);
  std::vector<Polynomial> Point;
  return spanOf(Number, Item, Sets, Facts, Point);
}

std::vector<ExprRef> assumeNoWrapping(Summary &Facts) {
  std::vector<ExprRef> Tests;
  for (Reference &Item : Facts.References) {
    for (Polynomial &Subscript : Item.Subscripts) {
      for (const SymbolId Id : Subscript.symbols()) {
        const std::optional<Wrap> &Inner = Facts.Symbols[Id].Wraps;
        const ExprRef Span = Inner ? spanOf(Inner->Number, Item, Facts) : nullptr;
        if (!Inner || !Span)
          continue;
        Subscript = Subscript.with(Id, Inner->Number);
        if (const ExprRef Test = call("acc2cuda::fits<" + Inner->Ty.Name + ">", {Span});
            !hasSame(Tests, Test))
          Tests.push_back(Test);
      }
    }
  }
  return Tests;
}

Extent accessedPart(const Object &Base, const std::vector<const Reference *> &References,
                    const Summary &Facts) {
  Formulas Sets(Facts, isOnHost);
  std::map<std::string, Box> Boxes;
  std::vector<ExprRef> Spans;
  bool IsExact = true;
  const auto Add = [&](const ExprRef &Span) {
    if (Span && !hasSame(Spans, Span))
      Spans.push_back(Span);
    return Span != nullptr;
  };
  if (llvm::any_of(References, [&](const Reference *Item) {
        return Item->Base == Base && (Item->IsAnywhere || Item->Subscripts.empty());
      }))
    return {};
  for (const Reference *Item : withDistinctRows(Base, References)) {
    const Polynomial &Row = Item->Subscripts.front();
    std::vector<Polynomial> Point;
    if (unwrapped(Row, Facts.Symbols).Narrowest) {
      if (!Add(spanOf(Row, *Item, Sets, Facts, Point)))
        return {};
      IsExact &= fillsItsBox(*Item, Point, Facts);
      continue;
    }
    Box New = boxOf(Row, *Item, Sets, Facts, Point);
    // Boxes are joined only along their last coordinate, since the hull of two could reach further.
    std::string Key = Point.size() > 1 ? Item->Domain.key() : "";
    for (std::size_t Level = 1; Level < Point.size(); ++Level)
      Key += "|" + New.Strides[Level].value().key() + ":" + Point[Level].key();
    if (New.Coordinates.front().isEmpty())
      continue;
    if (fillsItsBox(*Item, Point, Facts))
      New.Touched = New.Coordinates.front();
    if (const auto [Entry, IsNew] = Boxes.try_emplace(Key, New); !IsNew) {
      Box &Joined = Entry->second;
      Joined.Coordinates.front() = Joined.Coordinates.front() | New.Coordinates.front();
      Joined.Touched = Joined.Touched | New.Touched;
    }
  }
  for (const auto &[Key, Item] : Boxes) {
    if (!Add(spanOf(Item, Sets, Facts)))
      return {};
    IsExact &= (Item.Coordinates.front() - Item.Touched).isEmpty();
  }
  IsExact &= !Sets.isLoose();
  if (Spans.size() > 1)
    for (ExprRef &Span : Spans)
      Span = code("{p}", {Span});
  const ExprRef Rows = Spans.empty() ? code("acc2cuda::span(0, -1)") : join(" | ", Spans);
  std::vector<ExprRef> Arguments{name(Base.Var), Rows};
  if (Base.Var->Ty.varyingRank() != 0)
    Arguments.push_back(code("sizeof *" + Base.Var->Name));
  const ExprRef Part = call("acc2cuda::accessed", Arguments);
  return {IsExact ? Part : call("acc2cuda::estimate", {Part}), IsExact ? Fit::Exact : Fit::AtMost,
          Rows};
}

Extent extentOf(const Object &Base, const std::vector<const Reference *> &References,
                const Summary &Facts) {
  const ExprRef Name = name(Base.Var);
  if (!Base.IsTarget)
    return {call("acc2cuda::whole", {Name}), Fit::AtMost};
  // The runtime finds the data of any other section from the pointer's value.
  if (Extent Part = accessedPart(Base, References, Facts);
      Part.Section && (!Base.Var->Origin || Part.Reach == Fit::Exact))
    return Part;
  if (Base.Var->Origin)
    return {call("acc2cuda::targetOf", {Base.Var->Origin}), Fit::Unknown};
  if (!Base.Var->DeclaredLength.empty() && !Base.Var->IsArrayParameter)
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
