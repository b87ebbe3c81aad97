// Decides each loop of a kernel that is neither `seq` nor `independent`. What the dependence test
// cannot settle before the program runs is kept with the loop, for the host to check.
#include "Analysis/Dependence.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Such as `x[i] += a[i][j]` in a `loop` over j, which programs expect to be noticed.
static void orderSureRaces(const Launch &Kernel, const analysis::Summary &Facts,
                           Diagnostics &Report) {

  // Every gang would repeat such a loop if it ran in order.
  const std::vector<Loop *> ForGangs =
      Kernel.IsGangRedundant ? outermostLoops(Kernel.Inner, std::mem_fn(&Loop::isIndependent))
                             : std::vector<Loop *>();
  for (Loop *Node : collect<Loop>(Kernel.Inner)) {
    if (!Node->isIndependent() || Node->MeetsAtBarrier || llvm::is_contained(ForGangs, Node) ||
        (Kernel.IsGangRedundant && Node->Asked.Gang.IsOn) ||
        tripCount(Node->Header)->constant().value_or(2) < 2)
      continue;
    for (const Variable *Var : analysis::overwrittenByAll(*Node, Facts)) {
      if (!Var || !Var->IsOuter || !Node->isIndependent())
        continue;
      if (!Kernel.isFallback())
        Report.warning(
            Node->Where,
            "every iteration of this parallel loop writes the same part of '" + Var->Name +
                "', so it runs in order; name that part in a 'reduction' or 'private' clause");
      Node->Mode = Loop::Order::Sequential;
      Node->Asked = {};
    }
  }
}

void parallelise(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    const analysis::Summary Facts = analysis::summarise(Kernel->Inner);
    if (Code.Kind != Region::Construct::Serial)
      orderSureRaces(*Kernel, Facts, Context.Report);
    for (Loop *Node : collect<Loop>(Kernel->Inner)) {
      if (Code.Kind == Region::Construct::Serial) {
        Node->Mode = Loop::Order::Sequential;
        Node->Asked = {};
      }
      if (Node->Mode != Loop::Order::Unknown)
        continue;
      analysis::Independence Verdict = analysis::testIndependence(*Node, Facts);
      Node->Mode = Verdict.Obstacle.empty() ? Loop::Order::Independent : Loop::Order::Sequential;
      Node->SerialReason = Verdict.Obstacle;
      Node->Needs = std::move(Verdict.Needs);
    }
  }
}

} // namespace acc2cuda::transforms
