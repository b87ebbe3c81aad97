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

struct Transpose : SquaredNest {
  Body Statements, Definitions;
  std::vector<Place> Staged;
  int Side = 0;
};

std::optional<Transpose> match(const Chain &Loops, const Launch &Kernel) {
  Transpose Plan;
  Plan.Statements = withPrivates(*Loops.back());
  if (!collect<Loop>(Plan.Statements).empty() || !Kernel.BlockSums.empty() ||
      !Loops.front()->Reductions.empty() || !hasDistinctNames(Kernel.Inner))
    return std::nullopt;
  Plan.Definitions = definitionsIn(Plan.Statements, Kernel.Inner);
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  const auto ContiguousLoop = [&](const Reference &Item) -> Loop * {
    const auto Found =
        llvm::find_if(Loops, [&](const Loop *Node) { return isContiguousIn(Item, *Node, Facts); });
    return Found == Loops.end() ? nullptr : *Found;
  };
  // A read after the first store could be of what that stored.
  const auto Store = llvm::find_if(Facts.References, std::mem_fn(&Reference::Writes));
  Plan.Columns =
      Store != Facts.References.end() && isPlainElement(*Store) ? ContiguousLoop(*Store) : nullptr;
  std::uint64_t Bytes = 0;
  for (const Reference &Item : llvm::make_range(Facts.References.begin(), Store)) {
    Loop *Down = Plan.Columns && isPlainElement(Item) ? ContiguousLoop(Item) : nullptr;
    const Place &What = Item.Written;
    const auto IsSame = [&](const Place &Other) { return areSameElement(Other, What); };
    if (!Down || Down == Plan.Columns || (Plan.Rows && Down != Plan.Rows) ||
        !analysis::varies(Item, *Plan.Columns, Facts) || llvm::any_of(Plan.Staged, IsSame) ||
        Bytes >= 24 || !surelyUses(Plan.Statements, What) ||
        !isComputable(What, Plan.Definitions, Loops) || !canReplaceByValue(Plan.Statements, What) ||
        std::any_of(Store, Facts.References.end(),
                    [&](const Reference &Later) { return IsSame(Later.Written); }))
      continue;
    Plan.Rows = Down;
    Plan.Staged.push_back(What);
    Bytes += typeOf(What).Size;
  }
  Plan.Side = Bytes <= 4 ? 64 : 32;
  Plan.takeBatchesFrom(Loops);
  return Plan.Rows && !Plan.isNarrowFor(Plan.Side) ? std::optional(Plan) : std::nullopt;
}

Body lower(Region &Code, const Transpose &Plan) {
  const std::string Class = "acc2cuda::Square<" + std::to_string(Plan.Side) + ">";
  Variable *Square = Code.addTemporary("square", Type::opaque("const " + Class));
  Variable *Spot = Code.addTemporary("spot", Type::opaque(Class + "::Spot"));
  const Body Indices{indexAt(*Plan.Rows, code("{}.row({})", {name(Square), name(Spot)})),
                     indexAt(*Plan.Columns, code("{}.column({})", {name(Square), name(Spot)}))};
  Body Result{construct(Square, {tripsOf(Plan.Rows), tripsOf(Plan.Columns)})};
  llvm::append_range(Result, indicesAt(Plan.Batches, code("{}.batch()", {name(Square)})));
  Body Loads;
  for (const Place &What : Plan.Staged) {
    Variable *Copy = Code.addTemporary(
        What.Var->Name + "_square",
        Type::opaque("__shared__ " + Class + "::Elements<" + typeOf(What).Name + ">"));
    const ExprRef Element = element(Copy, {name(Spot)});
    Result.push_back(makeDeclare(Copy, nullptr));
    Loads.push_back(makeLeaf(assign(Element, load(What.Element))));
    replaceElements(Plan.Statements, {{What, Element}});
  }
  Result.push_back(withLambda(code("{}.downColumns(", {name(Square)}), {Spot},
                              withDefinitions(Indices, withDefinitions(Plan.Definitions, Loads))));
  Result.push_back(makeBarrier(Team::Gang));
  Result.push_back(withLambda(code("{}.alongRows(", {name(Square)}), {Spot},
                              withDefinitions(Indices, Plan.Statements)));
  return Result;
}

} // namespace

void stageTransposes(Region &Code, Diagnostics & /*Report*/) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Chain Loops = freeNest(Code, Kernel);
    std::optional<Transpose> Plan = Loops.size() < 2 ? std::nullopt : match(Loops, Kernel);
    if (!Plan)
      return {Node};
    Plan->Side = static_cast<int>(Code.Tuning->choose(Code, Kernel, "tile", Plan->Side, {32}));
    const StmtRef Original = clone({Node}).front();

    Tiling Scheme;
    Scheme.Description =
        llvm::formatv("in squares of {0} x {0}, with '{1}' turned in shared memory", Plan->Side,
                      Plan->Staged.front().Var->Name);
    Scheme.Blocks = Plan->blocks(Plan->Side);
    Scheme.Lower = [&Code, Plan] { return lower(Code, *Plan); };
    Kernel.Tiled = Scheme;
    return ifItPays(Code, Node, Original, Plan->suits(Code, Plan->Side, nullptr));
  });
}

} // namespace acc2cuda::transforms
