// A host loop that only repeats a stencil runs several steps in each kernel, and so moves the grid
// through memory less often. The loop may swap two pointers, copy the new grid back, or go there
// and back with the same stencil. Its last steps run as they were written, which leaves both grids
// right. acc2cuda/Schemes/TimeSteps.h has the scheme.
//
//   for (t...) { launch { b = f(a); } swap(a, b); }
// becomes
//   for (pass...) launch { b = f(f(f(f(a)))), or a from b; }  for (the last t...) { as before }
#include "Analysis/Carried/Neighbours.h"
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Loops/Interior.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Steps/GridSweeps.h"
#include "Transforms/Steps/StepLoops.h"
#include "acc2cuda/Resources.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

struct TimeLoop {
  StmtRef Sweep;
  Variable *Old = nullptr;
  /// The sweeps in a step of the loop.
  int Sweeps = 1;
  /// The cells round the new grid are read too, by every second sweep.
  bool HasEdges = true;
  Body Accesses;
};

} // namespace

/// The pointer that \p Statements only swap with \p New, or null.
static Variable *swappedWith(Variable *New, const Body &Statements) {
  std::map<Variable *, Variable *> Holds;
  const auto ValueOf = [&](Variable *Var) { return Holds.count(Var) != 0 ? Holds[Var] : Var; };
  for (const StmtRef &Node : Statements) {
    if (!llvm::isa<Declare, Leaf>(*Node))
      return nullptr;
    for (const ExprRef *Code : expressionsOf(*Node)) {
      const Expr &Store = (*Code)->meaning();
      Variable *From =
          Store.Kind == Expr::Assign ? Store.Operands.back()->loadedVariable() : nullptr;
      if (!From || !Store.Operands.front()->Var)
        return nullptr;
      Holds[Store.Operands.front()->Var] = ValueOf(From);
    }
  }
  Variable *Old = ValueOf(New);
  return Old != New && ValueOf(Old) == New && writtenVariables(Statements).size() == 2 ? Old
                                                                                       : nullptr;
}

static std::optional<TimeLoop> matchTimeLoop(Loop &Steps, Region &Code) {
  Body Kernels;
  Body Scalars;
  for (const StmtRef &Node : Steps.Inner)
    (llvm::isa<Launch>(*Node) ? Kernels : Scalars).push_back(Node);
  const std::optional<GridSweep> First = matchSweep(llvm::cast<Launch>(*Kernels.front()));
  if (!First || Kernels.size() + (Scalars.empty() ? 0 : 1) != 2 ||
      freeVariables(Kernels).contains(Steps.Header.Index))
    return std::nullopt;
  TimeLoop Found;
  Found.Sweep = Kernels.front();
  if (Kernels.size() == 1) {
    Found.Old = swappedWith(First->grid(), Scalars);
    // A swap on either side of the kernel will do, but not one that is round it.
    const bool IsWhole =
        llvm::is_contained({Steps.Inner.back(), Steps.Inner.front()}, Found.Sweep) ||
        std::none_of(Steps.Inner.begin(), llvm::find(Steps.Inner, Found.Sweep),
                     [](const StmtRef &Node) { return !expressionsOf(*Node).empty(); });
    if (!IsWhole || llvm::any_of(declaredVariables(Scalars), [&](Variable *Var) {
          return freeVariables(Kernels).contains(Var);
        }))
      return std::nullopt;
  } else if (Variable *Old = targetOfCopy(Kernels.front(), Kernels.back())) {
    Found.Old = Old;
    Found.HasEdges = false;
    Found.Accesses = Kernels;
    return Found;
  } else if (const std::optional<GridSweep> Second =
                 matchSweep(llvm::cast<Launch>(*Kernels.back()))) {
    Found.Old = Second->grid();
    Found.Sweeps = 2;
  }
  const StmtRef Back = Found.Old && Found.Old != First->grid()
                           ? withRolesSwapped(Found.Sweep, Found.Old, First->grid(), Code)
                           : nullptr;
  if (!Back || (Found.Sweeps == 2 && !areAlike(Back, Kernels.back())))
    return std::nullopt;
  Found.Accesses = {Found.Sweep, Back};
  return Found;
}

