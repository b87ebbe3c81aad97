// Two loops whose iterations need only their near neighbours run as a wavefront of tiles, as in an
// alignment or a Gauss-Seidel sweep. Each element gets the serial result.
// acc2cuda/Schemes/Wavefront.h has the scheme.
//
//   for (i...) for (j...) d[i][j] = f(d[i - 1][j], d[i][j - 1]);
// becomes
//   for (wave...) launch { load(d_window); sweep(d_window(cell) = f(...)); store(d_window); }
#include "Transforms/Schemes/Wavefronts.h"

#include "Analysis/Carried/Neighbours.h"
#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/OrderedLoops.h"
#include "Transforms/Schemes/Tiling.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// Moves the declarations before the inner loop into it, if they give the same each time.
static bool tighten(Loop &Outer) {
  auto *Inner = Outer.Inner.empty() ? nullptr : llvm::dyn_cast<Loop>(Outer.Inner.back().get());
  if (!Inner || !Outer.Privates.empty())
    return false;
  const Body Before(Outer.Inner.begin(), Outer.Inner.end() - 1);
  const VariableSet Changed = writtenVariables(only(*Inner));
  const Summary Facts = summarise(only(Outer));
  const auto IsConstant = [&](const StmtRef &Node) {
    const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
    return Declaration && Declaration->Var->isTracked() && !Changed.contains(Declaration->Var) &&
           !uses(Inner->Header.First, Declaration->Var) &&
           !uses(Inner->Header.Test, Declaration->Var) &&
           !uses(Inner->Header.Advance, Declaration->Var);
  };
  if (!llvm::all_of(Before, IsConstant) || !writtenVariables(Before).empty() ||
      llvm::any_of(freeVariables(Before), [&](Variable *Var) { return Changed.contains(Var); }) ||
      llvm::any_of(Facts.References, [&](const Reference &Item) {
        return !Item.isIn(*Inner) && firstStoreTo(Item.Base, Facts);
      }))
    return false;
  Inner->Inner.insert(Inner->Inner.begin(), Before.begin(), Before.end());
  Outer.Inner = {Outer.Inner.back()};
  return true;
}

static bool alwaysStores(const Body &Statements, const Variable *Array, const Summary &Facts) {
  return llvm::any_of(Statements, [&](const StmtRef &Node) {
    if (const auto *Branch = llvm::dyn_cast<If>(Node.get()))
      return alwaysStores(Branch->Inner, Array, Facts) && alwaysStores(Branch->Else, Array, Facts);
    return llvm::isa<Scope>(*Node)
               ? alwaysStores(Node->Inner, Array, Facts)
               : llvm::any_of(Facts.References, [&](const Reference &Item) {
                   return Item.Statement == Node.get() && Item.Base.Var == Array && Item.Writes &&
                          !Item.IsConditional;
                 });
  });
}

/// The window for all uses of \p Anchor's array. An array that is stored has one only if each cell
/// stores its own element and no other.
static std::optional<Wavefront::Window> windowFor(const Reference &Anchor, const Chain &Loops,
                                                  const Summary &Facts) {
  const Body Statements = withPrivates(*Loops.back());
  const Body Definitions = definitionsIn(Statements, only(*Loops.front()));
  Wavefront::Window Result{Anchor.Base.Var, {{Anchor.Written.Element}}, Anchor.Writes};
  // The window is read from memory wherever that is mapped.
  if (Anchor.Base.Var->IsDevicePointer || !isAffineIn(Anchor, {Loops[0], Loops[1]}, Facts) ||
      !llvm::all_of(Loops, [&](const Loop *Node) { return varies(Anchor, *Node, Facts); }) ||
      (Anchor.Writes &&
       (exitsOf(Statements).any() || !alwaysStores(Statements, Anchor.Base.Var, Facts))))
    return std::nullopt;
  for (const Reference &Item : Facts.References) {
    if (!(Item.Base == Anchor.Base))
      continue;
    const std::optional<Shift> Own = shiftFrom(Anchor, Item, Facts);
    if (!Own || Item.Loops.size() != 2 || Item.IsAtomic || !isPlainElement(Item) ||
        (Item.Writes && (Own->Down != 0 || Own->Across != 0)) ||
        !isComputable(Item.Written, Definitions, Loops) ||
        !canReplaceByValue(Statements, Item.Written))
      return std::nullopt;
    if (llvm::none_of(Result.Elements, [&](const Wavefront::Neighbour &Known) {
          return areSameElement(*Known.Element->Target, Item.Written);
        }))
      Result.Elements.push_back({Item.Written.Element, Own->Down, Own->Across});
  }
  return Result;
}

