// Changes nothing. It tells the user what became of each kernel and loop, and warns where a clause
// could not be followed or the program seems to race.
#include "Analysis/Dependence.h"
#include "Analysis/Liveness.h"
#include "Analysis/Nests.h"
#include "Analysis/Races.h"
#include "IR/Printer.h"
#include "Transforms/Passes.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

static std::string describeBlock(const Launch &Kernel) {
  if (Kernel.Nest)
    return (Kernel.Nest->FittedThreads ? "up to " : "") + std::to_string(Kernel.MostThreads) +
           " threads";
  if (Kernel.Fitted.Shape)
    return "up to " + std::to_string(Kernel.MostThreads) + " threads, shaped at each launch";
  if (Kernel.ThreadsToFit != 0)
    return std::to_string(Kernel.ThreadsToFit) + " threads" +
           (Kernel.MayHaveFewerThreads ? ", or fewer in a small launch" : "");
  std::vector<std::string> Sizes;
  for (const ExprRef &Size : Kernel.BlockSizes)
    if (Size && !Size->constant())
      return "as many threads as the clauses give";
    else if (Size && (Size->Value > 1 || Sizes.empty()))
      Sizes.push_back(std::to_string(Size->Value));
  return Kernel.MostThreads == 1 ? "one thread" : llvm::join(Sizes, " x ") + " threads";
}

static void explainKernel(const Launch &Kernel, Diagnostics &Report) {
  if (Kernel.IsSharedCall) {
    Report.remark(Kernel.Where,
                  "kernel " + Kernel.Name + " calls a gang routine, with each thread as a gang");
    return;
  }
  const bool HasGangs =
      Kernel.GridSizes[0] || llvm::any_of(collect<Loop>(Kernel.Inner),
                                          [](const Loop *Node) { return Node->Given.Gang.IsOn; });
  Report.remark(Kernel.Where, "kernel " + Kernel.Name +
                                  (HasGangs ? " has gangs of " : " has one gang of ") +
                                  describeBlock(Kernel));
}

/// Whether \p Statements may run many iterations of loops that the program has not called `seq`.
static bool mayBeLong(const Body &Statements) {
  constexpr double ManyInstructions = 1 << 20;
  return llvm::any_of(collect<Loop>(Statements), [](Loop *Node) {
    return (Node->isIndependent() || !Node->SerialReason.empty()) &&
           unrolledCostOf(only(*Node)) >= ManyInstructions;
  });
}

/// For a loop that runs in order against the program's word.
static bool hasOwnWarning(Loop &Node, const Launch &Kernel) {
  return Node.Asked.any() ||
         (Node.HasDirective &&
          !analysis::findOverwrites(Node, analysis::summarise(Kernel.Inner)).empty());
}

static void warnIfIdle(const Region &Code, const Launch &Kernel, Diagnostics &Report) {
  if (Code.Kind == Region::Construct::Serial || Kernel.Nest)
    return;
  const std::vector<Loop *> Loops = collect<Loop>(Kernel.Inner);
  const bool IsStated = Kernel.GridSizes != std::array<ExprRef, 3>();
  if (!IsStated && llvm::none_of(Loops, [](const Loop *Node) { return Node->Given.Gang.IsOn; })) {
    const auto Ordered =
        llvm::find_if(Loops, [](const Loop *Node) { return !Node->SerialReason.empty(); });
    if (mayBeLong(Kernel.Inner) && (Ordered == Loops.end() || !hasOwnWarning(**Ordered, Kernel)))
      Report.warning(Kernel.Where,
                     "kernel " + Kernel.Name + " leaves most of the GPU idle, since " +
                         (Ordered == Loops.end()
                              ? "none of its loops is a gang loop"
                              : "the loop at line " + std::to_string((*Ordered)->Where.Line) +
                                    " is sequential: " + (*Ordered)->SerialReason));
    return;
  }
  // The smallest GPUs have about this many multiprocessors.
  constexpr std::int64_t FewGangs = 8, ManyIterations = 1 << 20;
  std::int64_t Gangs = 1;
  for (const ExprRef &Size : Kernel.GridSizes)
    Gangs *= std::min(Size ? Size->constant().value_or(FewGangs) : 1, FewGangs);
  Loop *Outer = onlyChild(Kernel);
  if (IsStated && Outer && Gangs < FewGangs &&
      llvm::all_of(
          Loops,
          [&](const Loop *Node) {
            return Node->Map.Blocks == Axis::None ||
                   Kernel.GridSizes[static_cast<int>(Node->Map.Blocks)];
          }) &&
      Outer->isPartitioned() && tripsOf(chainOf(*Outer))->constant() >= ManyIterations)
    Report.warning(Kernel.Where, "kernel " + Kernel.Name +
                                     " leaves most of the GPU idle, since its clauses allow only " +
                                     std::to_string(Gangs) + (Gangs == 1 ? " gang" : " gangs"));
}

