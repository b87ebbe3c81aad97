// In a loop where one kernel computes a new grid and the next copies it back, the copies are left
// out. The first kernel alternates between the old grid and a twin of it, and the runtime settles
// the program's grids before anything else can use them (RegionGrids.cpp). The host may need a
// total after each step, as in a test for convergence.
//
//   launch { b = f(a); }  launch { a = b; }
// becomes
//   swapGrids(a, b); launch { b = f(a); }  if (!hasSwappedGrids()) launch { a = b; }
#include "Analysis/Values.h"
#include "IR/Elements.h"
#include "Transforms/Host/RunAhead.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"
#include "Transforms/Steps/GridSweeps.h"
#include "Transforms/Steps/StepLoops.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// As an acc2cuda::GridCells. Null if the host cannot compute those.
static ExprRef gridCellsOf(Variable *Grid, const GridSweep &Sweep) {
  const Summary &Facts = *Sweep.Facts;
  std::vector<ExprRef> Addresses{name(Grid)};
  for (std::size_t Level = 1; Level <= 3; ++Level) {
    std::vector<ExprRef> Subscripts;
    for (Polynomial Subscript : Sweep.Store->Subscripts) {
      for (const auto &[Depth, Node] : llvm::enumerate(Sweep.Loops)) {
        const SymbolId Id = Facts.Counters.at(Node);
        if (const auto &Ends = Facts.Symbols[Id].Ends)
          Subscript = Subscript.with(
              Id, Ends->first + (Level > 1 && Depth + Level == Sweep.Loops.size() ? 1 : 0));
      }
      if (!Facts.areOnHost(Subscript.symbols()))
        return nullptr;
      Subscripts.push_back(onHost(Subscript, Facts.Symbols));
    }
    Addresses.push_back(code("&" + element(Grid, Subscripts)->Text));
  }
  return code("{{}}", {join(", ", Addresses)});
}

/// The statement that goes before \p First. Null unless \p Second copies its result back.
static StmtRef swapFor(Region &Code, const StmtRef &First, const StmtRef &Second, bool HasOwnLoop) {
  if (!llvm::isa<Launch>(*First) || !Second || !llvm::isa<Launch>(*Second) ||
      !hasKnownObjects({First, Second}))
    return nullptr;
  Variable *Old = targetOfCopy(First, Second);
  const std::optional<GridSweep> Sweep =
      Old ? matchSweep(llvm::cast<Launch>(*First), sourceOfCopy(llvm::cast<Launch>(*Second)))
          : std::nullopt;
  const auto IsPlain = [&](Variable *Grid) {
    return !Grid->Origin && !Grid->Whole && !Grid->IsMember && !Grid->Escapes;
  };
  if (!Sweep || Sweep->Loops.size() > 3 || !freeVariables({First}).contains(Old) || !IsPlain(Old) ||
      !IsPlain(Sweep->grid()) || llvm::any_of(writtenVariables({First}), [&](Variable *Var) {
        return Var->Ty.isScalar() && freeVariables({Second}).contains(Var);
      }))
    return nullptr;
  const ExprRef OldCells = gridCellsOf(Old, *Sweep), NewCells = gridCellsOf(Sweep->grid(), *Sweep);
  if (!OldCells || !NewCells)
    return nullptr;
  std::vector<ExprRef> Shape;
  for (Loop *Node : llvm::reverse(Sweep->Loops))
    Shape.push_back(tripsOf(Node));
  Shape.resize(3, constant(1));
  Shape.front() = multiply(Shape.front(),
                           constant(static_cast<std::int64_t>(typeOf(Sweep->Store->Written).Size)));
  Launch Both;
  Both.Inner = {First, Second};
  const ExprRef AreApart = overlapTest(Code, Both);
  std::vector<ExprRef> Arguments{AreApart ? AreApart : code("true"), OldCells, NewCells,
                                 code("{{}}", {join(", ", Shape)})};
  if (HasOwnLoop)
    Arguments.push_back(code("/*HasOwnLoop=*/true"));
  return makeLeaf(call(Code.Handle + ".swapGrids", Arguments));
}

static StmtRef unlessSwapped(const Region &Code, const StmtRef &Copy, Diagnostics &Report) {
  Report.remark(
      Copy->Where,
      "this copy is left out while the loop round it repeats, and the grids swap their roles");
  return makeIf(code("!" + Code.Handle + ".hasSwappedGrids()"), {Copy});
}

/// For statements whose only kernels are two in a row.
static bool swapWithin(Body &Statements, Region &Code, bool HasOwnLoop, Diagnostics &Report) {
  const auto First =
      llvm::find_if(Statements, [](const StmtRef &Node) { return llvm::isa<Launch>(*Node); });
  const StmtRef Swap = collect<Launch>(Statements).size() == 2 && Statements.end() - First >= 2
                           ? swapFor(Code, First[0], First[1], HasOwnLoop)
                           : nullptr;
  if (!Swap)
    return false;
  First[1] = unlessSwapped(Code, First[1], Report);
  Statements.insert(First, Swap);
  return true;
}

static bool swapWithNext(Region &Code, const HostStmt *Next, Diagnostics &Report) {
  Region *Later = Next ? Next->Directive : nullptr;
  if (!Later || !Next->CanBeJoined || Code.Statements.size() != 1 ||
      Later->Statements.size() != 1 || !hasFreeSchedule(*Later) || !isBare(Code) ||
      !isBare(*Later) || !llvm::all_of(Later->Clauses, onlyMaps))
    return false;
  std::map<std::string, Variable *> Known;
  for (Variable *Var : freeVariables(Code.Statements))
    Known.emplace(Var->Name, Var);
  const std::size_t Own = Known.size();
  const StmtRef Copy = adoptByName(Later->Statements.front(), Code, Known);
  const StmtRef Swap = Known.size() == Own
                           ? swapFor(Code, Code.Statements.front(), Copy, /*HasOwnLoop=*/false)
                           : nullptr;
  if (!Swap)
    return false;
  Code.Statements.insert(Code.Statements.begin(), Swap);
  Later->Statements = {unlessSwapped(*Later, Later->Statements.front(), Report)};
  return true;
}

void swapGrids(Region &Code, PassContext &Context) {
  if (!hasFreeSchedule(Code) || Code.Queue)
    return;
  rewrite(Code.Statements, [&](const StmtRef &Node) -> Body {
    if (llvm::isa<Loop, Repeat>(*Node) &&
        swapWithin(Node->Inner, Code, /*HasOwnLoop=*/true, Context.Report))
      return {Node, makeLeaf(call("acc2cuda::Region::settleGrids", {}))};
    return {Node};
  });
  const Surroundings &Around = Context.Host.of(Code);
  if (!Around.IdleLoops.empty() && !Code.RunsLoop && llvm::all_of(Code.Clauses, onlyMaps) &&
      (swapWithin(Code.Statements, Code, /*HasOwnLoop=*/false, Context.Report) ||
       swapWithNext(Code, Around.Next, Context.Report)))
    for (HostStmt *Idle : Around.IdleLoops)
      Idle->KeepsData = true;
}

} // namespace acc2cuda::transforms