/// Those of stored arrays come first, since the steps of a tile wait for them.
static std::vector<Wavefront::Window> windowsFor(const Chain &Loops, int Skew,
                                                 const Summary &Facts) {
  // A kernel may declare 48 KiB, and its reductions take a little.
  constexpr std::uint64_t MostBytes = 44 << 10;
  const std::vector<const Reference *> Uses = Facts.outside(only(*Loops.front()));
  std::vector<const Reference *> Anchors;
  llvm::copy_if(Uses, std::back_inserter(Anchors), std::mem_fn(&Reference::Writes));
  llvm::append_range(Anchors, Uses);
  std::vector<Wavefront::Window> Windows;
  VariableSet Seen;
  std::uint64_t Bytes = 0;
  for (const Reference *Anchor : Anchors) {
    std::optional<Wavefront::Window> Part =
        Seen.insert(Anchor->Base.Var) ? windowFor(*Anchor, Loops, Facts) : std::nullopt;
    if (!Part)
      continue;
    int Reach = 0;
    for (Wavefront::Neighbour &Item : Part->Elements) {
      Item.Across += Skew * Item.Down;
      Reach = std::max({Reach, std::abs(Item.Down), std::abs(Item.Across)});
    }
    const std::uint64_t Side = 32 + 2 * Reach;
    Bytes += Side * Side * typeOf(Anchor->Written).Size;
    if (Bytes <= MostBytes)
      Windows.push_back(*Part);
  }
  return Windows;
}

static ExprRef shapeOf(const Chain &Loops, int Skew) {
  return call("acc2cuda::WaveShape",
              {code("/*Skew=*/{}", {constant(Skew)}), tripsOf(Loops[0]), tripsOf(Loops[1])});
}

std::optional<std::vector<ExprRef>> matchWavefront(Region &Code, Launch &Kernel, Wavefront Plan) {
  Loop &Outer = *onlyChild(Kernel);
  if (!hasDistinctNames(Kernel.Inner) || !tighten(Outer))
    return std::nullopt;
  const Chain Loops{&Outer, onlyChild(Outer)};
  if (!llvm::all_of(Loops, [&](Loop *Node) {
        return isCountedInOrder(*Node, Kernel) && Node->Header.Step->constant() == 1 &&
               !isNarrow(*Node, 64) && obstacleIn(*Node).empty();
      }))
    return std::nullopt;
  Summary Facts = summarise(Kernel.Inner);
  std::vector<ExprRef> Tests = assumeNoWrapping(Facts);
  // WaveShape::suits tests for this.
  constexpr int LeastTrips = 16;
  const std::optional<UniformDependences> Found = uniformDependencesOf(Loops, LeastTrips, Facts);
  if (!Found)
    return std::nullopt;
  for (const auto &[Down, Across] : Found->Distances)
    if (Across < 0)
      Plan.Skew = std::max(Plan.Skew, (Down - Across - 1) / Down);
  // Only then do the rows keep the order of the anti-diagonals.
  if (Plan.LeastSum && Plan.Skew != 0)
    return std::nullopt;
  Plan.Windows = windowsFor(Loops, Plan.Skew, Facts);
  Plan.Wave = Code.addTemporary("wave", Type::signedInt());
  shareOut(Loops);
  Scheme &Nest = Kernel.Nest.emplace();
  Nest.Plan = Plan;
  Nest.Loops = 2;
  Nest.Threads = 128;
  Nest.Description = std::string("as a wavefront of tiles of 32 x 32") +
                     (Plan.Windows.empty() ? "" : " in shared memory");
  Nest.Blocks = code("{}.width()", {shapeOf(Loops, Plan.Skew)});
  Tests.insert(Tests.begin(),
               call("acc2cuda::WaveShape::suits", {tripsOf(Loops[0]), tripsOf(Loops[1])}));
  llvm::append_range(Tests, Found->Tests);
  return Tests;
}

Body inWaves(const StmtRef &Node) {
  const auto &Plan = std::get<Wavefront>(llvm::cast<Launch>(*Node).Nest->Plan);
  Loop *Outer = onlyChild(*Node);
  const std::shared_ptr<Loop> Waves =
      Plan.LeastSum
          ? makeLoop(Plan.Wave, call("acc2cuda::WaveShape::firstWaveOf", {Plan.LeastSum}),
                     call("acc2cuda::WaveShape::waveAfter", {Plan.MostSum}))
          : makeLoop(Plan.Wave, constant(0),
                     code("{}.waves()", {shapeOf({Outer, onlyChild(*Outer)}, Plan.Skew)}));
  Waves->Mode = Loop::Order::Sequential;
  Waves->Inner = {Node};
  return {Waves};
}

