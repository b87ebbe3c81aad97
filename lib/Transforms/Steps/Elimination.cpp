#include "Transforms/Steps/Elimination.h"

#include "Analysis/Dependence.h"
#include "Analysis/Liveness.h"
#include "Analysis/Values.h"
#include "IR/Elements.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Steps/StepLoops.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;
using Stage = Elimination::Stage;

/// The stage for the part of an outer loop that comes before the inner one and stores. \p Before
/// is left with the rest. Returns false if that needs a scalar that no element holds.
static bool splitOffStores(Loop &Outer, Body &Before, Body &Into, Region &Code) {
  const auto End = llvm::find_if(llvm::reverse(Before), [](const StmtRef &Node) {
                     return storesToMemory({Node});
                   }).base();
  if (End == Before.begin())
    return true;
  const Body Storing(Before.begin(), End);
  Before.erase(Before.begin(), End);
  const StmtRef Own = Into.emplace_back(clone(only(Outer)).front());
  Own->Inner = clone(Storing);
  for (const Variable *Var : declaredVariables({Own}))
    rebind({Own}, Var, Code.addVariable(*Var));
  const auto *Last = llvm::dyn_cast<Leaf>(Storing.back().get());
  const Expr *Store =
      Last && Last->Code->meaning().Kind == Expr::Assign ? &Last->Code->meaning() : nullptr;
  Before.push_back(Outer.Inner.back());
  const Body Definitions = definitionsIn(Storing, only(Outer));
  for (Variable *Var : declaredVariables(Storing)) {
    if (!freeVariables(Before).contains(Var) || declaredVariables(Definitions).contains(Var))
      continue;
    const bool IsHeld = Store && Store->Operands.back()->loadedVariable() == Var &&
                        Store->Operands.front()->Ty == ValueType::of(Var->Ty);
    if (!IsHeld && readsOldValue(Before, Var))
      return false;
    Before.insert(Before.begin(),
                  makeDeclare(Var, IsHeld ? load(Store->Operands.front()) : nullptr));
  }
  Before = withDefinitions(Definitions, Before);
  Before.pop_back();
  return true;
}

/// Adds the tight nests that do the same as \p Node to \p Into, and their stages to \p Found.
static bool addStages(const StmtRef &Node, Body &Into, std::vector<Stage> &Found, Region &Code) {
  auto *Outer = llvm::dyn_cast<Loop>(Node.get());
  if (!Outer) {
    Found.push_back({{}, Into.emplace_back(makeScope({Node})).get()});
    return !llvm::isa<Declare>(*Node);
  }
  declarePrivates(*Outer);
  auto *Inner = Outer->Inner.empty() ? nullptr : llvm::dyn_cast<Loop>(Outer->Inner.back().get());
  Stage New{{Outer}, Outer};
  if (Inner) {
    declarePrivates(*Inner);
    Body Before(Outer->Inner.begin(), Outer->Inner.end() - 1);
    const std::size_t Known = Into.size();
    New.WasDistributed = !Before.empty();
    if (!splitOffStores(*Outer, Before, Into, Code))
      return false;
    if (Into.size() > Known)
      Found.push_back(
          {{llvm::cast<Loop>(Into.back().get())}, Into.back().get(), {}, /*WasDistributed=*/true});
    const VariableSet Declared = declaredVariables(Before);
    if (!isInvariant(Inner->Header, Declared) ||
        llvm::any_of(writtenVariables(Inner->Inner),
                     [&](Variable *Var) { return Declared.contains(Var); }))
      return false;
    walk(Before, [&](const Stmt &Part) { New.Sunk.insert(&Part); });
    Inner->Inner.insert(Inner->Inner.begin(), Before.begin(), Before.end());
    Outer->Inner = {Outer->Inner.back()};
    New.Loops.push_back(Inner);
    New.Innermost = Inner;
  }
  Into.push_back(Node);
  Found.push_back(New);
  return true;
}

namespace {

class EliminationMatcher {
public:
  EliminationMatcher(Loop &Steps, Elimination &Found)
      : Steps(Steps), Found(Found), Facts(*Found.Facts) {}

  bool run() {
    for (const Stage &Own : Found.Stages)
      if (!hasPlainBounds(Own))
        return false;
    if (!findAnchor())
      return false;
    for (const Reference *Item : Facts.outside(only(Steps)))
      if (Item->Base == Found.Anchor->Base ? !place(*Item) : Item->Writes)
        return false;
    return llvm::all_of(Found.Stages,
                        [&](Stage &Own) { return storesOwnCell(Own) && readsOldCells(Own); });
  }

private:
  Polynomial indexOf(const Loop *Node) const {
    return Node ? Polynomial::symbol(Facts.Counters.at(Node)) : Polynomial();
  }

