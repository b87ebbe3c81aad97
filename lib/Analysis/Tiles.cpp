#include "Analysis/Tiles.h"

#include "Analysis/IntegerSets.h"
#include "Analysis/Strides.h"
#include "Analysis/Values.h"
#include "IR/Elements.h"

#include "llvm/Support/MathExtras.h"

namespace acc2cuda::analysis {

using namespace ir;

std::int64_t Tile::size() const {
  // Far more than any shared memory, and far from overflow.
  constexpr std::int64_t Most = std::int64_t{1} << 30;
  std::int64_t Total = 1;
  for (const Dimension &Item : Dimensions)
    Total = std::min(Most, Total * std::min(Most, Item.Count));
  return Total;
}

/// \p Number as code that is valid where the reference stands, or null.
static ExprRef inPlace(const Polynomial &Number, const Summary &Facts) {
  std::vector<Symbol> Symbols = Facts.Symbols;
  for (const SymbolId Id : Number.symbols()) {
    const Loop *Counted = Symbols[Id].Counts;
    if (Counted && Counted->Header.Step->constant() &&
        Counted->Header.Index->Ty.Kind == Type::Integer)
      Symbols[Id].OnHost = name(Counted->Header.Index);
    if (!Symbols[Id].OnHost)
      return nullptr;
  }
  return onHost(Number, Symbols);
}

static std::vector<ExprRef> &coordinatesOf(const Place &What, Tile &Box) {
  for (auto &[Known, Coordinates] : Box.Coordinates)
    if (areSameElement(Known, What))
      return Coordinates;
  return Box.Coordinates.emplace_back(What, std::vector<ExprRef>()).second;
}

/// The lengths that the array's type or its clause give each of its dimensions. Zero is unknown.
static std::vector<Window> declaredShape(const Variable &Array) {
  std::vector<Window> Shape;
  for (const Type *Level = &Array.Ty;
       Level->Element && (Shape.empty() || Level->Kind == Type::Array);
       Level = Level->Element.get())
    Shape.push_back({0, Level->Length.value_or(0)});
  if (Array.MappedPart)
    Shape.front() = *Array.MappedPart;
  return Shape;
}

namespace {

class TileFinder {
public:
  TileFinder(const Body &Statements, Variable *Array)
      : Facts(summarise(Statements)), Shape(declaredShape(*Array)) {
    for (const Reference &Item : Facts.References)
      if (Item.Base.Var == Array)
        References.push_back(&Item);
    IsPlain = llvm::all_of(References, [&](const Reference *Item) {
      return !Item->IsAnywhere && Item->Subscripts.size() == Shape.size() &&
             Item->Written.Var == Array;
    });
  }

  std::optional<Tile> find() const {
    if (!IsPlain || References.empty())
      return std::nullopt;
    std::optional<Tile> Found = Shape.size() == 1 ? flattened() : std::nullopt;
    return Found ? Found : subscripted();
  }

private:
  /// The range of one coordinate, given its value in each reference.
  std::optional<Tile::Dimension> rangeOf(const std::vector<Polynomial> &Coordinates) const {
    Formulas Sets(Facts, isOnHost);
    IntegerSet All = Sets.noValues();
    for (const auto &[Item, Coordinate] : llvm::zip(References, Coordinates)) {
      const Polynomial Value = Sets.inAtoms(Coordinate, Instance::First);
      All = All | Sets.values(Value, Sets.inAtoms(Item->Domain, Instance::First));
    }
    const std::optional<std::int64_t> Width = widthOf(restrictedTo(All, Sets.invariants()));
    IntegerSet Implied = Sets.always();
    const ExprRef First = Width ? Sets.bounds(All, Implied).Least : nullptr;
    return First ? std::optional(Tile::Dimension{First, *Width + 1, nullptr}) : std::nullopt;
  }

  std::optional<Tile> subscripted() const {
    Tile Result;
    for (const auto &[Level, Declared] : llvm::enumerate(Shape)) {
      std::vector<Polynomial> Coordinates;
      Coordinates.reserve(References.size());
      for (const Reference *Item : References)
        Coordinates.push_back(Item->Subscripts[Level]);
      const std::optional<Tile::Dimension> Range = rangeOf(Coordinates);
      if (Range && (Declared.Count == 0 || Range->Count < Declared.Count))
        Result.Dimensions.push_back(*Range);
      else if (Declared.Count > 0)
        Result.Dimensions.push_back({constant(Declared.First), Declared.Count, nullptr});
      else
        return std::nullopt;
    }
    for (const Reference *Item : References)
      coordinatesOf(Item->Written, Result) = subscriptsOf(Item->Written);
    return Result;
  }

  /// For subscripts such as `i * n + j`, whose rows lie far apart.
  std::optional<Tile> flattened() const {
    std::vector<Polynomial> Subscripts;
    Subscripts.reserve(References.size());
    for (const Reference *Item : References)
      Subscripts.push_back(Item->Subscripts.front());
    const std::vector<Stride> Strides =
        withConstantStride(stridesOf(Subscripts, Facts, isOnHost), Subscripts);
    // Two cells of the box could be one element, which matters if it changes.
    if (Strides.size() < 2 ||
        (llvm::any_of(References, std::mem_fn(&Reference::Writes)) && !llvm::all_equal(Subscripts)))
      return std::nullopt;
    Tile Result;
    for (std::size_t Level = Strides.size(); Level-- > 0;) {
      std::vector<Polynomial> Coordinates;
      for (const Reference *Item : References) {
        const ExprRef Position = inPlace(
            Coordinates.emplace_back(coordinates(Item->Subscripts.front(), Strides)[Level]), Facts);
        std::vector<ExprRef> &Known = coordinatesOf(Item->Written, Result);
        if (Known.size() == Result.Dimensions.size())
          Known.push_back(Position);
        if (!Position || !Known.back() || !areSame(Known.back(), Position))
          return std::nullopt;
      }
      const std::optional<Tile::Dimension> Range = rangeOf(Coordinates);
      if (!Range)
        return std::nullopt;
      Result.Dimensions.push_back(
          {Range->First, Range->Count, onHost(Strides[Level].value(), Facts.Symbols)});
    }
    return Result;
  }

  /// A row may also have a constant length, as in `i * 4096 + j`.
  std::vector<Stride> withConstantStride(std::vector<Stride> Strides,
                                         const std::vector<Polynomial> &Subscripts) const {
    constexpr std::int64_t ShortestRow = 64;
    std::int64_t Row = 0;
    for (const auto &[Product, Coefficient] : Subscripts.front().terms())
      if (Product.size() == 1 && !isOnHost(Facts.Symbols[Product.front()]))
        Row = std::max(Row, std::abs(Coefficient));
    if (Strides.size() == 1 && Row >= ShortestRow)
      Strides.push_back({Row, {}});
    return Strides;
  }

  Summary Facts;
  std::vector<Window> Shape;
  std::vector<const Reference *> References;
  /// Every reference names the array and one element of it.
  bool IsPlain = true;
};

} // namespace

std::optional<Tile> tileOf(const Body &Statements, Variable *Array) {
  return TileFinder(Statements, Array).find();
}

} // namespace acc2cuda::analysis
