// Tiles a nest whose innermost loop reads some arrays that a whole row of iterations shares, and
// others that a whole column shares. The operator does not matter, nor how the arrays are laid out,
// and other loops of the nest make a batch. acc2cuda/Schemes/Contraction.h has the scheme.
//
//   for (i...) for (j...) { s = 0; for (k...) s += a[i][k] * b[k][j]; c[i][j] = s; }
// becomes
//   panels of a and b; start(s = 0); sweep(s += a_value * b_value); finish(c[i][j] = s);
#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Factors.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Triangles.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;
using analysis::varies;

namespace {

using Panel = Contraction::Panel;

const Type &typeOf(const Panel &Item) { return ir::typeOf(*Item.Element->Target); }

/// The scheme, with the parts of the nest that it refers to.
struct Product : Contraction, SquaredNest {
  Product(const Chain &Loops, const Launch &Kernel) : Parts(splitAtSweep(*Loops.back())) {
    Definitions = definitionsIn(Parts.Before, Kernel.Inner);
    Body Cell = Parts.Before;
    llvm::append_range(Cell, withPrivates(*Parts.Sweep));
    StepDefinitions = definitionsIn(Cell, Kernel.Inner);
    llvm::erase_if(StepDefinitions,
                   [&](const StmtRef &Node) { return llvm::is_contained(Parts.Before, Node); });
  }

  void cut(const Chain &Loops) { static_cast<SquaredNest &>(*this) = SquaredNest(Loops, Tile); }
  bool isCube() const {
    return Batches.empty() && areSame(tripsOf(Rows), tripsOf(Columns)) &&
           areSame(tripsOf(Rows), tripCount(Parts.Sweep->Header));
  }
  int cellsEach() const { return Tile.Side / 16; }
  std::int64_t bytesOf(const Panel &Item) const {
    return static_cast<std::int64_t>(Tile.Side * typeOf(Item).Size + (UsesTensorCores ? 32 : 16)) *
           Depth * Stages;
  }

  SweptBody Parts;
  /// Those of the cell and of a step.
  Body Definitions, StepDefinitions;
  /// What the host must find true before the launch.
  std::vector<ExprRef> Tests;
};

bool findOperands(Product &Plan, const Chain &Loops, const analysis::Summary &Facts) {
  const Loop &Sweep = *Plan.Parts.Sweep;
  Chain Nest = Loops;
  Nest.push_back(Plan.Parts.Sweep);
  Body Definitions = Plan.Definitions;
  llvm::append_range(Definitions, Plan.StepDefinitions);
  Plan.Panels.clear();
  for (const Reference *Item : Facts.within(Sweep)) {
    const bool ByRow = varies(*Item, *Plan.Rows, Facts);
    const bool ByColumn = varies(*Item, *Plan.Columns, Facts);
    const Place &What = Item->Written;
    if ((ByRow && ByColumn) || !Item->Base.Var || Item->IsAnywhere)
      return false;
    // The rest stay where they are: each is one load for many cells.
    if (!varies(*Item, Sweep, Facts) || (!ByRow && !ByColumn) ||
        llvm::any_of(Plan.Panels, [&](const Panel &Known) {
          return areSameElement(*Known.Element->Target, What);
        }))
      continue;
    if (!isPlainElement(*Item) || !isAffineIn(*Item, {Plan.Rows, Plan.Columns, &Sweep}, Facts) ||
        !surelyUses(Sweep.Inner, What) || !isComputable(What, Definitions, Nest) ||
        !canReplaceByValue(Sweep.Inner, What))
      return false;
    Plan.Panels.push_back({What.Element, ByRow, isContiguousIn(*Item, Sweep, Facts)});
  }
  const auto OfRows = llvm::count_if(Plan.Panels, std::mem_fn(&Panel::IsOfRows));
  return OfRows > 0 && OfRows < static_cast<std::ptrdiff_t>(Plan.Panels.size()) &&
         Plan.Panels.size() <= 4;
}

/// Prefers for the columns the loop along which the results are stored.
bool chooseSides(Product &Plan, const Chain &Loops, const analysis::Summary &Facts) {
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
      Plan.Tile.Rows = llvm::find(Loops, Rows) - Loops.begin();
      Plan.Tile.Columns = llvm::find(Loops, Columns) - Loops.begin();
      Plan.cut(Loops);
      if (Rows != Columns && findOperands(Plan, Loops, Facts))
        return true;
    }
  }
  return false;
}