  bool hasPlainBounds(const Stage &Own) const {
    std::vector<const Loop *> Round{&Steps};
    for (const Loop *Node : Own.Loops) {
      const Symbol &Counter = Facts.Symbols[Facts.Counters.at(Node)];
      Reference Ends;
      if (Counter.Ends)
        Ends.Subscripts = {Counter.Ends->first, Counter.Ends->second};
      if (!countsPlainly(*Node) || !Counter.IsIndex || !Counter.Ends ||
          !isAffineIn(Ends, Round, Facts))
        return false;
      Round.push_back(Node);
    }
    const Body &Statements = Own.Innermost->Inner;
    return collect<Loop>(Statements).empty() && collect<Repeat>(Statements).empty() &&
           !exitsOf(Statements).Breaks;
  }

  bool findAnchor() {
    const auto Deepest = llvm::max_element(Found.Stages, [](const Stage &A, const Stage &B) {
      return A.Loops.size() < B.Loops.size();
    });
    const std::vector<Loop *> &Loops = Deepest->Loops;
    const auto Store = llvm::find_if(Facts.References, [&](const Reference &Item) {
      return Item.Writes && !Loops.empty() && Item.isIn(*Loops.back()) && isPlainElement(Item);
    });
    if (Store == Facts.References.end() || Store->Base.Var->IsDevicePointer ||
        Store->Written.Var != Store->Base.Var ||
        llvm::count_if(Found.Stages,
                       [&](const Stage &Own) { return Own.Loops.size() == Loops.size(); }) != 1 ||
        !Facts.Symbols[Facts.Counters.at(&Steps)].IsIndex || !followsOnly(*Store, Loops) ||
        !isAffineIn(*Store, {Loops.front(), Loops.back()}, Facts) ||
        !isComputableIn(*Deepest, *Store))
      return false;
    Found.Bulk = Deepest - Found.Stages.begin();
    Found.Anchor = &*Store;
    Found.Matrix = Store->Base.Var;
    Axes = {Loops.front(), Loops.size() == 2 ? Loops.back() : nullptr};
    if (!Axes[1])
      return runsAlong(Axes[0]);
    if (runsAlong(Axes[0]))
      std::swap(Axes[0], Axes[1]);
    return runsAlong(Axes[1]) && findPitch();
  }

  /// Whether nothing but the indices of \p Loops moves the element.
  bool followsOnly(const Reference &Item, llvm::ArrayRef<Loop *> Loops) const {
    return llvm::all_of(Item.Subscripts, [&](const Polynomial &Subscript) {
      return llvm::all_of(Subscript.symbols(), [&](SymbolId Id) {
        return isOnHost(Facts.Symbols[Id]) || llvm::is_contained(Loops, Facts.Symbols[Id].Counts);
      });
    });
  }

  Polynomial strideOf(const Polynomial &Subscript, const Loop *Node) const {
    return Subscript.with(Facts.Counters.at(Node), indexOf(Node) + 1) - Subscript;
  }

  bool runsAlong(const Loop *Node) const {
    const std::vector<Polynomial> &Subscripts = Found.Anchor->Subscripts;
    return llvm::all_of(Subscripts, [&](const Polynomial &Subscript) {
      return strideOf(Subscript, Node).constant() == (&Subscript == &Subscripts.back() ? 1 : 0);
    });
  }

  bool isComputableIn(const Stage &Own, const Reference &Item) const {
    Body Definitions = Found.Definitions;
    llvm::append_range(Definitions, definitionsIn(Own.Innermost->Inner, only(Steps)));
    std::vector<Loop *> Nest = Own.Loops;
    Nest.insert(Nest.begin(), &Steps);
    return isComputable(Item.Written, Definitions, Nest);
  }

  /// Different rows must be different elements.
  bool findPitch() {
    const std::vector<Polynomial> &Subscripts = Found.Anchor->Subscripts;
    const auto StepIn = [&](const Polynomial &Subscript) { return strideOf(Subscript, Axes[0]); };
    if (StepIn(Subscripts.back()).constant() == 0)
      return llvm::any_of(Subscripts, [&](const Polynomial &Subscript) {
        return StepIn(Subscript).constant().value_or(0) != 0;
      });
    Found.Pitch = onHost(StepIn(Subscripts.back()), Facts.Symbols);
    return Found.Pitch != nullptr;
  }

  /// The anchor's subscript at another position.
  Polynomial moved(const Polynomial &Subscript, Elimination::Position At) const {
    const SymbolId Spare = Facts.Symbols.size();
    Polynomial Result = Subscript.with(Facts.Counters.at(Axes[0]), Polynomial::symbol(Spare));
    if (Axes[1])
      Result = Result.with(Facts.Counters.at(Axes[1]), indexOf(At[1]));
    return Result.with(Spare, indexOf(At[0]));
  }

