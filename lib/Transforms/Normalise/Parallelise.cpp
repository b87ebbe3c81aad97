// Decides each loop of a kernel that is neither `seq` nor `independent`. What the dependence test
// cannot settle before the program runs is kept with the loop, for the host to check.
//
// An independent loop stays so, unless all of its iterations update one place, as `x[i] += a[i][j]`
// does in a loop over j. Programs expect that to be noticed. If the update is under a condition
// that the host can test, the loop runs in order only when that holds.
#include "Analysis/Dependence.h"
#include "Analysis/Races.h"
#include "Transforms/Normalise/Split.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// The independent loops that could run in order instead.
static std::vector<Loop *> loopsToWatch(const Launch &Kernel) {
  // Every gang would repeat such a loop if it ran in order.
  const std::vector<Loop *> ForGangs =
      Kernel.IsGangRedundant ? outermostLoops(Kernel.Inner, std::mem_fn(&Loop::isIndependent))
                             : std::vector<Loop *>();
  std::vector<Loop *> Loops = collect<Loop>(Kernel.Inner);
  llvm::erase_if(Loops, [&](Loop *Node) {
    return !Node->isIndependent() || Node->MeetsAtBarrier || llvm::is_contained(ForGangs, Node) ||
           (Kernel.IsGangRedundant && Node->Asked.Gang.IsOn) ||
           tripCount(Node->Header)->constant().value_or(2) < 2;
  });
  return Loops;
}

/// Returns whether it has changed a loop.
static bool orderSureRaces(const Launch &Kernel, Diagnostics &Report) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  bool HasChanged = false;
  for (Loop *Node : loopsToWatch(Kernel)) {
    for (const analysis::Overwrite &Race : analysis::findOverwrites(*Node, Facts)) {
      if (!Race.IsSure || !Race.Var->IsOuter || !Node->isIndependent())
        continue;
      if (!Kernel.isFallback())
        Report.warning(
            Node->Where,
            "every iteration of this parallel loop writes the same part of '" + Race.Var->Name +
                "', so it runs in order; name that part in a 'reduction' or 'private' clause");
      Node->Mode = Loop::Order::Sequential;
      Node->Asked = {};
      Node->SerialReason = "its iterations write the same part of '" + Race.Var->Name + "'";
      HasChanged = true;
    }
  }
  return HasChanged;
}

static void testForRaces(const Launch &Kernel, const analysis::Summary &Facts,
                         Diagnostics &Report) {
  for (Loop *Node : loopsToWatch(Kernel)) {
    for (const analysis::Overwrite &Race : analysis::findOverwrites(*Node, Facts)) {
      if (Race.RuledOutBy.empty() || !Race.Var->IsOuter)
        continue;
      if (!Kernel.isFallback())
        Report.warning(Node->Where,
                       "every iteration of this parallel loop may write the same part of '" +
                           Race.Var->Name + "', so it runs in order unless " +
                           join(" and ", Race.RuledOutBy)->Text);
      llvm::append_range(Node->Needs.Conditions, Race.RuledOutBy);
    }
  }
}

static void decide(const Launch &Kernel, Diagnostics &Report) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  testForRaces(Kernel, Facts, Report);
  for (Loop *Node : collect<Loop>(Kernel.Inner)) {
    if (Node->Mode != Loop::Order::Unknown)
      continue;
    analysis::Independence Verdict = analysis::testIndependence(*Node, Facts);
    Node->Mode = Verdict.Obstacle.empty() ? Loop::Order::Independent : Loop::Order::Sequential;
    Node->SerialReason = Verdict.Obstacle;
    Node->Needs = std::move(Verdict.Needs);
  }
}

void parallelise(Region &Code, PassContext &Context) {
  if (Code.Kind == Region::Construct::Serial) {
    // A kernel that has a scheme does the work of other regions too.
    for (const Launch *Kernel : collect<Launch>(Code.Statements))
      for (Loop *Node : collect<Loop>(Kernel->Nest ? Body() : Kernel->Inner)) {
        Node->Mode = Loop::Order::Sequential;
        Node->Asked = {};
      }
    return;
  }
  rewrite(Code.Statements, [&](const StmtRef &Node) -> Body {
    const auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    if (!Kernel || !orderSureRaces(*Kernel, Context.Report))
      return {Node};
    return splitAgain(Code, Node, Kernel->isFallback() ? nullptr : &Context.Report);
  });
  for (const Launch *Kernel : collect<Launch>(Code.Statements))
    decide(*Kernel, Context.Report);
}

} // namespace acc2cuda::transforms