/// The cells at the margins of a strip compute with values that mean nothing.
static bool isSafeForAnyValues(const GridSweep &Sweep) {
  constexpr unsigned MostInstructions = 64;
  bool IsSafe =
      costOf(Sweep.statements()) <= MostInstructions && !dividesIntegers(Sweep.statements());
  forEachTree(Sweep.statements(), [&](const ExprRef &Code) {
    walk(Code, [&](const Expr &Node) { IsSafe &= Node.Kind != Expr::Call || !Node.AddsChoice; });
  });
  const std::vector<const Loop *> Loops(Sweep.Loops.begin(), Sweep.Loops.end());
  return IsSafe && llvm::all_of(Sweep.Facts->References, [&](const Reference &Item) {
           return !Item.IsAnywhere && !Item.Written.HasHiddenSubscript && !Item.IsAtomic &&
                  isAffineIn(Item, Loops, *Sweep.Facts);
         });
}

namespace {

class TimeStepJoiner {
public:
  TimeStepJoiner(Region &Code, const TimeLoop &Time, GridSweep Sweep)
      : Code(Code), Time(Time), Sweep(std::move(Sweep)),
        Element(typeOf(this->Sweep.Store->Written).withConst(false)) {}

  /// Finds the neighbours, and the tests under which no subscript reaches another cell than it
  /// seems to.
  bool match(bool IsLong, std::vector<ExprRef> &Tests) {
    const Body Statements = withPrivates(*Sweep.Loops.back());
    if (Sweep.Loops.size() > 2 || (Element.Size != 4 && Element.Size != 8) ||
        !isSafeForAnyValues(Sweep) || Time.Old->IsDevicePointer ||
        !isComputable(Sweep.Store->Written, definitions(), Sweep.Loops) ||
        !canReplaceByValue(Statements, Sweep.Store->Written))
      return false;
    for (const Reference &Item : Sweep.Facts->References) {
      if (Item.Base.Var != Time.Old)
        continue;
      const std::optional<Shift> Own = shiftOf(Item);
      if (!Own || !isPlainElement(Item) || typeOf(Item.Written).Name != Element.Name ||
          !canReplaceByValue(Statements, Item.Written))
        return false;
      Reach = {std::max(Reach.Down, std::abs(Own->Down)),
               std::max(Reach.Across, std::abs(Own->Across))};
      Neighbours.emplace_back(&Item, *Own);
    }
    // Each step needs registers for all the rows that it reaches.
    Steps = Reach.Down < 2 ? 4 : 2;
    // A warp's strip of 4-byte cells is wide enough for more overlap.
    if (std::max(Reach.Down, Reach.Across) < 2 && Element.Size == 4 && IsLong)
      Steps = 6;
    return !Neighbours.empty() && std::max(Reach.Down, Reach.Across) <= 2 &&
           Reach.Down + Reach.Across > 0 && testLayout(Tests);
  }

  Shortcut build(const LoopHeader &Header, std::vector<ExprRef> Tests) {
    Variable *Passes = Code.addTemporary("passes", Type::longLong().withConst(true));
    Variable *Pass = Code.addTemporary("pass", Type::longLong());
    const std::shared_ptr<Loop> Launches = makeLoop(Pass, constant(0), name(Passes));
    Launches->Mode = Loop::Order::Sequential;
    Launches->Inner = {kernel(Pass)};
    Shortcut Found;
    // An even number of passes ends in the old grid.
    const ExprRef Pairs = code(
        "({} - 1) / {} * 2", {tripCount(Header), constant(2 * Steps / Time.Sweeps)}, Expr::Factor);
    Found.Before = {makeDeclare(Passes, Pairs)};
    Found.Tests = {code("{} > 0", {name(Passes)}), call(shapeType() + "::suits", sizes())};
    llvm::append_range(Found.Tests, Tests);
    // A warp takes its rows in turn, which is slower than a launch that finds the grid in the
    // cache.
    if (Sweep.Loops.size() == 2)
      Found.Tests.push_back(
          call(Code.Handle + ".strainsCache",
               {tripsOf(Sweep.Loops), constant(static_cast<std::int64_t>(Element.Size))}));
    Found.Work = {
        makeLeaf(code("const " + shapeType() + " " + Shape + "({})", {join(", ", sizes())})),
        Launches};
    Found.Steps = multiply(name(Passes), constant(Steps / Time.Sweeps));
    Found.Accesses = Time.Accesses;
    Found.Remark =
        "time loop runs " + std::to_string(Steps) + " steps of its stencil in each kernel";
    return Found;
  }

private:
  Body definitions() const {
    return definitionsIn(withPrivates(*Sweep.Loops.back()), only(*Sweep.Loops.front()));
  }

