// `gang`, `worker` and `vector` say that a loop is parallel. Taken literally, they would also give
// a nest no more blocks than its outer loop has iterations. Where the program cannot tell the
// difference, all loops of a tight nest get the levels that any of them asks for.
//
//   [gang] for (k...) [worker] for (j...) [vector] for (i...)
// becomes
//   [gang vector] for (k...) [gang vector] for (j...) [gang vector] for (i...)
//
// A nest of sums loses its levels, since later passes fit those to the sizes at launch.
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

#include "llvm/ADT/bit.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool hasThreadSize(const Loop *Node) {
  return Node->Asked.Worker.Size || Node->Asked.Vector.Size;
}

/// Whether a block of the stated size can take any shape. Other blocks would make each thread
/// divide to find its indices.
static bool canShapeBlock(const Region &Code, const Chain &Loops) {
  return llvm::none_of(Loops, hasThreadSize) &&
         llvm::all_of(std::array{Code.NumWorkers, Code.VectorLength}, [](const ExprRef &Size) {
           return !Size || llvm::has_single_bit<std::uint64_t>(Size->constant().value_or(0));
         });
}

static bool areSums(const Region &Code, const Launch &Kernel, const Chain &Loops) {
  const std::vector<Loop *> Inner = collect<Loop>(Loops.back()->Inner);
  if (Inner.empty() || Code.NumWorkers || Code.VectorLength || hasEffects(Kernel.Inner) ||
      llvm::any_of(collect<Loop>(Kernel.Inner), hasThreadSize) ||
      !llvm::all_of(declaredVariables(Kernel.Inner), std::mem_fn(&Variable::isTracked)) ||
      !llvm::all_of(Loops, [&](const Loop *Node) { return analysis::hasHostTrips(*Node, Kernel); }))
    return false;
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  return llvm::all_of(Inner, [&](Loop *Node) {
    return Node->isIndependent() && !Node->Reductions.empty() &&
           collect<Loop>(Node->Inner).empty() && analysis::sharedScalars(*Node).empty() &&
           (analysis::hasHostTrips(*Node, Kernel) || walksRows(Loops, *Node, Facts));
  });
}

/// As in a program that has tiled its loops by hand. The grid has too few axes to do better.
static bool fillsBlocksAlready(const Chain &Loops) {
  Chain WithThreads;
  llvm::copy_if(Loops, std::back_inserter(WithThreads), [](const Loop *Node) {
    return Node->Asked.hasThreads() && !Node->Asked.Gang.IsOn;
  });
  const std::int64_t Threads = tripsOf(WithThreads)->constant().value_or(0);
  return Loops.size() > 3 && Threads >= 64 && Threads <= 1024;
}

static void spread(const Region &Code, Launch &Kernel, Diagnostics &Report) {
  const std::vector<Loop *> All = collect<Loop>(Kernel.Inner);
  Chain Loops = tightNest(*onlyChild(Kernel));
  if (llvm::none_of(All, [](const Loop *Node) { return Node->Asked.any(); }) ||
      fillsBlocksAlready(Loops) ||
      llvm::any_of(Loops, [](Loop *Node) { return !analysis::sharedScalars(*Node).empty(); }))
    return;
  if (areSums(Code, Kernel, Loops)) {
    for (Loop *Node : All)
      Node->Asked = {};
    if (!Kernel.isFallback())
      Report.remark(Loops.front()->Where, "the levels of this nest are chosen to suit its sums");
    return;
  }
  const bool CanShape = canShapeBlock(Code, Loops);
  while (!CanShape && !Loops.empty() && !Loops.back()->Asked.any())
    Loops.pop_back();
  const auto Asks = [&](Level Levels::*Which) {
    return llvm::any_of(Loops, [&](const Loop *Node) { return (Node->Asked.*Which).IsOn; });
  };
  if (!Asks(&Levels::Gang) && !Asks(&Levels::Worker) && !Asks(&Levels::Vector))
    return;
  Levels Shared;
  Shared.Vector.IsOn = Asks(&Levels::Vector);
  Shared.Worker.IsOn = Asks(&Levels::Worker) && (!Shared.Vector.IsOn || Code.NumWorkers);
  bool HasChanged = false;
  for (Loop *Node : Loops.size() > 1 ? Loops : Chain()) {
    HasChanged |=
        !Node->Asked.Gang.IsOn || (CanShape && Shared.hasThreads() && !Node->Asked.hasThreads());
    Node->Asked = CanShape ? Shared : Node->Asked;
    Node->Asked.Gang.IsOn = true;
  }
  if (HasChanged && !Kernel.isFallback())
    Report.remark(Loops.front()->Where,
                  "the " + std::to_string(Loops.size()) +
                      " loops of this nest are spread over the device together");
}

/// `gang(static:)` matters to a second loop. Libraries give a lone loop chunks that suit CPU cores,
/// and that would leave most lanes of each gang idle.
static void freeChunks(const Region &Code, const Launch &Kernel, Diagnostics &Report) {
  Loop *Lone = onlyChild(Kernel);
  const ExprRef Chunk = Lone ? Lone->Asked.Gang.Chunk : nullptr;
  if (!Chunk || Chunk->constant().value_or(0) != 0 || !isPureScalar(Chunk) ||
      !Lone->Asked.Vector.IsOn || Lone->Asked.Gang.Size || Code.NumGangs ||
      Kernel.IsGangRedundant || !mayRestructure(Code, Kernel))
    return;
  Lone->Asked.Gang.Chunk = nullptr;
  Report.remark(
      Lone->Where,
      "the chunks of 'static' are fitted to the block, since no other loop relies on them");
}

void spreadNests(Region &Code, PassContext &Context) {
  const std::vector<Launch *> Kernels = collect<Launch>(Code.Statements);
  if (Kernels.size() == 1)
    freeChunks(Code, *Kernels.front(), Context.Report);
  for (Launch *Kernel : Kernels)
    if (hasFreeLevels(Code, *Kernel))
      spread(Code, *Kernel, Context.Report);
}

} // namespace acc2cuda::transforms