static Type typeOf(const Wavefront::Window &Part) {
  std::array<int, 4> Margins{};
  for (const auto &[Element, Down, Across] : Part.Elements)
    Margins = {std::max(Margins[0], -Down), std::max(Margins[1], Down),
               std::max(Margins[2], -Across), std::max(Margins[3], Across)};
  return Type::opaque(llvm::formatv("__shared__ acc2cuda::WaveWindow<{0}, {1:$[, ]}>",
                                    ir::typeOf(*Part.Elements.front().Element->Target).Name,
                                    llvm::make_range(Margins.begin(), Margins.end())));
}

Body lower(const Wavefront &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  const Body Statements = withPrivates(*Loops.back());
  const Body Definitions = clone(definitionsIn(Statements, Kernel.Inner));
  Variable *Tile = Code.addTemporary(
      "tile", Type::opaque(llvm::formatv("acc2cuda::Wavefront</*Skew=*/{0}>", Plan.Skew)));
  Variable *Cell = Code.addTemporary("cell", Type::opaque("acc2cuda::WaveCell"));
  Variable *Row = Code.addTemporary("row", Type::signedInt());
  Variable *Column = Code.addTemporary("column", Type::signedInt());
  Body Result;
  Body Steps;
  Body Stores;
  for (const Wavefront::Window &Part : Plan.Windows) {
    const ExprRef &Anchor = Part.Elements.front().Element;
    Variable *Array = Part.Array;
    Variable *Copy = Code.addTemporary(Array->Name + "_window", typeOf(Part));
    const std::string Address = Code.freshName(Array->Name + "_at");
    Result.push_back(makeDeclare(Copy, nullptr));
    Result.push_back(makeRepeat(
        code("const auto " + Address + " = [&](int " + Row->Name + ", int " + Column->Name + ")"),
        {Row, Column},
        withDefinitions(
            {indexAt(*Loops[0], name(Row)), indexAt(*Loops[1], name(Column))},
            withDefinitions(Definitions, {makeLeaf(code("return &{p}", {load(Anchor)}))})),
        ";"));
    Steps.push_back(
        makeLeaf(code("{}.load({}, " + Code.passBounds(Kernel, Array) + ", " + Address + ")",
                      {name(Tile), mention(Copy)})));
    if (Part.IsStored)
      Stores.push_back(
          makeLeaf(code("{}.store({}, " + Address + ")", {name(Tile), mention(Copy)})));
    for (const auto &[Element, Down, Across] : Part.Elements) {
      const std::string Offsets =
          Down == 0 && Across == 0 ? "" : llvm::formatv(", {0}, {1}", Down, Across).str();
      replaceElements(Statements, {{*placeOf(Element),
                                    code("{}({}" + Offsets + ")", {mention(Copy), name(Cell)})}});
    }
  }
  // The subscripts that have gone may have been the only uses of a definition.
  Body Cells = Statements;
  const Body Own = definitionsIn(Statements, Kernel.Inner);
  llvm::erase_if(Cells, [&](const StmtRef &Node) { return llvm::is_contained(Own, Node); });
  Steps.push_back(withLambda(code("{}.sweep(", {name(Tile)}), {Cell},
                             withDefinitions({indexAt(*Loops[0], code("{}.Row", {name(Cell)})),
                                              indexAt(*Loops[1], code("{}.Column", {name(Cell)}))},
                                             withDefinitions(Own, oneIteration({}, Cells)))));
  llvm::append_range(Steps, Stores);
  std::vector<ExprRef> Shape{tripsOf(Loops[0]), tripsOf(Loops[1]), name(Plan.Wave)};
  if (Plan.LeastSum)
    Shape.insert(Shape.end(), {Plan.LeastSum, Plan.MostSum});
  Result.push_back(
      makeRepeat(code("for (" + Tile->Ty.declare(Tile->Name) + "({}); {}.running(); {}.advance())",
                      {join(", ", Shape), name(Tile), name(Tile)}),
                 {Tile}, Steps));
  return Result;
}

void findWavefronts(Region &Code, PassContext &Context) {
  rewriteOrderedLoops(
      Code, Context.Report,
      {[&](Launch &Kernel, const Loop & /*Original*/) { return matchWavefront(Code, Kernel); },
       inWaves, /*MayBeNested=*/true});
}

} // namespace acc2cuda::transforms
