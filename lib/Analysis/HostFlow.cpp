#include "Analysis/HostFlow.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::analysis {

using namespace ir;

static bool isCompute(const HostStmt &Node) {
  return Node.Directive && Node.Directive->isCompute();
}

HostStmt *constructOf(const HostStmt &Call) {
  if (Call.Kind != HostStmt::Call || !Call.Callee || Call.Callee->Body.Parts.empty() ||
      Call.Arguments.size() != Call.Callee->Parameters.size())
    return nullptr;
  HostStmt &Last = Call.Callee->Body.Parts.back();
  return isCompute(Last) && !Last.SeesKernels && !Call.SeesKernels && Call.CanBeSurrounded &&
                 Call.CanBeJoined
             ? &Last
             : nullptr;
}

HostFlow::HostFlow(Module &Program) {
  for (Function &Item : Program.Functions) {
    walk(Item.Body, [&](HostStmt &Node) {
      if (Node.Kind != HostStmt::Block)
        return;
      findNeighbours(Node);
      findInterludes(Node);
      findCallsInRow(Node);
    });
    // The instances of a template share the text of a loop, and may not agree about it.
    if (Item.IsInstance)
      continue;
    if (Item.CanBeOffered && !summaryOf(Item).SeesKernels)
      for (const Region *Code : summaryOf(Item).Starts)
        Found[Code].QuietFunctions.push_back(&Item);
    findQuietCode(Item.Body);
    findLoopsAcrossFiles(Item.Body);
    findLoops(Item.Body, nullptr, /*IsInIdleLoop=*/false);
  }
}

const HostSummary &HostFlow::summaryOf(const Function &Callee) {
  // A recursive call sees the cautious answer.
  const auto [Entry, IsNew] = Summaries.try_emplace(&Callee, HostSummary{true, true, {}, {}});
  if (IsNew && !Callee.IsElsewhere) {
    Entry->second = summaryOf(Callee.Body);
    Entry->second.SeesKernels |= !Entry->second.Elsewhere.takeVector().empty();
  }
  return Entry->second;
}

HostSummary HostFlow::summaryOf(const HostStmt &Node) {
  HostSummary Whole{Node.SeesKernels, Node.UsesData, {}, {}};
  const auto Add = [&](const HostSummary &Part) {
    Whole.SeesKernels |= Part.SeesKernels;
    Whole.UsesData |= Part.UsesData;
    Whole.Starts.insert_range(Part.Starts);
    Whole.Elsewhere.insert_range(Part.Elsewhere);
  };
  if (isCompute(Node))
    Whole.Starts.insert(Node.Directive);
  if (Node.Callee && Node.Callee->IsElsewhere)
    Whole.Elsewhere.insert(Node.Callee);
  else if (Node.Callee)
    Add(summaryOf(*Node.Callee));
  for (const HostStmt &Part : Node.Parts)
    Add(summaryOf(Part));
  return Whole;
}

void HostFlow::findNeighbours(HostStmt &Block) {
  for (const auto &[First, Second] :
       llvm::zip(Block.Parts, llvm::drop_begin(Block.Parts, !Block.Parts.empty()))) {
    if (!isCompute(First) || First.Directive->Queue || !isCompute(Second) || Second.SeesKernels)
      continue;
    Found[First.Directive].Own = &First;
    Found[First.Directive].Next = &Second;
    Found[Second.Directive].RegionsBefore = Found[First.Directive].RegionsBefore + 1;
  }
}

void HostFlow::findInterludes(HostStmt &Block) {
  const HostStmt *Before = nullptr;
  for (const HostStmt &Part : llvm::make_filter_range(Block.Parts, isCompute)) {
    if (Before && Part.FollowsInterlude && !Part.SeesKernels && !Before->Directive->Queue)
      Found[Before->Directive].AfterInterlude = &Part;
    Before = &Part;
  }
}

void HostFlow::findCallsInRow(HostStmt &Block) {
  for (llvm::MutableArrayRef<HostStmt> Rest = Block.Parts; !Rest.empty();) {
    const auto Row = Rest.take_while(constructOf);
    for (auto Calls = Row; Calls.size() > 1; Calls = Calls.drop_front())
      Found[constructOf(Calls.front())->Directive].Calls.push_back(Calls);
    Rest = Rest.drop_front(std::max<std::size_t>(Row.size(), 1));
  }
}

bool HostFlow::isQuiet(const HostStmt &Node) {
  const HostSummary Inside = summaryOf(Node);
  return Node.CanBeSurrounded && !Inside.SeesKernels && Inside.Elsewhere.empty();
}

void HostFlow::findQuietCode(HostStmt &Node) {
  const auto IsQuietCall = [&](const HostStmt &Part) {
    return Part.Kind == HostStmt::Call && isQuiet(Part);
  };
  for (llvm::MutableArrayRef<HostStmt> Rest = Node.Parts; !Rest.empty();) {
    const bool IsLoop = Rest.front().Kind == HostStmt::Loop && isQuiet(Rest.front());
    const auto Run = IsLoop ? Rest.take_front() : Rest.take_while(IsQuietCall);
    if (Run.empty())
      findQuietCode(Rest.front());
    Rest = Rest.drop_front(std::max<std::size_t>(Run.size(), 1));
    std::vector<const Region *> Starts;
    for (const HostStmt &Part : Run)
      llvm::append_range(Starts, summaryOf(Part).Starts);
    // One region alone has no wait to save.
    if (IsLoop || Starts.size() > 1)
      for (const Region *Code : Starts)
        llvm::append_range(Found[Code].QuietCode, llvm::make_pointer_range(Run));
  }
}

void HostFlow::findLoopsAcrossFiles(HostStmt &Node) {
  if (Node.Kind == HostStmt::Loop && Node.CanBeSurrounded) {
    if (const HostSummary Inside = summaryOf(Node);
        !Inside.SeesKernels && !Inside.Elsewhere.empty()) {
      LoopsAcrossFiles.push_back(&Node);
      for (const Region *Code : Inside.Starts)
        Found[Code].QuietCode.push_back(&Node);
      return;
    }
  }
  for (HostStmt &Part : Node.Parts)
    findLoopsAcrossFiles(Part);
}

void HostFlow::findLoops(HostStmt &Node, const HostStmt *Outermost, bool IsInIdleLoop) {
  if (isCompute(Node))
    Found[Node.Directive].BusyLoop = IsInIdleLoop ? nullptr : Outermost;
  if (Node.Kind == HostStmt::Loop) {
    if (const HostSummary Inside = summaryOf(Node);
        !IsInIdleLoop && Node.CanBeSurrounded && !Inside.UsesData) {
      IsInIdleLoop = true;
      for (const Region *Code : Inside.Starts)
        Found[Code].IdleLoops.push_back(&Node);
    }
    Outermost = Outermost ? Outermost : &Node;
  }
  for (HostStmt &Part : Node.Parts)
    findLoops(Part, Outermost, IsInIdleLoop);
}

} // namespace acc2cuda::analysis