  std::optional<Shift> shiftOf(const Reference &Item) const {
    if (Sweep.Loops.size() == 2)
      return shiftFrom(*Sweep.Store, Item, *Sweep.Facts);
    const std::vector<Polynomial> &Own = Sweep.Store->Subscripts;
    if (Item.IsAnywhere || !llvm::equal(llvm::drop_end(Own), llvm::drop_end(Item.Subscripts)))
      return std::nullopt;
    const std::int64_t Distance = (Item.Subscripts.back() - Own.back()).constant().value_or(9);
    return std::abs(Distance) < 9 ? std::optional(Shift{0, static_cast<int>(Distance)})
                                  : std::nullopt;
  }

  bool testLayout(std::vector<ExprRef> &Tests) const {
    if (Sweep.Loops.size() == 1)
      return true;
    const Body InPlace = clone({Time.Sweep});
    if (!canRebind(InPlace, Sweep.grid(), Time.Old))
      return false;
    rebind(InPlace, Sweep.grid(), Time.Old);
    // TimeSteps::suits tests for this.
    constexpr int LeastTrips = 16;
    const std::optional<UniformDependences> Found =
        uniformDependencesOf(collect<Loop>(InPlace), LeastTrips, summarise(InPlace.front()->Inner));
    if (Found) {
      Tests = Found->Tests;
      Tests.push_back(code("{} >= {}", {tripsOf(Sweep.Loops.front()), constant(LeastTrips)}));
    }
    return Found.has_value();
  }

  std::vector<ExprRef> sizes() const {
    return {tripsOf(llvm::ArrayRef(Sweep.Loops).drop_back()), tripsOf(Sweep.Loops.back())};
  }

  std::string shapeType() const {
    unsigned Used = 0;
    for (const auto &[Item, Own] : Neighbours)
      Used |= 1U << ((Own.Down + Reach.Down) * (2 * Reach.Across + 1) + Own.Across + Reach.Across);
    return llvm::formatv(
        "acc2cuda::TimeSteps<{0}, /*Steps=*/{1}, /*Down=*/{2}, /*Across=*/{3}, /*Used=*/{4:x}>",
        Element.Name, Steps, Reach.Down, Reach.Across, Used);
  }

  Body atCell(Body Statements) const {
    Body Indices{indexAt(*Sweep.Loops.back(), name(Column))};
    if (Sweep.Loops.size() == 2)
      Indices.insert(Indices.begin(), indexAt(*Sweep.Loops.front(), name(Row)));
    return withDefinitions(Indices, std::move(Statements));
  }

  ExprRef grid(Variable *Array, Launch &Kernel) {
    const std::string Address = Code.freshName(Array->Name + "_at");
    const ExprRef Own = element(Array, subscriptsOf(Sweep.Store->Written));
    Kernel.Inner.front()->Inner.push_back(namedLambda(
        Address, {Row, Column},
        atCell(withDefinitions(definitions(), {makeLeaf(code("return &{p}", {load(Own)}))}))));
    return cellsOf(Array, Address, Kernel, Code);
  }

  /// Asks for the cell's own element of each other array that it is sure to read.
  Body hints() const {
    Body Hints;
    VariableSet Seen;
    Seen.insert_range(std::array{Time.Old, Sweep.grid()});
    for (const Reference &Item : Sweep.Facts->References)
      if (isPlainElement(Item) &&
          llvm::all_of(Sweep.Loops,
                       [&](const Loop *Node) { return varies(Item, *Node, *Sweep.Facts); }) &&
          surelyUses(Sweep.statements(), Item.Written) &&
          isComputable(Item.Written, definitions(), Sweep.Loops) && Seen.insert(Item.Base.Var))
        Hints.push_back(makeLeaf(call("acc2cuda::prefetch", {load(Item.Written.Element)})));
    return atCell(withDefinitions(definitions(), Hints));
  }

