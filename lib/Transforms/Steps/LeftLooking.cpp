#include "Transforms/Steps/LeftLooking.h"

#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Steps/GridSweeps.h"
#include "Transforms/Steps/StepLoops.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

/// A kernel that finishes the cells of one row or one column.
struct Border {
  Loop *Cells = nullptr;
  /// Applies the earlier steps to a cell, or to the scalar that stands for it.
  Loop *History = nullptr;
  Variable *Sum = nullptr;
  ExprRef Cell;
};

} // namespace

static std::optional<Border> borderOf(const Stmt &Kernel) {
  Loop *Cells = llvm::isa<Launch>(Kernel) ? onlyChild(Kernel) : nullptr;
  const std::vector<Loop *> Inner = Cells ? collect<Loop>(Cells->Inner) : std::vector<Loop *>();
  if (!Cells || Inner.size() != 1 || !countsPlainly(*Cells) || !countsPlainly(*Inner.front()) ||
      exitsOf(Cells->Inner).any() || exitsOf(Inner.front()->Inner).any())
    return std::nullopt;
  Border Found{Cells, Inner.front(), nullptr, nullptr};
  for (const StmtRef &Node : Cells->Inner) {
    if (Node.get() == Found.History)
      return Found;
    for (const ExprRef *Code : expressionsOf(*Node)) {
      const Expr &Start = (*Code)->meaning();
      if (Found.Sum || Start.Kind != Expr::Assign || Start.Operands[0]->Kind != Expr::Named ||
          Start.Operands[1]->meaning().Kind != Expr::Load ||
          Start.Operands[0]->Ty != Start.Operands[1]->meaning().Ty)
        return std::nullopt;
      Found.Sum = Start.Operands[0]->Var;
      Found.Cell = Start.Operands[1]->meaning().Operands[0];
    }
    if (!llvm::isa<Leaf, Declare>(*Node))
      break;
  }
  return std::nullopt;
}

/// Whether its history has all earlier steps, and its cells go from \p Skip after the step to the
/// end.
static bool hasBoundsOf(const Border &Own, int Skip, const Loop &Steps, const Summary &Facts) {
  const auto EndsOf = [&](const Loop *Node) { return Facts.Symbols[Facts.Counters.at(Node)].Ends; };
  const Polynomial Step = Polynomial::symbol(Facts.Counters.at(&Steps));
  const auto All = EndsOf(&Steps);
  return All && EndsOf(Own.History) == std::pair(All->first, Step - 1) &&
         EndsOf(Own.Cells) == std::pair(Step + Skip, All->second);
}

/// Whether nothing sees a cell before its time. \p Corner is what the end may read, or null.
static bool hidesPartialSums(const Border &Own, const Reference *Corner, const Loop &Steps,
                             const Summary &Facts) {
  const std::vector<const Reference *> References = Facts.within(*Own.Cells);
  const auto Store = llvm::find_if(References, std::mem_fn(&Reference::Writes));
  if (Store == References.end() || !isPlainElement(**Store))
    return false;
  const Reference &Cell = **Store;
  VariableSet Carried = writtenVariables(only(*Own.History));
  Carried.remove_if([&](const Variable *Var) { return Var == Own.Sum || Var == Cell.Base.Var; });
  if (!Carried.empty() ||
      (Own.Sum && (Cell.isIn(*Own.History) || !Cell.Guards.empty() || !Cell.IsCertain ||
                   Cell.IsConditional || References.front()->Base.Var != Cell.Base.Var ||
                   References.front()->Subscripts != Cell.Subscripts ||
                   Own.Sum->Ty.Size != typeOf(Cell.Written).Size)))
    return false;
  const auto IsCorner = [&](const Reference &Item) {
    return Corner &&
           llvm::equal(Item.Subscripts, Corner->Subscripts,
                       [&](const Polynomial &One, const Polynomial &Other) {
                         return One == Other.with(Facts.Counters.at(Corner->Loops[1]),
                                                  Polynomial::symbol(Facts.Counters.at(&Steps)));
                       });
  };
  return llvm::all_of(llvm::drop_begin(References, Own.Sum ? 1 : 0), [&](const Reference *Item) {
    if (!(Item->Base == Cell.Base))
      return !Item->Writes;
    if (Item->Subscripts == Cell.Subscripts)
      return !Own.Sum || (!Item->Reads && !Item->isIn(*Own.History));
    return !Item->Writes &&
           (Item->isIn(*Own.History) ? varies(*Item, *Own.History, Facts) : IsCorner(*Item));
  });
}