  bool place(const Reference &Item) {
    const auto Own = llvm::find_if(Found.Stages, [&](const Stage &Other) {
      bool Holds = false;
      walk(Other.Innermost->Inner, [&](const Stmt &Node) { Holds |= &Node == Item.Statement; });
      return Holds;
    });
    if (Own == Found.Stages.end() || Item.IsAtomic || !isPlainElement(Item) ||
        !canReplaceByValue(Own->Innermost->Inner, Item.Written))
      return false;
    std::vector<const Loop *> Indices(Own->Loops.begin(), Own->Loops.end());
    Indices.push_back(&Steps);
    for (const Loop *Row : Indices)
      for (const Loop *Column : Axes[1] ? Indices : std::vector<const Loop *>{nullptr})
        if (llvm::equal(Found.Anchor->Subscripts, Item.Subscripts,
                        [&](const Polynomial &Model, const Polynomial &Wanted) {
                          return moved(Model, {Row, Column}) == Wanted && !Wanted.isUnwieldy();
                        })) {
          Own->Uses.push_back({&Item, {Row, Column}});
          return true;
        }
    return false;
  }

  bool isInCross(Elimination::Position At) const { return llvm::is_contained(At, &Steps); }

  bool storesOwnCell(Stage &Own) const {
    const auto Store =
        llvm::find_if(Own.Uses, [](const Elimination::Use &Part) { return Part.Item->Writes; });
    if (Store == Own.Uses.end())
      return false;
    Own.Own = Store->At;
    return llvm::all_of(Own.Loops,
                        [&](const Loop *Node) { return llvm::count(Own.Own, Node) == 1; }) &&
           std::all_of(Store, Own.Uses.end(),
                       [&](const Elimination::Use &Part) { return Part.At == Own.Own; }) &&
           llvm::all_of(Own.Uses, [&](const Elimination::Use &Part) {
             return Part.At == Own.Own || isInCross(Part.At);
           });
  }

  bool skipsStep(const Loop *Node) const {
    if (!Node || Node == &Steps)
      return false;
    const auto &Ends = Facts.Symbols[Facts.Counters.at(Node)].Ends;
    return Ends && ((Ends->first - indexOf(&Steps)).constant() > 0 ||
                    (indexOf(&Steps) - Ends->second).constant() > 0);
  }

  /// Whether no iteration reads a cell that another stores, or the program has said that it may.
  bool readsOldCells(const Stage &Own) const {
    const bool IsStated = llvm::all_of(Own.Loops, std::mem_fn(&Loop::isIndependent));
    const bool KeepsRowsApart = !Own.WasDistributed || Own.Loops.front()->isIndependent();
    return llvm::all_of(Own.Uses, [&](const Elimination::Use &Part) {
      const auto IsApart = [&](int Axis) {
        return Part.At[Axis] == &Steps && skipsStep(Own.Own[Axis]);
      };
      const auto IsLevel = [&](int Axis) {
        return Part.At[Axis] == &Steps || Part.At[Axis] == Own.Own[Axis];
      };
      if (!KeepsRowsApart && (!skipsStep(Own.Loops.front()) || !IsLevel(0) || !IsLevel(1)))
        return false;
      return IsStated || Part.At == Own.Own || IsApart(0) || IsApart(1) ||
             Own.Sunk.count(Part.Item->Statement) != 0;
    });
  }

  Loop &Steps;
  Elimination &Found;
  const Summary &Facts;
  /// The loops of the bulk's rows and columns.
  Elimination::Position Axes = {};
};

} // namespace

std::optional<Elimination> matchElimination(Loop &Steps, Region &Code) {
  constexpr std::size_t MostStages = 6;
  Elimination Found;
  Found.Definitions = definitionsIn(Steps.Inner, only(Steps));
  Body Inner = Found.Definitions;
  for (const StmtRef &Node : Steps.Inner)
    if (!llvm::is_contained(Found.Definitions, Node) &&
        (!llvm::isa<Launch>(*Node) || !llvm::all_of(Node->Inner, [&](const StmtRef &Part) {
          return addStages(Part, Inner, Found.Stages, Code);
        })))
      return std::nullopt;
  Steps.Inner = Inner;
  if (!countsPlainly(Steps) || Found.Stages.empty() || Found.Stages.size() > MostStages)
    return std::nullopt;
  Found.Facts = std::make_unique<Summary>(summarise(only(Steps)));
  return EliminationMatcher(Steps, Found).run() ? std::optional(std::move(Found)) : std::nullopt;
}

} // namespace acc2cuda::transforms
