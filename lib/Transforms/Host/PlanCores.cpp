// For `-acc=multicore`: picks the loops of the host version whose iterations OpenMP may share out.
// That version is the user's own text, so a loop qualifies only if clauses can say all that the
// passes have found out about it.
#include "Analysis/Dependence.h"
#include "Analysis/Races.h"
#include "IR/Printer.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static std::string quote(const Variable *Var) { return "'" + Var->Name + "'"; }

/// Each thread has its copy on its stack.
static bool fitsOpenMp(const Reduction &Item) {
  constexpr std::int64_t MostElements = 4096;
  if (!Item.Fields.empty() || Item.Var->IsStandIn)
    return false;
  if (!Item.Count)
    return Item.isScalar();
  const std::int64_t Count = Item.Count->constant().value_or(0);
  return Item.First->constant() && Count > 0 && Count <= MostElements &&
         Item.Var->Ty.Element->isScalar();
}

/// What the threads could not share, or keep apart, of the data from outside the loop.
static std::string dataObstacle(Loop &Node, const Region &Code) {
  for (const Reduction &Item : Node.Reductions)
    if (!fitsOpenMp(Item))
      return "OpenMP cannot reduce " + quote(Item.Var);
  for (const Loop *Member : chainOf(Node))
    for (const Variable *Var : Member->Privates)
      if (Var->Count)
        return "the size of the private " + quote(Var) + " is not constant";
  const VariableSet Written = writtenVariables(only(Node));
  for (Variable *Var : freeVariables(only(Node))) {
    if (findReduction(Node.Reductions, Var) || llvm::is_contained(Node.Uncontested, Var))
      continue;
    const bool IsOfGang = !Var->IsOuter || llvm::is_contained(Code.FirstPrivates, Var) ||
                          Code.SectionCopies.count(Var) != 0;
    if ((Written.contains(Var) &&
         (Var->isTracked() || (Var->Ty.isScalar() && !Var->IsCopiedBack))) ||
        (IsOfGang && (Written.contains(Var) || Var->Escapes || changesData(Node.Inner, Var))))
      return "its threads would share " + quote(Var);
  }
  return "";
}

static std::string obstacle(Loop &Node, const Region &Code) {
  if (!Node.isIndependent())
    return Node.SerialReason.empty() ? "it is not independent" : Node.SerialReason;
  if (!Node.Needs.empty())
    return "it needs a test at run time; use 'restrict' or 'independent'";

  if (!analysis::findOverwrites(Node, analysis::summarise(only(Node))).empty())
    return "its iterations write the same data";
  return dataObstacle(Node, Code);
}

/// OpenMP computes the distance between the bounds in the type of the index.
static void checkSpan(const Loop &Node, const Region &Code, CoreLoop &Plan) {
  const LoopHeader &Header = Node.Header;
  const Type &Ty = Header.Index->Ty;
  const ExprRef &Low = Header.CountsDown ? Header.Limit : Header.First;
  // OpenMP converts the limit to the index's type, and takes `!=` for `<`.
  const bool Agrees = Header.MustMeetLimit
                          ? Ty.IsSigned || Ty.Kind == Type::Pointer || Low->constant() == 0
                          : Header.UnsignedBits == 0 ||
                                (!Ty.IsSigned && Header.UnsignedBits == 8 * Ty.Size) ||
                                Low->constant() >= 0;
  if (Header.MayWrap || !Agrees) {
    Plan.Obstacle = "its index may wrap round, or be negative in an unsigned test";
    return;
  }
  if (Ty.Size > 4 || (Header.Step->constant() == 1 && Low->constant().value_or(-1) >= 0))
    return;
  const ExprRef Trips = tripCount(Header);
  const std::int64_t Most = (std::int64_t{1} << (8 * Ty.Size - 1)) - 1;
  if (Trips->constant() && Header.Step->constant() &&
      (Trips->constant().value_or(0) + 1) * Header.Step->constant().value_or(0) <= Most)
    return;
  if (Ty.Size < 4)
    Plan.Obstacle = "its index is narrower than 'int'";
  Plan.SpanCheck = "acc2cuda::checkSpanForOpenMp(" + quoted(Code.File) + ", " +
                   std::to_string(Node.Where.Line) + ", " + Trips->Text + ", " + Header.Step->Text +
                   ", " + std::to_string(Most) + ")";
  for (const ExprRef &Part : {Header.First, Header.Limit, Header.Step}) {
    if (Part->HasEffects)
      Plan.Obstacle = "its bounds have side effects";
    for (const Access &Item : Part->Accesses)
      Plan.SpanNames.push_back(Item.What.Var ? Item.What.Var->Name : "");
  }
}

static CoreLoop describe(Loop &Node) {
  CoreLoop Plan;
  Plan.Where = Node.Where;
  Plan.Index = Node.Header.Index->Name;
  Plan.LastValues = Node.LastValues;
  for (const Reduction &Item : Node.Reductions)
    Plan.Reductions.emplace_back(
        Item.Var->Name,
        Item.Count ? "[" + std::to_string(Item.First->constant().value_or(0)) + " : " +
                         std::to_string(Item.Count->constant().value_or(0)) + "]"
                   : "",
        Item.Op);
  for (const Reduction &Item : Node.Reductions) {
    // OpenMP starts a sum from +0.0, which would change -0.0.
    const bool IsFloatingSum =
        Item.IsImplicit && Item.Op == ReductionOp::Sum && Item.Var->Ty.Kind == Type::Floating;
    if (Item.Rule.Kind == FoldRule::Irregular)
      Plan.Obstacle = quote(Item.Var) + " depends on the order of the iterations";
    else if (Item.Rule.Kind != FoldRule::Plain || IsFloatingSum)
      Plan.Functors[Item.Var->Name] = Item.Rule.functor(Item.Op);
  }
  for (const Variable *Var : declaredVariables(only(Node)))
    if (Var != Node.Header.Index || Var->IsImplicitCopy)
      Plan.Privates[Var->Name] |= Var->IsImplicitCopy || llvm::is_contained(Node.Privates, Var);
  for (const std::string &Name : Node.LastValues)
    Plan.Privates.erase(Name);
  for (const Variable *Var : freeVariables(only(Node)))
    if (const auto Hidden = Plan.Privates.find(Var->Name); Hidden != Plan.Privates.end()) {
      if (Hidden->second)
        Plan.Obstacle = "only a part of it has its own " + quote(Var);
      Plan.Privates.erase(Hidden);
    }
  return Plan;
}

static void plan(const Body &Statements, Region &Code, const std::string &OfRegion) {
  for (Loop *Node : outermostLoops(Statements, [](const Loop &) { return true; })) {
    CoreLoop Plan = describe(*Node);
    checkSpan(*Node, Code, Plan);
    if (const std::string Own = OfRegion.empty() ? obstacle(*Node, Code) : OfRegion; !Own.empty())
      Plan.Obstacle = Own;
    Code.CoreLoops.push_back(Plan);
    if (!Plan.Obstacle.empty())
      plan(Node->Inner, Code, OfRegion);
  }
}

void planCores(Region &Code, PassContext &Context) {
  if (!Context.Program.IsForCores)
    return;
  const bool IsReordered = llvm::any_of(
      collect<Loop>(Code.Statements), [](const Loop *Node) { return !Node->Permutation.empty(); });
  plan(Code.Statements, Code,
       IsReordered || !Code.HostVersion.empty() ? "the region has barriers or permuted loops" : "");
}

} // namespace acc2cuda::transforms
