#include "IR/Verifier.h"

#include "IR/Walk.h"

namespace acc2cuda::ir {

using llvm::dyn_cast;

template <typename List> static bool hasNull(const List &Items) {
  return llvm::is_contained(Items, nullptr);
}

static bool areWhole(const std::vector<Reduction> &List) {
  return llvm::all_of(List, [](const Reduction &Item) {
    return Item.Var && !Item.First == !Item.Count && (!Item.Count || Item.Var->Ty.Element);
  });
}

static bool namesElement(const ExprRef &Code) {
  return Code && Code->Kind == Expr::Element && Code->Target && Code->Target->Var &&
         !Code->Target->Subscripts.empty();
}

static bool fits(const Squares &Tile, unsigned Loops) {
  return Tile.Rows < Loops && Tile.Columns < Loops && Tile.Rows != Tile.Columns && Tile.Side > 0;
}

static bool fits(const OrderedRuns & /*Plan*/, unsigned /*Loops*/) { return true; }

static bool fits(const Contraction &Plan, unsigned Loops) {
  return fits(Plan.Tile, Loops) && !hasNull(Plan.Carried) &&
         llvm::all_of(Plan.Panels, [](const auto &Item) { return namesElement(Item.Element); });
}

static bool fits(const Transpose &Plan, unsigned Loops) {
  return fits(Plan.Tile, Loops) && llvm::all_of(Plan.Elements, namesElement);
}

static bool fits(const AllPairs &Plan, unsigned Loops) {
  return Loops == 1 && Plan.Steps > 0 && llvm::all_of(Plan.Strips, [](const auto &Item) {
           return Item.Array && Item.Array->Ty.Element && !Item.Elements.empty() &&
                  llvm::all_of(Item.Elements, namesElement);
         });
}

static bool fits(const Packets &Plan, unsigned Loops) {
  return Loops == 1 && Plan.Lanes > 0 &&
         llvm::all_of(Plan.Streams, [](const auto &Item) { return namesElement(Item.Element); });
}

static bool fits(const Patches &Plan, unsigned Loops) {
  return Loops >= 2 && Plan.Rows > 0 && Plan.Lanes > 0 &&
         llvm::all_of(Plan.Elements, [](const auto &Item) {
           return namesElement(Item.Element) && Item.Row && Item.Offset;
         });
}

static bool fits(const WholeGangs & /*Plan*/, unsigned Loops) { return Loops == 1; }

static bool fits(const Scan &Plan, unsigned Loops) { return Loops == 1 && Plan.Running; }

static bool fits(const Wavefront &Plan, unsigned Loops) {
  return Loops == 2 && Plan.Wave && !Plan.LeastSum == !Plan.MostSum &&
         llvm::all_of(Plan.Windows, [](const auto &Part) {
           return Part.Array && !Part.Elements.empty() &&
                  llvm::all_of(Part.Elements,
                               [](const auto &Item) { return namesElement(Item.Element); });
         });
}

static bool fits(const Lines &Plan, unsigned /*Loops*/) {
  return Plan.Steps > 0 && llvm::all_of(Plan.Windows, [](const auto &Part) {
           return !Part.Elements.empty() && (Part.IsFetchedWhole || !Part.Stored.empty()) &&
                  llvm::all_of(Part.Elements,
                               [](const auto &Item) { return namesElement(Item.Element); });
         });
}

static const char *missingPartOf(const Loop &Node) {
  const LoopHeader &Header = Node.Header;
  if (!Header.Index || !Header.Test || !Header.Advance)
    return "a loop needs an index, a test and an advance";
  const bool HasTests = !hasNull(Node.Needs.Conditions) &&
                        llvm::all_of(Node.Needs.Disjoint, [](const Footprint &Part) {
                          return Part.Var && Part.Section;
                        });
  if (hasNull(Node.Privates) || hasNull(Node.Uncontested) || !areWhole(Node.Reductions) ||
      !HasTests)
    return "a list of this loop has a gap";
  const auto IsDimension = [](int Number) { return Number >= 1 && Number <= 3; };
  return Node.Map.PerThread > 0 && IsDimension(Node.Asked.Gang.Dimension) &&
                 IsDimension(Node.Given.Gang.Dimension)
             ? nullptr
             : "a size of this loop is out of range";
}

static const char *missingPartOf(const Launch &Node) {
  if (!areWhole(Node.Reductions) || hasNull(Node.BlockSums) || hasNull(Node.Version.Guards) ||
      llvm::any_of(Node.Parameters, [](const Parameter &Item) { return !Item.Argument; }))
    return "a list of this launch has a gap";
  const auto Fits = [&](const auto &Plan) { return fits(Plan, Node.Nest->Loops); };
  if (Node.Nest && (!Node.Nest->Blocks || !std::visit(Fits, Node.Nest->Plan)))
    return "the scheme of this launch is not whole";
  return Node.MostThreads == 0 || !Node.Grid != !Node.Block ? "this launch lacks a size" : nullptr;
}

const char *missingPart(Stmt &Node) {
  if (llvm::any_of(expressionsOf(Node), [](const ExprRef *Code) { return !*Code; }))
    return "this statement lacks an expression";
  if (const auto *Declaration = dyn_cast<Declare>(&Node)) {
    const ExprRef &Init = Declaration->Init;
    const bool Assigns =
        !Init || (Init->Kind == Expr::Assign && Init->Operands.front()->Kind == Expr::Named &&
                  Init->Operands.front()->Var == Declaration->Var);
    return Declaration->Var && Assigns ? nullptr
                                       : "a declaration needs a variable, and may assign only that";
  }
  if (const auto *Counted = dyn_cast<Loop>(&Node))
    return missingPartOf(*Counted);
  if (const auto *Kernel = dyn_cast<Launch>(&Node))
    return missingPartOf(*Kernel);
  const auto *Simple = dyn_cast<Leaf>(&Node);
  const auto *Other = dyn_cast<Repeat>(&Node);
  return (Simple && hasNull(Simple->Locals)) || (Other && hasNull(Other->Locals))
             ? "the list of local variables has a gap"
             : nullptr;
}

static const char *problemWith(const Loop &Node, Phase Reached) {
  const bool HasAxis = Node.Map.Blocks != Axis::None || Node.Map.Threads != Axis::None;
  if (!Node.isPartitioned())
    return HasAxis ? "a loop has an axis and no level" : nullptr;
  if (Reached < Phase::Levels || Reached >= Phase::Lowered || (HasAxis && Reached < Phase::Mapped))
    return "a loop has a level or an axis in a phase that allows none";
  if (!Node.isIndependent())
    return "a partitioned loop is not independent";
  if (!Node.Header.DeclaresIndex)
    return "a partitioned loop shares its index";
  return exitsOf(Node.Inner).Breaks ? "a partitioned loop has a break" : nullptr;
}

static bool hasItsNest(const Launch &Node) {
  const Loop *Next = nullptr;
  for (const StmtRef &Part : Node.Inner)
    Next = Next ? Next : dyn_cast<Loop>(Part.get());
  for (unsigned Depth = 1; Next && Depth < Node.Nest->Loops; ++Depth)
    Next = onlyChild(*Next);
  const bool NeedsSweep = std::holds_alternative<Contraction>(Node.Nest->Plan) ||
                          std::holds_alternative<AllPairs>(Node.Nest->Plan);
  return Next && Node.Nest->Loops > 0 && (!NeedsSweep || !collect<Loop>(Next->Inner).empty());
}

static const char *problemWith(const Launch &Node, Phase Reached) {
  if (Reached == Phase::Source)
    return "a launch is there before the region is split";
  if (Reached >= Phase::Sized && !Node.Grid)
    return "a launch has no grid";
  if (!collect<Launch>(Node.Inner).empty())
    return "a launch is inside another";
  if (Node.Nest && Reached < Phase::Lowered && !hasItsNest(Node))
    return "a kernel does not have the nest of its scheme";
  return exitsOf(Node.Inner).any() ? "a jump leaves a kernel" : nullptr;
}

static const char *problemWith(Stmt &Node, Phase Reached) {
  if (const char *Problem = missingPart(Node))
    return Problem;
  for (const ExprRef *Code : expressionsOf(Node))
    if ((*Code)->Mistyped)
      return (*Code)->Mistyped;
  if (const auto *Counted = dyn_cast<Loop>(&Node))
    return problemWith(*Counted, Reached);
  if (llvm::isa<Versions>(Node) && collect<Launch>(Node.Inner).empty())
    return "a choice of versions has no launch";
  const auto *Kernel = dyn_cast<Launch>(&Node);
  return Kernel ? problemWith(*Kernel, Reached) : nullptr;
}

std::string verify(const Region &Code) {
  if (!areWhole(Code.Reductions) || hasNull(Code.FirstPrivates) ||
      llvm::any_of(Code.Parts, [](const Variable *Var) { return !Var || !Var->Whole; }) ||
      llvm::any_of(Code.Clauses, [](const DataClause &Item) { return !Item.Var; }))
    return "a clause has no variable";
  if (hasNull(Code.Followers))
    return "the list of followers has a gap";
  if (!Code.HostLoop.empty() &&
      (Code.HostLoop.size() != 1 || !llvm::isa<Loop>(*Code.HostLoop.front()) ||
       hasNull(Code.LoopRegions) ||
       collect<Launch>(Code.HostLoop).size() != Code.LoopRegions.size()))
    return "a host loop needs one launch for each of its regions";
  for (const StmtRef &Step : Code.Interlude)
    if (const auto *Simple = dyn_cast<Leaf>(Step.get());
        !Simple || !Simple->Code || Simple->Code->Kind != Expr::Assign ||
        Simple->Code->Operands.front()->Kind != Expr::Named)
      return "an interlude may only assign variables";
  const char *Problem = nullptr;
  walk(Code.Statements,
       [&](Stmt &Node) { Problem = Problem ? Problem : problemWith(Node, Code.Reached); });
  if (Problem)
    return Problem;
  for (const Variable *Var : freeVariables(Code.Statements))
    if (!Var->IsOuter)
      return "'" + Var->Name + "' is used and not declared";
  return "";
}

} // namespace acc2cuda::ir