/// The cells of a thread must fit its registers, and two stages the 64 KiB that every GPU has.
bool chooseShape(Product &Plan, Scheme &Nest) {
  std::uint64_t CellBytes = 0;
  std::uint64_t Widest = 1;
  std::uint64_t StepBytes = 0;
  for (const Variable *Var : Plan.Carried)
    CellBytes += std::max<std::uint64_t>(Var->Ty.Size, 4);
  for (const Panel &Item : Plan.Panels) {
    Widest = std::max(Widest, typeOf(Item).Size);
    StepBytes += std::max<std::uint64_t>(typeOf(Item).Size, 4);
  }
  Plan.Tile.Side = CellBytes <= 8 && StepBytes <= 16 ? 128 : 64;
  Plan.Run = Widest > 4 ? 2 : 4;
  Plan.Depth = StepBytes <= 8 ? 16 : 8;
  Plan.Stages = 3;
  Nest.LeastBlocks = CellBytes <= 4 && StepBytes <= 8 ? 2 : 1;
  return CellBytes <= 32;
}

/// The factors of the term that a step adds, if tensor cores could take the step. The first is of
/// the row's panel, which comes first in \p Plan.
std::optional<Factors> factorsOf(const Product &Plan, const Launch &Kernel) {
  Body Steps = withPrivates(*Plan.Parts.Sweep);
  const VariableSet Defined = declaredVariables(Plan.StepDefinitions);
  llvm::erase_if(Steps, [&](const StmtRef &Node) {
    const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
    return llvm::is_contained(Plan.StepDefinitions, Node) ||
           (Declaration && Defined.contains(Declaration->Var));
  });
  if (Steps.size() != 1 || Plan.Carried.size() != 1 || Plan.Panels.size() != 2)
    return std::nullopt;
  return findFactors(*Steps.front(), Plan.Carried.front(), *placeOf(Plan.Panels.front().Element),
                     *placeOf(Plan.Panels.back().Element), changedOrDeclared(Kernel.Inner));
}

void tuneShape(Product &Plan, const Region &Code, const Launch &Kernel, Schedule &Tuning) {
  const auto Choose = [&](const char *Name, int Default, std::vector<std::int64_t> Options) {
    return static_cast<int>(Tuning.choose(Code, Kernel, Name, Default, std::move(Options)));
  };
  Plan.Tile.Side = Choose("tile", Plan.Tile.Side, {64});
  Plan.Depth = Choose("depth", Plan.UsesTensorCores ? 16 : Plan.Depth, {8, 2LL * Plan.Depth});
  Plan.Stages = Choose("stages", Plan.Stages, {2, 4});
}

class Lowerer {
public:
  Lowerer(Region &Code, const Product &Plan, std::optional<Factors> Term)
      : Code(Code), Plan(Plan), Term(std::move(Term)) {}

