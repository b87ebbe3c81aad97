#include "Analysis/HostFlow.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::analysis {

using namespace ir;

static bool isCompute(const HostStmt &Node) {
  return Node.Directive && Node.Directive->isCompute();
}

HostFlow::HostFlow(Module &Program) {
  for (Function &Item : Program.Functions) {
    walk(Item.Body, [&](const HostStmt &Node) {
      if (Node.Kind == HostStmt::Block)
        findNeighbours(Node);
    });
    // The instances of a template share the text of a loop, and may not agree about it.
    if (!Item.IsInstance)
      findLoops(Item.Body, {}, /*IsInIdleLoop=*/false);
  }
}

const HostSummary &HostFlow::summaryOf(const Function &Callee) {
  // A recursive call sees the cautious answer.
  const auto [Entry, IsNew] = Summaries.try_emplace(&Callee, HostSummary{true, true, {}});
  if (IsNew)
    Entry->second = summaryOf(Callee.Body);
  return Entry->second;
}

HostSummary HostFlow::summaryOf(const HostStmt &Node) {
  HostSummary Whole{Node.SeesKernels, Node.UsesData, {}};
  const auto Add = [&](const HostSummary &Part) {
    Whole.SeesKernels |= Part.SeesKernels;
    Whole.UsesData |= Part.UsesData;
    Whole.Starts.insert_range(Part.Starts);
  };
  if (isCompute(Node))
    Whole.Starts.insert(Node.Directive);
  if (Node.Callee)
    Add(summaryOf(*Node.Callee));
  for (const HostStmt &Part : Node.Parts)
    Add(summaryOf(Part));
  return Whole;
}

void HostFlow::findNeighbours(const HostStmt &Block) {
  for (const auto &[First, Second] :
       llvm::zip(Block.Parts, llvm::drop_begin(Block.Parts, !Block.Parts.empty()))) {
    if (!isCompute(First) || First.Directive->Queue || !isCompute(Second) || Second.SeesKernels)
      continue;
    Found[First.Directive].Next = &Second;
    Found[Second.Directive].RegionsBefore = Found[First.Directive].RegionsBefore + 1;
  }
}

void HostFlow::findLoops(HostStmt &Node, Surroundings Outside, bool IsInIdleLoop) {
  if (isCompute(Node)) {
    Found[Node.Directive].QuietLoop = Outside.QuietLoop;
    Found[Node.Directive].BusyLoop = IsInIdleLoop ? nullptr : Outside.BusyLoop;
  }
  if (Node.Kind == HostStmt::Loop) {
    const HostSummary Inside = summaryOf(Node);
    if (!Outside.QuietLoop && Node.CanBeSurrounded && !Inside.SeesKernels)
      Outside.QuietLoop = &Node;
    if (!IsInIdleLoop && Node.CanBeSurrounded && !Inside.UsesData) {
      IsInIdleLoop = true;
      for (const Region *Code : Inside.Starts)
        Found[Code].IdleLoops.push_back(&Node);
    }
    Outside.BusyLoop = Outside.BusyLoop ? Outside.BusyLoop : &Node;
  }
  for (HostStmt &Part : Node.Parts)
    findLoops(Part, Outside, IsInIdleLoop);
}

} // namespace acc2cuda::analysis