  StmtRef kernel(Variable *Pass) {
    constexpr unsigned Threads = 32 * TimeWarps;
    Variable *Tile = Code.addTemporary("tile", Type::longLong());
    const std::shared_ptr<Launch> Kernel =
        kernelOfTiles(Tile, code(Shape + ".tiles()"), Threads, {});
    nameLike(*Kernel, llvm::cast<Launch>(*Time.Sweep), "_steps",
             "it can take several steps of the loop round it", Code);
    Kernel->Parameters.push_back({Type::opaque("const " + shapeType()), Shape, code(Shape)});
    const ExprRef Old = grid(Time.Old, *Kernel), New = grid(Sweep.grid(), *Kernel);
    Variable *Near = Code.addTemporary(
        "near", Type::opaque(llvm::formatv("const acc2cuda::Neighbours<{0}, {1}, {2}> &",
                                           Element.Name, Reach.Down, Reach.Across)));
    Variable *Cell = Code.addTemporary("cell", Element);
    const Body Statements = clone(withPrivates(*Sweep.Loops.back()));
    for (const auto &[Item, Own] : Neighbours)
      replaceElements(Statements,
                      {{Item->Written, code("{}({}, {})", {mention(Near), constant(Own.Down),
                                                           constant(Own.Across)})}});
    for (const Reference &Item : Sweep.Facts->References)
      if (Item.Base == Sweep.Store->Base)
        replaceElements(Statements, {{Item.Written, variable(Cell)}});
    Body &Work = Kernel->Inner.front()->Inner;
    const auto AddStep = [&](const std::string &Hint, const Body &Own) {
      std::string Name = Code.freshName(Hint);
      Work.push_back(namedLambda(Name, {Row, Column, Near, Cell},
                                 atCell(withoutUnusedDefinitions(Own)), Cell));
      return Name;
    };
    const Interior Inside = interiorOf(Sweep.Loops, Statements);
    const unsigned Border = *llvm::max_element(Inside.Margins);
    const std::string Step = AddStep("step", Statements);
    const std::string InnerStep = Border == 0 ? Step : AddStep("inner_step", Inside.Statements);
    const std::string Fetch = Code.freshName("fetch");
    Work.push_back(namedLambda(Fetch, {Row, Column}, hints()));
    Work.push_back(makeLeaf(code(Shape + ".run</*HasEdges=*/" + (Time.HasEdges ? "true" : "false") +
                                     ", /*Border=*/{}>({}, /*GoesBack=*/{} % 2 != 0, {}, {}, " +
                                     Step + ", " + InnerStep + ", " + Fetch + ")",
                                 {constant(Border), name(Tile), name(Pass), Old, New})));
    return Kernel;
  }

  Region &Code;
  const TimeLoop &Time;
  GridSweep Sweep;
  Type Element;
  std::vector<std::pair<const Reference *, Shift>> Neighbours;
  Shift Reach;
  int Steps = 0;
  std::string Shape = Code.freshName("strips");
  Variable *Row = Code.addTemporary("row", Type::signedInt());
  Variable *Column = Code.addTemporary("column", Type::signedInt());
};

} // namespace

static std::optional<Shortcut> joinSteps(Region &Code, Loop &Steps) {
  const std::optional<TimeLoop> Time = matchTimeLoop(Steps, Code);
  std::optional<GridSweep> Sweep =
      Time ? matchSweep(llvm::cast<Launch>(*Time->Sweep)) : std::nullopt;
  if (!Time || !Sweep)
    return std::nullopt;
  TimeStepJoiner Joiner(Code, *Time, std::move(*Sweep));
  std::vector<ExprRef> Tests;
  const bool IsLong = tripCount(Steps.Header)->constant().value_or(INT_MAX) > 36;
  return Joiner.match(IsLong, Tests) ? std::optional(Joiner.build(Steps.Header, Tests))
                                     : std::nullopt;
}

void joinTimeSteps(Region &Code, PassContext &Context) {
  shortcutStepLoops(Code, Context, [&](Loop &Steps) { return joinSteps(Code, Steps); });
}

} // namespace acc2cuda::transforms
