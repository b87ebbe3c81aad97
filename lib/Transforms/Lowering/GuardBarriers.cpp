// A loop with barriers has one thread for each iteration, and this checks that there are enough.
// Threads that are left over skip its phases, but take the same path to every barrier.
//
//   x = a[t]; barrier; b[t] = x;    becomes    if (active) x = a[t]; barrier; if (active) b[t] = x;
#include "Analysis/Nests.h"
#include "Transforms/Lowering/Phases.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// \p First starts loops that are fused, or stands alone.
static void checkThreads(const Region &Code, Launch &Kernel, Loop &First, Loop &Innermost,
                         Diagnostics &Report) {
  const ExprRef Trips = tripsOf(collapsedWith(First));
  const bool IsOnHost = llvm::all_of(collapsedWith(First),
                                     [&](const Loop *Node) { return hasHostTrips(*Node, Kernel); });
  const ExprRef Threads = threadsOnHost(Kernel, First.Map.Threads);
  if (Trips->constant() && Threads->constant()) {
    if (Trips->Value > Threads->Value)
      Report.error(First.Where,
                   "a loop with a barrier needs a thread for each iteration, and has " +
                       std::to_string(Threads->Value) + " for " + std::to_string(Trips->Value));
  } else if (IsOnHost) {
    Kernel.Prelude.push_back(makeLeaf(
        call(Code.Handle + ".requireThreads", {Trips, Threads, constant(First.Where.Line)})));
  } else {
    const ExprRef Check =
        call("acc2cuda::requireThreads", {Trips, threadsOn(First.Map.Threads),
                                          code(quoted(Code.File)), constant(First.Where.Line)});
    Innermost.Inner.insert(Innermost.Inner.begin(), makeLeaf(Check));
  }
}

/// A thread that read a value while another changed it could take a different path.
static void isolateReads(Loop &Innermost, const Uniformity &Uniform, Team Among) {
  const VariableSet OfThread = declaredVariables(only(Innermost));
  VariableSet Changed;
  forEachAccess(Innermost.Inner, [&](const Access &Item) {
    if (Item.Writes && (Item.What.IsTarget || !OfThread.contains(Item.What.Var)))
      Changed.insert(Item.What.Var);
  });
  rewrite(Innermost.Inner, [&](const StmtRef &Node) -> Body {
    const bool ReadsChanged = llvm::any_of(expressionsOf(*Node), [&](const ExprRef *Code) {
      return llvm::any_of(Changed, [&](const Variable *Var) { return uses(*Code, Var); });
    });
    if (!ReadsChanged || Uniform.Collective.count(Node.get()) == 0)
      return {Node};
    for (Body *Inner : bodiesOf(*Node))
      if (!Inner->empty())
        Inner->insert(Inner->begin(), makeBarrier(Among));
    if (llvm::isa<Loop, Repeat>(*Node))
      Node->Inner.push_back(makeBarrier(Among));
    return {makeBarrier(Among), Node, makeBarrier(Among)};
  });
}

static void guard(Region &Code, Launch &Kernel, const BarrierNest &Nest, Diagnostics &Report) {
  Loop &Innermost = *Nest.back();
  const bool IsInWorker = llvm::any_of(collect<Loop>(Kernel.Inner), [&](const Loop *Node) {
    return Node->Map.LeavesLanes && !llvm::is_contained(Nest, Node) &&
           llvm::is_contained(collect<Loop>(Node->Inner), &Innermost) && !Innermost.Map.LeavesLanes;
  });
  const Team Among = IsInWorker ? Team::Worker : Team::Gang;
  isolateReads(Innermost, uniformityFor(Nest, ownBarriers(Nest)), Among);
  const std::vector<Barrier *> Barriers = ownBarriers(Nest);
  for (Barrier *Meeting : Barriers)
    Meeting->Among = Among;

  PhaseRules Rules{[](const StmtRef &Node) { return Node; }, [](Body Phase) { return Phase; }};
  if (!llvm::all_of(Nest, [](const Loop *Node) { return Node->Map.IsExact; })) {
    Innermost.Active = Code.addTemporary("active", Type::boolean().withConst(true));
    Rules.Run = [&](Body Phase) { return Body{makeIf(name(Innermost.Active), std::move(Phase))}; };
  }
  if (Innermost.Active || exitsOf(Innermost.Inner).any())
    rewritePhases(Code, Innermost, uniformityFor(Nest, Barriers), Rules);
  for (Loop *Node : Nest)
    if (Node->Map.Blocks == Axis::None && !Node->Map.IsCollapsed)
      checkThreads(Code, Kernel, *Node, Innermost, Report);
}

void guardBarriers(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    for (const BarrierNest &Nest : barrierNests(Kernel->Inner)) {
      const auto HasThreads = [](const Loop *Node) { return Node->Map.Threads != Axis::None; };
      if (llvm::all_of(Nest, HasThreads) && !ownBarriers(Nest).empty())
        guard(Code, *Kernel, Nest, Context.Report);
      else
        Context.Report.error(Nest.front()->Where,
                             "a loop with a barrier needs threads, and none are left for it here");
    }
  }
}

} // namespace acc2cuda::transforms
