// Decides each loop of a kernel that is neither `seq` nor `independent`. What the dependence test
// cannot settle before the program runs is kept with the loop, for the host to check.
#include "Analysis/Dependence.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

void parallelise(Region &Code, Diagnostics & /*Report*/) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    const analysis::Summary Facts = analysis::summarise(Kernel->Inner);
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