/// One step of the history, with the cell's load and store, and the three indices under new names.
static StmtRef updateOf(const Border &Own,
                        const std::array<std::pair<Variable *, Variable *>, 3> &Names,
                        Region &Code) {
  Body Statements = withPrivates(*Own.History);
  if (Own.Sum) {
    Statements.insert(Statements.begin(), makeDeclare(Own.Sum, load(Own.Cell)));
    Statements.push_back(makeLeaf(assign(Own.Cell, name(Own.Sum))));
  }
  const Body Copy = clone({makeScope(Statements)});
  for (const Variable *Var : declaredVariables(Copy))
    rebind(Copy, Var, Code.addVariable(*Var));
  for (const auto &[Old, New] : Names) {
    if (!canRebind(Copy, Old, New))
      return nullptr;
    rebind(Copy, Old, New);
  }
  return Copy.front();
}

void updateEarly(Loop &Steps, Region &Code) {
  const std::optional<Border> First =
      Steps.Inner.size() == 2 ? borderOf(*Steps.Inner.front()) : std::nullopt;
  const std::optional<Border> Second = First ? borderOf(*Steps.Inner.back()) : std::nullopt;
  if (!First || !Second || !countsPlainly(Steps))
    return;
  const Summary Facts = summarise(only(Steps));
  const auto Corner = llvm::find_if(Facts.References, std::mem_fn(&Reference::Writes));
  if (!hasBoundsOf(*First, 0, Steps, Facts) || !hasBoundsOf(*Second, 1, Steps, Facts) ||
      !hidesPartialSums(*First, nullptr, Steps, Facts) ||
      !hidesPartialSums(*Second, &*Corner, Steps, Facts))
    return;
  Variable *Step = Steps.Header.Index;
  Variable *Down = Code.addTemporary("later_" + Step->Name, Step->Ty);
  Variable *Across = Code.addTemporary("later_" + First->Cells->Header.Index->Name, Step->Ty);
  const auto UpdateOf = [&](const Border &Own, Variable *ForStep, Variable *ForCell) {
    return Own.Cells->Header.Index->Ty.Name != Step->Ty.Name ||
                   Own.History->Header.Index->Ty.Name != Step->Ty.Name
               ? nullptr
               : updateOf(Own,
                          {{{Step, ForStep},
                            {Own.Cells->Header.Index, ForCell},
                            {Own.History->Header.Index, Step}}},
                          Code);
  };
  const StmtRef Update = UpdateOf(*First, Down, Across), Mirrored = UpdateOf(*Second, Across, Down);
  if (!Update || !Mirrored || !areAlike(Update, Mirrored))
    return;
  StmtRef Rest = Update;
  for (Variable *Index : {Across, Down}) {
    const std::shared_ptr<Loop> Node =
        makeLoop(Index, add(name(Step), constant(1)),
                 add(Steps.Header.Limit, constant(Steps.Header.IncludesLimit ? 1 : 0)));
    Node->Inner = Index == Across ? Update->Inner : Body{Rest};
    Rest = Node;
  }
  for (const Border &Own : {*First, *Second})
    llvm::erase_if(Own.Cells->Inner,
                   [&](const StmtRef &Node) { return Node.get() == Own.History; });
  // In place, a border may have nothing left to do.
  llvm::erase_if(Steps.Inner, [](const StmtRef &Kernel) { return !storesToMemory({Kernel}); });
  Steps.Inner.emplace_back(std::make_shared<Launch>())->Inner = {Rest};
}

} // namespace acc2cuda::transforms