static void explainTests(const Loop &Node, Diagnostics &Report) {
  std::vector<std::string> Names;
  Names.reserve(Node.Needs.Disjoint.size());
  for (const Footprint &Part : Node.Needs.Disjoint)
    Names.push_back("'" + Part.Var->Name + "'");
  if (!Names.empty())
    Report.remark(Node.Where, "loop is parallel if " + llvm::join(Names, ", ") +
                                  " do not overlap, which each launch tests");
  for (const ExprRef &Condition : Node.Needs.Conditions)
    Report.remark(Node.Where,
                  "loop is parallel if " + Condition->Text + ", which each launch tests");
}

static void warnOfCarriedScalars(Loop &Node, const Launch &Kernel, Diagnostics &Report) {
  const VariableSet OfGang = declaredVariables(Kernel.Inner);
  for (Variable *Var : analysis::sharedScalars(Node))
    if (analysis::readsOldValue(Node.Inner, Var) && !Node.JoinsParent && !hasBarrier(Node.Inner) &&
        (analysis::hasThreads(Node) || !OfGang.contains(Var)))
      Report.warning(Node.Where,
                     "'" + Var->Name + "' may carry a value from one iteration of this " +
                         "parallel loop to another, which a GPU does not keep in order");
}

static void warnOfRaces(const Launch &Kernel, Diagnostics &Report) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  const VariableSet OfGang = declaredVariables(Kernel.Inner);
  VariableSet Reported;
  for (Loop *Node : collect<Loop>(Kernel.Inner)) {
    if (!Node->isPartitioned() || tripCount(Node->Header)->constant().value_or(2) < 2)
      continue;
    for (const auto &[Var, IsSure, RuledOutBy, Stores] : analysis::findOverwrites(*Node, Facts))
      if ((Node->Given.hasThreads() || !OfGang.contains(Var)) &&
          (RuledOutBy.empty() || Node->Needs.empty()) && Reported.insert(Var))
        Report.warning(Node->Where, std::string("every iteration of this parallel loop ") +
                                        (IsSure ? "writes" : "may write") + " the same part of '" +
                                        Var->Name +
                                        "'; if each needs its own, name it in a 'private' clause");
  }
}

static void explainLoop(Loop &Node, const Launch &Kernel, Diagnostics &Report) {
  const bool LostLevel = (Node.Asked.Gang.IsOn && !Node.Given.Gang.IsOn) ||
                         (Node.Asked.hasThreads() && !Node.Given.hasThreads());
  if (!Node.SerialReason.empty()) {
    const std::string Message = "loop is sequential: " + Node.SerialReason;
    if (LostLevel)
      Report.warning(Node.Where,
                     Message + "; if its iterations are independent, add 'independent'");
    else
      Report.remark(Node.Where, Message);
    return;
  }
  if (LostLevel)
    Report.remark(Node.Where,
                  "loop cannot have all of '" + describe(Node.Asked) + "' in this place");
  if (!Node.isPartitioned()) {
    const char *InOrder = Kernel.Nest || !Kernel.BlockSums.empty()
                              ? "each thread runs the loop in order"
                              : "loop seq";
    Report.remark(Node.Where, Node.isIndependent()
                                  ? "loop is independent, and each thread runs it in order"
                                  : InOrder);
    return;
  }
  Report.remark(Node.Where,
                "loop " + describe(Node.Given) +
                    (Kernel.Nest ? ", " + Kernel.Nest->Description : " on " + describe(Node.Map)));
  if (!Node.UnrollHint.empty())
    Report.remark(Node.Where, "loop is not unrolled as asked, since threads share its iterations");
  explainTests(Node, Report);
  for (const Reduction &Item : Node.Reductions)
    if (Item.IsImplicit && !Node.JoinsParent)
      Report.remark(Node.Where, std::string("implicit reduction(") + spelling(Item.Op) + ":" +
                                    Item.Var->Name + ")");
  warnOfCarriedScalars(Node, Kernel, Report);
}

void explain(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    if (Kernel->isFallback())
      continue;
    explainKernel(*Kernel, Context.Report);
    warnIfIdle(Code, *Kernel, Context.Report);
    warnOfRaces(*Kernel, Context.Report);
    for (Loop *Node : collect<Loop>(Kernel->Inner))
      explainLoop(*Node, *Kernel, Context.Report);
    for (const Repeat *Node : collect<Repeat>(Kernel->Inner))
      Context.Report.remark(Node->Where,
                            "loop is sequential: its iterations cannot be counted beforehand");
  }
}

} // namespace acc2cuda::transforms
