// A host loop whose kernel takes one anti-diagonal of a grid at each step runs as a wavefront of
// tiles, as if its cells had been written in row order. The host finds the grid by going through
// the bounds of all steps, so those may be any arithmetic.
//
//   for (s...) launch { for (i = first(s); i <= last(s); i++) d[i][s - i] = ...; }
// becomes
//   for (s...) diagonals.add(first(s), ...);  for (wave...) launch { for (i...) for (j...) d[i][j]
//   = ...; }
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Wavefronts.h"
#include "Transforms/Steps/StepLoops.h"

namespace acc2cuda::transforms {

using namespace ir;

/// \p Sign times the inner index is the row.
static std::optional<Shortcut> inRowOrder(Region &Code, Loop &Steps, const Launch &Model,
                                          int Sign) {
  const Loop &Cells = *onlyChild(Model);
  const Body Scalars(Steps.Inner.begin(), Steps.Inner.end() - 1);
  const std::string Grid = Code.freshName("diagonals");
  Shortcut Found;
  const StmtRef Survey = clone(only(Steps)).front();
  Survey->Inner.back() =
      makeLeaf(call(Grid + ".add", {Cells.Header.First, tripCount(Cells.Header)}));
  Survey->Comments.clear();
  Found.Before = {makeLeaf(code("acc2cuda::Diagonals " + Grid + "(/*Sign=*/{})", {constant(Sign)})),
                  Survey};
  const auto Bound = [&](const char *Name, const char *Member) {
    Variable *Var = Code.addTemporary(Name, Type::signedInt().withConst(true));
    Found.Before.push_back(makeDeclare(Var, code("(int)" + Grid + Member, {}, Expr::Factor)));
    return name(Var);
  };
  const auto Through = [&](const char *Index, const ExprRef &First, const ExprRef &Last) {
    std::shared_ptr<Loop> Node =
        makeLoop(Code.addTemporary(Index, Type::signedInt()), First, add(Last, constant(1)));
    std::tie(Node->Mode, Node->SerialReason, Node->Where) =
        std::tuple(Loop::Order::Sequential, "it is a part of a wavefront", Cells.Where);
    return Node;
  };
  const ExprRef Top = Bound("top", ".Rows.First"), Left = Bound("left", ".Columns.First");
  const std::shared_ptr<Loop> Rows = Through("cell_row", Top, Bound("bottom", ".Rows.Last"));
  const std::shared_ptr<Loop> Columns =
      Through("cell_column", Left, Bound("right", ".Columns.Last"));
  const ExprRef Row = name(Rows->Header.Index);
  Body Definitions{makeDeclare(Steps.Header.Index,
                               indexAfter(Steps.Header, add(Row, name(Columns->Header.Index))))};
  llvm::append_range(Definitions, definitionsIn(Scalars, only(Steps)));
  Definitions.push_back(makeDeclare(Cells.Header.Index, multiply(Row, constant(Sign))));
  Columns->Inner = withDefinitions(Definitions, clone(withPrivates(Cells)));
  Rows->Inner = {Columns};
  const auto Kernel = std::make_shared<Launch>();
  Kernel->Inner = {Rows};
  const VariableSet OfStep = changedOrDeclared(Scalars);
  if (llvm::any_of(freeVariables(Kernel->Inner),
                   [&](Variable *Var) { return OfStep.contains(Var); }))
    return std::nullopt;
  Found.Accesses = clone(Kernel->Inner);
  Wavefront Plan;
  Plan.LeastSum = subtract(Bound("first_diagonal", ".Sums.First"), add(Top, Left));
  Plan.MostSum = subtract(Bound("last_diagonal", ".Sums.Last"), add(Top, Left));
  const std::optional<std::vector<ExprRef>> Tests = matchWavefront(Code, *Kernel, Plan);
  if (!Tests)
    return std::nullopt;
  nameLike(*Kernel, Model, "_wave", "the loop round it runs as a wavefront", Code);
  Found.Tests = *Tests;
  Found.Tests.insert(Found.Tests.begin(), code(Grid + ".areWhole()"));
  Found.Work = inWaves(Kernel);
  Found.Steps = tripCount(Steps.Header);
  Found.Remark = "loop over anti-diagonals runs " + Kernel->Nest->Description;
  return Found;
}

static std::optional<Shortcut> matchDiagonals(Region &Code, Loop &Steps) {
  const auto *Kernel = llvm::dyn_cast<Launch>(Steps.Inner.back().get());
  Loop *Cells = Kernel ? onlyChild(*Kernel) : nullptr;
  // A grid's anti-diagonals cannot all be alike.
  if (!Cells || collect<Launch>(Steps.Inner).size() != 1 || !countsPlainly(*Cells) ||
      isInvariant(Cells->Header, changedOrDeclared(only(Steps))) || exitsOf(Cells->Inner).Breaks ||
      llvm::any_of(writtenVariables(only(Steps)),
                   [](const Variable *Var) { return Var->Ty.isScalar(); }))
    return std::nullopt;
  for (const int Sign : {1, -1}) {
    const std::set<std::string> Names = Code.GeneratedNames;
    if (std::optional<Shortcut> Found = inRowOrder(Code, Steps, *Kernel, Sign))
      return Found;
    Code.GeneratedNames = Names;
  }
  return std::nullopt;
}

void tileDiagonals(Region &Code, PassContext &Context) {
  shortcutStepLoops(Code, Context, [&](Loop &Steps) { return matchDiagonals(Code, Steps); });
}

} // namespace acc2cuda::transforms
