// Tiles a nest whose innermost loop reads some arrays that a whole row of iterations shares, and
// others that a whole column shares. The operator does not matter, nor how the arrays are laid out,
// and other loops of the nest make a batch. acc2cuda/Contraction.h has the scheme.
//
//   for (i...) for (j...) { s = 0; for (k...) s += a[i][k] * b[k][j]; c[i][j] = s; }
// becomes
//   panels of a and b; start(s = 0); sweep(s += a_value * b_value); finish(c[i][j] = s);
#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;
using analysis::varies;

namespace {

struct Operand {
  Place What;
  bool IsOfRows, IsAlongSweep;
};

struct Contraction : SquaredNest {
  SweptBody Parts;
  /// Those of the cell and of a step.
  Body Definitions, StepDefinitions;
  std::vector<Operand> Operands;
  /// What the host must find true before the launch.
  std::vector<ExprRef> Tests;
  /// The scalars that each cell keeps in registers.
  std::vector<Variable *> Carried;
  int CellsEach = 0, Run = 0, Depth = 0, Stages = 0;

  int side() const { return 16 * CellsEach; }
  std::int64_t bytesOf(const Operand &Item) const {
    return static_cast<std::int64_t>(side() * typeOf(Item.What).Size + 16) * Depth * Stages;
  }
};

bool findOperands(Contraction &Plan, const Chain &Loops, const analysis::Summary &Facts) {
  const Loop &Sweep = *Plan.Parts.Sweep;
  Chain Nest = Loops;
  Nest.push_back(Plan.Parts.Sweep);
  Body Definitions = Plan.Definitions;
  llvm::append_range(Definitions, Plan.StepDefinitions);
  Plan.Operands.clear();
  for (const Reference *Item : Facts.within(Sweep)) {
    const bool ByRow = varies(*Item, *Plan.Rows, Facts);
    const bool ByColumn = varies(*Item, *Plan.Columns, Facts);
    const Place &What = Item->Written;
    if ((ByRow && ByColumn) || !Item->Base.Var || Item->IsAnywhere)
      return false;
    // The rest stay where they are: each is one load for many cells.
    if (!varies(*Item, Sweep, Facts) || (!ByRow && !ByColumn) ||
        llvm::any_of(Plan.Operands,
                     [&](const Operand &Known) { return areSameElement(Known.What, What); }))
      continue;
    if (!isPlainElement(*Item) || !isAffineIn(*Item, {Plan.Rows, Plan.Columns, &Sweep}, Facts) ||
        !surelyUses(Sweep.Inner, What) || !isComputable(What, Definitions, Nest) ||
        !canReplaceByValue(Sweep.Inner, What))
      return false;
    Plan.Operands.push_back({What, ByRow, isContiguousIn(*Item, Sweep, Facts)});
  }
  const auto OfRows = llvm::count_if(Plan.Operands, std::mem_fn(&Operand::IsOfRows));
  return OfRows > 0 && OfRows < static_cast<std::ptrdiff_t>(Plan.Operands.size()) &&
         Plan.Operands.size() <= 4;
}

/// Prefers for the columns the loop along which the results are stored.
bool chooseSides(Contraction &Plan, const Chain &Loops, const analysis::Summary &Facts) {
  Chain Order(Loops.rbegin(), Loops.rend());
  const auto Stored = llvm::find_if(Order, [&](const Loop *Node) {
    return llvm::any_of(Facts.References, [&](const Reference &Item) {
      return Item.Writes && !Item.Subscripts.empty() && isContiguousIn(Item, *Node, Facts);
    });
  });
  if (Stored != Order.end())
    std::rotate(Order.begin(), Stored, Stored + 1);
  for (Loop *Columns : Order) {
    for (Loop *Rows : Order) {
      std::tie(Plan.Rows, Plan.Columns) = std::pair(Rows, Columns);
      if (Rows == Columns || !findOperands(Plan, Loops, Facts))
        continue;
      Plan.takeBatchesFrom(Loops);
      return true;
    }
  }
  return false;
}

/// The cells of a thread must fit its registers, and two stages the 64 KiB that every GPU has.
bool chooseShape(Contraction &Plan, Tiling &Scheme) {
  std::uint64_t CellBytes = 0;
  std::uint64_t Widest = 1;
  std::uint64_t StepBytes = 0;
  for (const Variable *Var : Plan.Carried)
    CellBytes += std::max<std::uint64_t>(Var->Ty.Size, 4);
  for (const Operand &Item : Plan.Operands) {
    Widest = std::max(Widest, typeOf(Item.What).Size);
    StepBytes += std::max<std::uint64_t>(typeOf(Item.What).Size, 4);
  }
  Plan.CellsEach = CellBytes <= 8 && StepBytes <= 16 ? 8 : 4;
  Plan.Run = Widest > 4 ? 2 : 4;
  Plan.Depth = StepBytes <= 8 ? 16 : 8;
  Plan.Stages = 3;
  Scheme.LeastBlocks = CellBytes <= 4 && StepBytes <= 8 ? 2 : 1;
  return CellBytes <= 32;
}

void tuneShape(Contraction &Plan, const Region &Code, const Launch &Kernel) {
  const auto Choose = [&](const char *Name, int Default, std::vector<std::int64_t> Options) {
    return static_cast<int>(Code.Tuning->choose(Code, Kernel, Name, Default, std::move(Options)));
  };
  Plan.CellsEach = Choose("tile", Plan.side(), {64}) / 16;
  Plan.Depth = Choose("depth", Plan.Depth, {8, 2LL * Plan.Depth});
  Plan.Stages = Choose("stages", Plan.Stages, {2, 4});
}

class Lowerer {
public:
  Lowerer(Region &Code, const Contraction &Plan) : Code(Code), Plan(Plan) {}

