#include "Transforms/Steps/GridSweeps.h"

#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "IR/Elements.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Steps/StepLoops.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

std::optional<GridSweep> matchSweep(Launch &Kernel, const Variable *Grid) {
  GridSweep Found;
  for (Loop *Node = onlyChild(Kernel); Node; Node = onlyChild(*Node)) {
    if (!countsPlainly(*Node) || !hasHostTrips(*Node, Kernel) ||
        (onlyChild(*Node) && !Node->Privates.empty()))
      return std::nullopt;
    Found.Loops.push_back(Node);
  }
  if (Found.Loops.empty() || Kernel.IsGangRedundant || exitsOf(Found.statements()).any() ||
      !collect<Loop>(Found.statements()).empty() || !collect<Repeat>(Found.statements()).empty())
    return std::nullopt;
  Found.Facts = std::make_unique<Summary>(summarise(Kernel.Inner));
  const std::vector<const Reference *> Uses = Found.Facts->outside(Kernel.Inner);
  const auto First = llvm::find_if(
      Uses, [&](const Reference *Item) { return Grid ? Item->Base.Var == Grid : Item->Writes; });
  if (First == Uses.end())
    return std::nullopt;
  const Reference &Store = *(Found.Store = *First);
  const auto IsOwnCell = [&](const Reference *Item) {
    return Item->Base == Store.Base ? Item >= &Store && Item->Subscripts == Store.Subscripts &&
                                          !Item->IsAtomic && isPlainElement(*Item)
                                    : Grid || !Item->Writes;
  };
  const std::vector<const Loop *> Loops(Found.Loops.begin(), Found.Loops.end());
  const bool IsSure = Store.Writes && !Store.Reads && !Store.IsConditional &&
                      llvm::any_of(Found.statements(), [&](const StmtRef &Node) {
                        return Node.get() == Store.Statement;
                      });
  if (!IsSure || !llvm::all_of(Uses, IsOwnCell) || Store.Base.Var->IsDevicePointer ||
      Store.Written.Var != Store.Base.Var || !isAffineIn(Store, Loops, *Found.Facts) ||
      !isContiguousIn(Store, *Loops.back(), *Found.Facts) ||
      !llvm::all_of(Loops, [&](const Loop *Node) { return varies(Store, *Node, *Found.Facts); }))
    return std::nullopt;
  return Found;
}

Variable *sourceOfCopy(const Launch &Kernel) {
  const Stmt *Innermost = &Kernel;
  while (onlyChild(*Innermost))
    Innermost = onlyChild(*Innermost);
  const auto *Last =
      Innermost->Inner.empty() ? nullptr : llvm::dyn_cast<Leaf>(Innermost->Inner.back().get());
  if (!Last || Last->Code->meaning().Kind != Expr::Assign ||
      summarise(Kernel.Inner).References.size() != 2 || hasEffects(Kernel.Inner) ||
      llvm::any_of(writtenVariables(Kernel.Inner),
                   [](const Variable *Var) { return Var->Ty.isScalar(); }))
    return nullptr;
  const Expr &Value = Last->Code->meaning().Operands.back()->meaning();
  const std::optional<Place> &From =
      Value.Kind == Expr::Load ? Value.Operands.front()->Target : std::nullopt;
  return From && !From->Subscripts.empty() ? From->Var : nullptr;
}

Variable *targetOfCopy(const StmtRef &Sweep, const StmtRef &Copy) {
  Variable *New = sourceOfCopy(llvm::cast<Launch>(*Copy));
  const std::optional<GridSweep> First =
      New ? matchSweep(llvm::cast<Launch>(*Sweep), New) : std::nullopt;
  const std::optional<GridSweep> Second =
      First ? matchSweep(llvm::cast<Launch>(*Copy)) : std::nullopt;
  if (!First || !Second || First->Loops.size() != Second->Loops.size())
    return nullptr;
  Variable *Old = Second->grid();
  // One summary gives both the same symbols.
  const Summary Facts = summarise({Sweep, Copy});
  const auto InFirst = [&](Polynomial Number) {
    for (const auto &[Own, Other] : llvm::zip(First->Loops, Second->Loops))
      Number = Number.with(Facts.Counters.at(Other), Polynomial::symbol(Facts.Counters.at(Own)));
    return Number;
  };
  for (const auto &[Own, Other] : llvm::zip(First->Loops, Second->Loops)) {
    const Symbol &Mine = Facts.Symbols[Facts.Counters.at(Own)],
                 &Theirs = Facts.Symbols[Facts.Counters.at(Other)];
    if (!Mine.IsIndex || !Theirs.IsIndex || !Mine.Ends || Mine.Ends != Theirs.Ends)
      return nullptr;
  }
  const Reference &Stored =
      *llvm::find_if(Facts.References, [&](const Reference &Item) { return Item.Base.Var == New; });
  const auto Fits = [&](const Reference &Item) {
    if (!Item.isIn(*Second->Loops.front()))
      return Item.Base.Var != Old || (!Item.Writes && Item.Written.Var == Old);
    return isPlainElement(Item) &&
           llvm::equal(Item.Subscripts, Stored.Subscripts,
                       [&](const Polynomial &Own, const Polynomial &Wanted) {
                         return InFirst(Own) == Wanted && !Wanted.isUnwieldy();
                       });
  };
  const bool HaveOneType =
      typeOf(First->Store->Written).Name == typeOf(Second->Store->Written).Name;
  return Old != New && HaveOneType && llvm::all_of(Facts.References, Fits) ? Old : nullptr;
}

bool areAlike(const StmtRef &First, const StmtRef &Second) {
  const Body Other = clone({Second});
  const VariableSet Own = declaredVariables({First}), Theirs = declaredVariables(Other);
  if (Own.size() != Theirs.size())
    return false;
  for (const auto &[Mine, Var] : llvm::zip(Own, Theirs)) {
    if (Mine->Ty.declare("") != Var->Ty.declare("") || !canRebind(Other, Var, Mine))
      return false;
    rebind(Other, Var, Mine);
  }
  std::array<std::vector<std::pair<StmtKind, std::size_t>>, 2> Shapes;
  std::array<std::vector<ExprRef>, 2> Trees;
  for (const int Side : {0, 1})
    walk(Side == 0 ? First->Inner : Other.front()->Inner, [&](Stmt &Node) {
      const auto *Counted = llvm::dyn_cast<Loop>(&Node);
      Shapes[Side].emplace_back(Node.Kind, 2 * Node.Inner.size() +
                                               (Counted && Counted->Header.IncludesLimit ? 1 : 0));
      llvm::append_range(Trees[Side], llvm::make_pointee_range(expressionsOf(Node)));
    });
  return Shapes[0] == Shapes[1] && llvm::equal(Trees[0], Trees[1], areSame);
}

StmtRef withRolesSwapped(const StmtRef &Kernel, Variable *One, Variable *Other, Region &Code) {
  const Body Copy = clone({Kernel});
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Code.addVariable(*Var));
  Variable *Spare = Code.addVariable(*One);
  for (const auto &[From, To] :
       {std::pair(One, Spare), std::pair(Other, One), std::pair(Spare, Other)}) {
    if (!canRebind(Copy, From, To))
      return nullptr;
    rebind(Copy, From, To);
  }
  return Copy.front();
}

} // namespace acc2cuda::transforms
