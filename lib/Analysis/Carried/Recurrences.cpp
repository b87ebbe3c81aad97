#include "Analysis/Carried/Recurrences.h"

#include "Analysis/Rivals.h"
#include "Analysis/Values.h"

namespace acc2cuda::analysis {

using namespace ir;

namespace {

/// References that are a whole number of iterations apart.
struct Family {
  std::vector<Polynomial> Origin;
  /// What an iteration adds to each subscript. Empty if that varies.
  std::vector<Polynomial> Steps;
  Line Members;
};

class LineFinder {
public:
  LineFinder(Loop &Node, const Summary &Facts)
      : Node(Node), Facts(Facts), IsSteady(isSteadyIn(Node)), Counter(Facts.Counters.at(&Node)) {
    // The counter is the index itself, or else it counts the iterations.
    const Symbol &Index = Facts.Symbols[Counter];
    Advance = Index.IsIndex ? Node.Header.Step->Value * (Index.Descends ? -1 : 1) : 1;
  }

  /// \p References are those to one object.
  std::vector<Line> linesOf(const std::vector<const Reference *> &References) const {
    std::vector<Family> Families;
    for (const Reference *Item : References) {
      if (Item->IsAnywhere || Item->Subscripts.empty())
        return {};
      place(*Item, Families);
    }
    std::vector<Line> Found;
    for (Family &Item : Families)
      if (Item.Members.Uses.size() > 1 && isPlain(Item.Members) && moves(Item) &&
          llvm::all_of(Families, [&](const Family &Other) {
            return &Other == &Item || areApart(Item, Other);
          }))
        Found.push_back(Item.Members);
    return Found;
  }

private:
  bool isSteady(const Polynomial &Number) const {
    return !Number.isUnwieldy() &&
           llvm::all_of(Number.symbols(), [&](SymbolId Id) { return IsSteady(Facts.Symbols[Id]); });
  }

  std::vector<Polynomial> stepsOf(const Reference &Item) const {
    std::vector<Polynomial> Steps;
    for (const Polynomial &Subscript : Item.Subscripts) {
      const Polynomial Next = Subscript.with(Counter, Polynomial::symbol(Counter) + Advance);
      if (!isSteady(Steps.emplace_back(Next - Subscript)) || !isSteady(Subscript.with(Counter, 0)))
        return {};
    }
    return Steps;
  }

  void place(const Reference &Item, std::vector<Family> &Families) const {
    constexpr std::int64_t Farthest = 8;
    for (Family &Known : Families) {
      if (Known.Steps.size() != Item.Subscripts.size())
        continue;
      for (std::int64_t Offset = -Farthest; Offset <= Farthest; ++Offset) {
        if (llvm::all_of(llvm::zip(Item.Subscripts, Known.Origin, Known.Steps),
                         [&](const auto &Parts) {
                           const auto &[Subscript, Origin, Step] = Parts;
                           return Subscript == Origin + Step * Offset;
                         })) {
          Known.Members.Uses[Offset].push_back(&Item);
          return;
        }
      }
    }
    Families.push_back({Item.Subscripts, stepsOf(Item), {Item.Base.Var, {{0, {&Item}}}, nullptr}});
  }

  /// Whether some subscript that neither moves along differs by a constant.
  bool areApart(const Family &First, const Family &Second) const {
    return llvm::any_of(llvm::zip(First.Origin, Second.Origin), [&](const auto &Pair) {
      const auto &[Left, Right] = Pair;
      return isSteady(Left) && isSteady(Right) && (Left - Right).constant().value_or(0) != 0;
    });
  }

  bool moves(Family &Item) const {
    if (llvm::any_of(Item.Steps,
                     [](const Polynomial &Step) { return Step.constant().value_or(0) != 0; }))
      return true;
    for (const Polynomial &Step : Item.Steps) {
      if (!Step.constant() && Facts.areOnHost(Step.symbols())) {
        Item.Members.Moves = code("{p} != 0", {onHost(Step, Facts.Symbols)}, Expr::Loose);
        return true;
      }
    }
    return false;
  }

  bool isPlain(const Line &Item) const {
    return llvm::all_of(llvm::make_second_range(Item.Uses), [&](const auto &Uses) {
      return llvm::all_of(Uses, [&](const Reference *Use) {
        const bool IsOwnStatement =
            Use->Loops.back() == &Node && llvm::isa<Leaf, Declare>(Use->Statement) &&
            llvm::any_of(Node.Inner,
                         [&](const StmtRef &Part) { return Part.get() == Use->Statement; });
        return IsOwnStatement && !Use->IsAtomic && !Use->IsInside && Use->Written.Element &&
               (!Use->IsConditional || (!Use->Writes && Use != Uses.front()));
      });
    });
  }

  Loop &Node;
  const Summary &Facts;
  SymbolTest IsSteady;
  SymbolId Counter;
  std::int64_t Advance;
};

} // namespace

std::vector<Line> findLines(Loop &Loop, const Summary &Facts) {
  std::vector<const Reference *> References = Facts.outside(only(Loop));
  llvm::erase_if(References, [&](const Reference *Item) { return !Item->isIn(Loop); });
  const LineFinder Finder(Loop, Facts);
  std::vector<Line> Found;
  for (const std::vector<const Reference *> &Group : byWrittenObject(References))
    if (Group.front()->Base.IsTarget || Group.front()->Base.Var->IsOuter)
      llvm::append_range(Found, Finder.linesOf(Group));
  return Found;
}

} // namespace acc2cuda::analysis