  Body run() {
    Body Result{construct(Tile, {tripCount(Plan.Rows->Header), tripCount(Plan.Columns->Header)})};
    llvm::append_range(Result, indicesAt(Plan.Batches, code("{}.batch()", {name(Tile)})));
    Body Steps = without(Plan.Parts.Sweep->Inner, Plan.StepDefinitions);
    for (Variable *Var : llvm::reverse(Plan.Parts.Sweep->Privates))
      if (!declaredVariables(Plan.StepDefinitions).contains(Var))
        Steps.insert(Steps.begin(), makeDeclare(Var, nullptr));
    std::vector<Variable *> Parameters{Cell, Step};
    std::string Panels;
    std::int64_t Offset = 0;
    for (const Operand &Item : Plan.Operands) {
      const std::string Panel = Code.freshName(Item.What.Var->Name + "_panel");
      Result.push_back(panel(Item, Panel, std::exchange(Offset, Offset + Plan.bytesOf(Item))));
      Variable *Value = Parameters.emplace_back(
          Code.addTemporary(Item.What.Var->Name + "_value", typeOf(Item.What).withConst(false)));
      replaceElements(Steps, {{Item.What, variable(Value)}});
      Panels += ", " + Panel;
    }
    Body Start = without(Plan.Parts.Before, Plan.Definitions);
    for (Variable *Var : Plan.Carried) {
      Variable *Cells = Code.addTemporary(Var->Name + "_cells",
                                          Type::opaque("decltype(" + Tile->Name + ")::Cells<" +
                                                       Var->Ty.withConst(false).declare("") + ">"));
      const ExprRef Own = code("{}[{}]", {mention(Cells), name(Cell)});
      Result.push_back(makeDeclare(Cells, nullptr));
      Start.push_back(makeLeaf(code("{} = {}", {Own, name(Var)})));
      auto &Alias = llvm::cast<Declare>(*Aliases.emplace_back(makeDeclare(Var, Own)));
      Alias.spell(Type::derived(Type::Reference, Var->Ty).declare(Var->Name) + " = ", ";");
    }
    Body OfStep{indexAt(*Plan.Parts.Sweep, name(Step))};
    llvm::append_range(OfStep, Plan.StepDefinitions);
    Result.push_back(withLambda(code("{}.start(", {name(Tile)}), {Cell}, inCell(Start)));
    Result.push_back(withLambda(
        code("{}.sweep({}, ", {name(Tile), tripCount(Plan.Parts.Sweep->Header)}), Parameters,
        inCell(withDefinitions(Aliases, withDefinitions(OfStep, Steps))), Panels));
    Result.push_back(withLambda(code("{}.finish(", {name(Tile)}), {Cell},
                                inCell(withDefinitions(Aliases, Plan.Parts.After))));
    return Result;
  }

private:
  static Body without(Body Statements, const Body &Dropped) {
    llvm::erase_if(Statements,
                   [&](const StmtRef &Node) { return llvm::is_contained(Dropped, Node); });
    return Statements;
  }

  Body at(const ExprRef &Row, const ExprRef &Column, Body Statements) const {
    return withDefinitions({indexAt(*Plan.Rows, Row), indexAt(*Plan.Columns, Column)},
                           withDefinitions(Plan.Definitions, std::move(Statements)));
  }

  Body inCell(Body Statements) const {
    return at(code("{}.row({})", {name(Tile), name(Cell)}),
              code("{}.column({})", {name(Tile), name(Cell)}), std::move(Statements));
  }

