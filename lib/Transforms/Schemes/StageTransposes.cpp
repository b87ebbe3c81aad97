// Where a nest stores along its rows and reads down its columns, no order of its loops suits both.
// A block then reads a square in the one order, and takes it from shared memory in the other.
//
//   for (i...) for (j...) b[i][j] = a[j][i];
// becomes
//   downColumns(a_square[spot] = a[j][i]); barrier; alongRows(b[i][j] = a_square[spot]);
#include "Analysis/Dependence.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Reference;

namespace {

std::optional<Transpose> match(const Chain &Loops, const Launch &Kernel) {
  const Body Statements = withPrivates(*Loops.back());
  if (!collect<Loop>(Statements).empty() || !Kernel.BlockSums.empty() ||
      !Loops.front()->Reductions.empty() || !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  const Body Definitions = definitionsIn(Statements, Kernel.Inner);
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  const auto ContiguousLoop = [&](const Reference &Item) -> Loop * {
    const auto Found =
        llvm::find_if(Loops, [&](const Loop *Node) { return isContiguousIn(Item, *Node, Facts); });
    return Found == Loops.end() ? nullptr : *Found;
  };
  // A read after the first store could be of what that stored.
  const auto Store = llvm::find_if(Facts.References, std::mem_fn(&Reference::Writes));
  Loop *Rows = nullptr;
  Loop *Columns =
      Store != Facts.References.end() && isPlainElement(*Store) ? ContiguousLoop(*Store) : nullptr;
  std::vector<Place> Staged;
  std::uint64_t Bytes = 0;
  for (const Reference &Item : llvm::make_range(Facts.References.begin(), Store)) {
    Loop *Down = Columns && isPlainElement(Item) ? ContiguousLoop(Item) : nullptr;
    const Place &What = Item.Written;
    const auto IsSame = [&](const Place &Other) { return areSameElement(Other, What); };
    if (!Down || Down == Columns || (Rows && Down != Rows) ||
        !analysis::varies(Item, *Columns, Facts) || llvm::any_of(Staged, IsSame) || Bytes >= 24 ||
        !surelyUses(Statements, What) || !isComputable(What, Definitions, Loops) ||
        !canReplaceByValue(Statements, What) ||
        std::any_of(Store, Facts.References.end(),
                    [&](const Reference &Later) { return IsSame(Later.Written); }))
      continue;
    Rows = Down;
    Staged.push_back(What);
    Bytes += typeOf(What).Size;
  }
  if (!Rows)
    return std::nullopt;
  const auto DepthOf = [&](const Loop *Node) -> unsigned {
    return llvm::find(Loops, Node) - Loops.begin();
  };
  Transpose Result{{DepthOf(Rows), DepthOf(Columns), Bytes <= 4 ? 64 : 32}, {}};
  for (const Place &What : Staged)
    Result.Elements.push_back(What.Element);
  return SquaredNest(Loops, Result.Tile).isNarrowFor(Result.Tile.Side) ? std::nullopt
                                                                       : std::optional(Result);
}

} // namespace

Body lower(const Transpose &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  const SquaredNest Nest(Loops, Plan.Tile);
  const Body Statements = withPrivates(*Loops.back());
  const Body Definitions = definitionsIn(Statements, Kernel.Inner);
  const std::string Class = "acc2cuda::Square<" + std::to_string(Plan.Tile.Side) + ">";
  Variable *Square = Code.addTemporary("square", Type::opaque("const " + Class));
  Variable *Spot = Code.addTemporary("spot", Type::opaque(Class + "::Spot"));
  const Body Indices{indexAt(*Nest.Rows, code("{}.row({})", {name(Square), name(Spot)})),
                     indexAt(*Nest.Columns, code("{}.column({})", {name(Square), name(Spot)}))};
  Body Result{construct(Square, {tripsOf(Nest.Rows), tripsOf(Nest.Columns)})};
  llvm::append_range(Result, indicesAt(Nest.Batches, code("{}.batch()", {name(Square)})));
  Body Loads;
  for (const ExprRef &Staged : Plan.Elements) {
    const Place What = *placeOf(Staged);
    Variable *Copy = Code.addTemporary(
        What.Var->Name + "_square",
        Type::opaque("__shared__ " + Class + "::Elements<" + typeOf(What).Name + ">"));
    const ExprRef Element = element(Copy, {name(Spot)});
    Result.push_back(makeDeclare(Copy, nullptr));
    Loads.push_back(makeLeaf(assign(Element, load(What.Element))));
    replaceElements(Statements, {{What, Element}});
  }
  Result.push_back(withLambda(code("{}.downColumns(", {name(Square)}), {Spot},
                              withDefinitions(Indices, withDefinitions(Definitions, Loads))));
  Result.push_back(makeBarrier(Team::Gang));
  Result.push_back(withLambda(code("{}.alongRows(", {name(Square)}), {Spot},
                              withDefinitions(Indices, Statements)));
  return Result;
}

void stageTransposes(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Chain Loops = freeNest(Code, Kernel, Scheme().Threads);
    std::optional<Transpose> Plan = Loops.size() < 2 ? std::nullopt : match(Loops, Kernel);
    if (!Plan)
      return {Node};
    int &Side = Plan->Tile.Side;
    Side = static_cast<int>(Context.Tuning.choose(Code, Kernel, "tile", Side, {32}));
    const StmtRef Original = clone({Node}).front();
    const SquaredNest Squared(Loops, Plan->Tile);
    Scheme &Nest = Kernel.Nest.emplace();
    Nest.Plan = *Plan;
    Nest.Loops = Loops.size();
    Nest.Description = llvm::formatv("in squares of {0} x {0}, with '{1}' turned in shared memory",
                                     Side, Plan->Elements.front()->Target->Var->Name);
    Nest.Blocks = Squared.blocks(Side);
    return ifItPays(Code, Node, Original, Squared.suits(Code, Side, nullptr),
                    "the loops are too short for squares");
  });
}

} // namespace acc2cuda::transforms