  Body run() {
    Body Result{construct(Tile, {tripCount(Plan.Rows->Header), tripCount(Plan.Columns->Header)})};
    if (Plan.Sign != 0)
      Result.push_back(makeIf(code("{}.isEmpty()", {name(Tile)}), {makeLeaf(code("return"))}));
    llvm::append_range(Result, indicesAt(Plan.Batches, code("{}.batch()", {name(Tile)})));
    Body Steps = without(Plan.Parts.Sweep->Inner, Plan.StepDefinitions);
    for (Variable *Var : llvm::reverse(Plan.Parts.Sweep->Privates))
      if (!declaredVariables(Plan.StepDefinitions).contains(Var))
        Steps.insert(Steps.begin(), makeDeclare(Var, nullptr));
    std::vector<Variable *> Parameters{Cell, Step};
    std::string Panels;
    // The arguments of addProducts, if it is used.
    ExprRef Sums;
    std::vector<ExprRef> Functions;
    const bool HasFactors = Term && (Term->OfRow->meaning().Kind != Expr::Load ||
                                     Term->OfColumn->meaning().Kind != Expr::Load);
    for (const Panel &Item : Plan.Panels) {
      const Place What = *placeOf(Item.Element);
      const std::string Name = Code.freshName(What.Var->Name + "_panel");
      Result.push_back(panel(Item, Name));
      Variable *Value = Parameters.emplace_back(
          Code.addTemporary(What.Var->Name + "_value", typeOf(Item).withConst(false)));
      replaceElements(Steps, {{What, variable(Value)}});
      Panels += Name + ", ";
      if (HasFactors)
        Functions.push_back(
            factorFunction(Item.IsOfRows ? Term->OfRow : Term->OfColumn, What, Value));
    }
    Body Start = without(Plan.Parts.Before, Plan.Definitions);
    for (Variable *Var : Plan.Carried) {
      Variable *Cells = Code.addTemporary(Var->Name + "_cells",
                                          Type::opaque("decltype(" + Tile->Name + ")::Cells<" +
                                                       Var->Ty.withConst(false).declare("") + ">"));
      const ExprRef Own = code("{}[{}]", {mention(Cells), name(Cell)});
      Result.push_back(makeDeclare(Cells, nullptr));
      Sums = mention(Cells);
      Start.push_back(makeLeaf(code("{} = {}", {Own, takeInitialValue(Var, Start)})));
      auto &Alias = llvm::cast<Declare>(*Aliases.emplace_back(makeDeclare(Var, Own)));
      Alias.spell(Type::derived(Type::Reference, Var->Ty).declare(Var->Name) + " = ", ";");
    }
    Body OfStep{indexAt(*Plan.Parts.Sweep, name(Step))};
    llvm::append_range(OfStep, Plan.StepDefinitions);
    Result.push_back(withLambda(code("{}.start(", {name(Tile)}), {Cell}, inCell(Start)));
    const ExprRef Trips = tripCount(Plan.Parts.Sweep->Header);
    ExprRef Call = Term ? code("{}.addProducts({}, {}, " + Panels, {name(Tile), Trips, Sums})
                        : code("{}.sweep({}, " + Panels, {name(Tile), Trips});
    for (const ExprRef &Function : Functions)
      Call = code("{}{}, ", {Call, Function});
    Result.push_back(withLambda(Call, Parameters,
                                inCell(withDefinitions(Aliases, withDefinitions(OfStep, Steps)))));
    Result.push_back(withLambda(code("{}.finish(", {name(Tile)}), {Cell},
                                inCell(withDefinitions(Aliases, Plan.Parts.After))));
    return Result;
  }

private:
  std::string classOfTile() const {
    const std::string Square = llvm::formatv(
        "acc2cuda::Contraction</*Each=*/{0}, /*Run=*/{1}, /*Depth=*/{2}, /*Stages=*/{3}{4}>",
        Plan.cellsEach(), Plan.Run, Plan.Depth, Plan.Stages,
        Plan.UsesTensorCores ? ", /*ForTensorCores=*/true" : "");
    return Plan.Sign == 0 ? Square
                          : llvm::formatv("acc2cuda::Triangle<{0}, /*Sign=*/{1}, /*Offset=*/{2}>",
                                          Square, Plan.Sign, Plan.Offset)
                                .str();
  }

  static Body without(Body Statements, const Body &Dropped) {
    llvm::erase_if(Statements,
                   [&](const StmtRef &Node) { return llvm::is_contained(Dropped, Node); });
    return Statements;
  }

  /// A lambda that gives \p Factor from the \p Value of its element.
  static ExprRef factorFunction(const ExprRef &Factor, const Place &Element, Variable *Value) {
    const Body Holder{makeLeaf(Factor)};
    replaceElements(Holder, {{Element, code(Value->Name)}});
    return code("[&](double " + Value->Name + ") { return {}; }",
                {llvm::cast<Leaf>(*Holder.front()).Code});
  }

  /// Its value after \p Start. A declaration that only sets it to a constant is not needed then.
  static ExprRef takeInitialValue(Variable *Var, Body &Start) {
    const auto *Only = Start.size() == 1 ? llvm::dyn_cast<Declare>(Start.front().get()) : nullptr;
    if (!Only || Only->Var != Var || !Only->Init || Only->IsDirect ||
        !Only->value()->Accesses.empty() || !Only->Comments.empty() ||
        !Only->TrailingComment.empty())
      return name(Var);
    ExprRef Value = Only->value();
    Start.clear();
    return Value;
  }

  Body at(const ExprRef &Row, const ExprRef &Column, Body Statements) const {
    return withDefinitions({indexAt(*Plan.Rows, Row), indexAt(*Plan.Columns, Column)},
                           withDefinitions(Plan.Definitions, std::move(Statements)));
  }

  Body inCell(Body Statements) const {
    return at(code("{}.row({})", {name(Tile), name(Cell)}),
              code("{}.column({})", {name(Tile), name(Cell)}), std::move(Statements));
  }