  StmtRef panel(const Operand &Item, const std::string &Name, std::int64_t Offset) const {
    Body Address = withDefinitions(Plan.StepDefinitions,
                                   {makeLeaf(code("return &{p}", {load(Item.What.Element)}))});
    Address =
        at(Item.IsOfRows ? name(Across) : constant(0), Item.IsOfRows ? constant(0) : name(Across),
           withDefinitions({indexAt(*Plan.Parts.Sweep, name(Step))}, Address));
    const std::string Call = llvm::formatv(
        "auto {0} = {1}.{2}Panel<acc2cuda::Layout::{3}Sweep>({4}, ", Name, Tile->Name,
        Item.IsOfRows ? "row" : "column", Item.IsAlongSweep ? "Along" : "Across", Offset);
    return withLambda(code(Call), {Across, Step}, Address);
  }

  Region &Code;
  const Contraction &Plan;
  Variable *Tile = Code.addTemporary(
      "tile", Type::opaque(llvm::formatv("const acc2cuda::Contraction<{0}, {0}, {1}, {2}, {3}>",
                                         Plan.CellsEach, Plan.Run, Plan.Depth, Plan.Stages)));
  Variable *Cell = Code.addTemporary("cell", Type::opaque("acc2cuda::Cell"));
  Variable *Step = Code.addTemporary("step", Type::signedInt());
  Variable *Across = Code.addTemporary("across", Type::signedInt());
  Body Aliases;
};

/// The step is unrolled a thousand times, and the statements round it for each cell.
bool isShort(const Body &Statements, unsigned MostInstructions) {
  return collect<Loop>(Statements).empty() && collect<Repeat>(Statements).empty() &&
         !exitsOf(Statements).any() && costOf(Statements) <= MostInstructions &&
         llvm::none_of(collect<Leaf>(Statements),
                       [](const Leaf *Node) { return Node->OpensScope; });
}

std::optional<Contraction> match(const Chain &Loops, const Launch &Kernel, Tiling &Scheme) {
  Contraction Plan;
  Plan.Parts = findSweep(*Loops.back(), Kernel);
  const Loop *Sweep = Plan.Parts.Sweep;
  if (!Sweep || !Kernel.BlockSums.empty() || !Loops.front()->Reductions.empty() ||
      !isShort(Sweep->Inner, 40) || !isShort(Plan.Parts.Before, 100) ||
      !isShort(Plan.Parts.After, 100) || !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  Plan.Definitions = definitionsIn(Plan.Parts.Before, Kernel.Inner);
  Body Cell = Plan.Parts.Before;
  llvm::append_range(Cell, withPrivates(*Sweep));
  Plan.StepDefinitions = definitionsIn(Cell, Kernel.Inner);
  const VariableSet OfCell = declaredVariables(Plan.Parts.Before);
  const VariableSet Defined = declaredVariables(Plan.Definitions);
  llvm::erase_if(Plan.StepDefinitions,
                 [&](const StmtRef &Node) { return llvm::is_contained(Plan.Parts.Before, Node); });
  // A variable of the cell that each step sets keeps its last value, like any other.
  if (llvm::any_of(writtenVariables(Plan.StepDefinitions),
                   [&](Variable *Var) { return OfCell.contains(Var); }))
    return std::nullopt;
  VariableSet UsedLater = freeVariables(Sweep->Inner);
  UsedLater.insert_range(freeVariables(Plan.Parts.After));
  for (Variable *Var : OfCell) {
    if (Defined.contains(Var) || !UsedLater.contains(Var))
      continue;
    if (!Var->isTracked() || !Var->Ty.isScalar())
      return std::nullopt;
    Plan.Carried.push_back(Var);
  }
  if (Plan.Carried.empty())
    return std::nullopt;
  analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  Plan.Tests = analysis::assumeNoWrapping(Facts);
  if (!chooseSides(Plan, Loops, Facts) || !chooseShape(Plan, Scheme))
    return std::nullopt;
  return Plan;
}

} // namespace

void tileContractions(Region &Code, Diagnostics & /*Report*/) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Chain Loops = freeNest(Code, Kernel);
    Tiling Scheme;
    std::optional<Contraction> Plan =
        Loops.size() < 2 ? std::nullopt : match(Loops, Kernel, Scheme);
    if (!Plan || Plan->isNarrowFor(Plan->side()))
      return {Node};
    tuneShape(*Plan, Code, Kernel);
    const StmtRef Original = clone({Node}).front();

    Scheme.Description =
        llvm::formatv("in tiles of {0} x {0} through shared memory, {1} x {1} cells a thread",
                      Plan->side(), Plan->CellsEach);
    Scheme.Blocks = Plan->blocks(Plan->side());
    for (const Operand &Item : Plan->Operands)
      Scheme.SharedBytes += Plan->bytesOf(Item);
    Scheme.Lower = [&Code, Plan] { return Lowerer(Code, *Plan).run(); };
    Kernel.Tiled = Scheme;
    keepInOrder(Loops.back()->Inner);
    Plan->Tests.push_back(Plan->suits(Code, Plan->side(), Plan->Parts.Sweep));
    return ifItPays(Code, Node, Original, join(" && ", Plan->Tests));
  });
}

} // namespace acc2cuda::transforms