  StmtRef panel(const Panel &Item, const std::string &Name) const {
    Body Address = withDefinitions(Plan.StepDefinitions,
                                   {makeLeaf(code("return &{p}", {load(Item.Element)}))});
    Address =
        at(Item.IsOfRows ? name(Across) : constant(0), Item.IsOfRows ? constant(0) : name(Across),
           withDefinitions({indexAt(*Plan.Parts.Sweep, name(Step))}, Address));
    const std::string Call =
        llvm::formatv("auto {0} = {1}.{2}Panel<acc2cuda::Layout::{3}Sweep>(", Name, Tile->Name,
                      Item.IsOfRows ? "row" : "column", Item.IsAlongSweep ? "Along" : "Across");
    return withLambda(code(Call), {Across, Step}, Address);
  }

  Region &Code;
  const Product &Plan;
  std::optional<Factors> Term;
  Variable *Tile = Code.addTemporary("tile", Type::opaque(classOfTile()));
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

std::optional<Product> match(const Chain &Loops, const Launch &Kernel, Scheme &Nest) {
  const SweptBody Parts = findSweep(*Loops.back(), Kernel);
  const Loop *Sweep = Parts.Sweep;
  if (!Sweep || !Kernel.BlockSums.empty() || !Loops.front()->Reductions.empty() ||
      !isShort(Sweep->Inner, 40) || !isShort(Parts.Before, 100) || !isShort(Parts.After, 100) ||
      !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  Product Plan(Loops, Kernel);
  const VariableSet OfCell = declaredVariables(Plan.Parts.Before);
  const VariableSet Defined = declaredVariables(Plan.Definitions);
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
  if (!chooseSides(Plan, Loops, Facts) || !chooseShape(Plan, Nest))
    return std::nullopt;
  if (Plan.Panels.size() == 2 && !Plan.Panels.front().IsOfRows)
    std::swap(Plan.Panels.front(), Plan.Panels.back());
  Plan.UsesTensorCores = factorsOf(Plan, Kernel).has_value();
  return Plan;
}

} // namespace

Body lower(const Contraction &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  Product Whole(Loops, Kernel);
  static_cast<Contraction &>(Whole) = Plan;
  Whole.cut(Loops);
  return Lowerer(Code, Whole, Plan.UsesTensorCores ? factorsOf(Whole, Kernel) : std::nullopt).run();
}

void tileContractions(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Original, Launch & /*Kernel*/) -> Body {
    const StmtRef Node = clone({Original}).front();
    auto &Kernel = llvm::cast<Launch>(*Node);
    const std::optional<Triangle> Half = squareOff(Kernel);
    Scheme Nest;
    const Chain Loops = freeNest(Code, Kernel, Nest.Threads);
    std::optional<Product> Plan = Loops.size() < 2 ? std::nullopt : match(Loops, Kernel, Nest);
    if (!Plan || Plan->isNarrowFor(Plan->Tile.Side) ||
        (Half && Plan->Tile.Rows + Plan->Tile.Columns != 1))
      return {Original};
    tuneShape(*Plan, Code, Kernel, Context.Tuning);
    if (Half) {
      Plan->Sign = Plan->Tile.Rows == 0 ? Half->Sign : -Half->Sign;
      Plan->Offset = Half->Offset;
    }

    Nest.Description = llvm::formatv(
        "in tiles of {0} x {0} through shared memory, {1} x {1} cells a thread{2}", Plan->Tile.Side,
        Plan->cellsEach(), Plan->UsesTensorCores ? ", on tensor cores where the GPU has them" : "");
    Nest.Blocks = Plan->blocks(Plan->Tile.Side);
    for (const Panel &Item : Plan->Panels)
      Nest.SharedBytes += Plan->bytesOf(Item);
    Nest.Plan = Contraction(*Plan);
    Nest.Loops = Loops.size();
    Kernel.Nest = Nest;
    keepInOrder(Loops.back()->Inner);
    Plan->Tests.push_back(Plan->suits(Code, Plan->Tile.Side, Plan->Parts.Sweep));
    // A cube that does not suit them is a small one.
    const bool IsCube = Plan->isCube() && Plan->Tests.size() == 1;
    return ifItPays(Code, Node, Original, join(" && ", Plan->Tests), "the sizes do not suit tiles",
                    IsCube);
  });
}

} // namespace acc2cuda::transforms
