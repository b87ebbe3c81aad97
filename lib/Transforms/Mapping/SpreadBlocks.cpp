// A block runs on one multiprocessor, so a few thousand threads in blocks of 256 leave most of a
// GPU idle. Where no thread depends on another, a small launch gets smaller blocks and more of
// them.
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"
#include "acc2cuda/Launch.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Whether neither a clause, nor tuning, nor an earlier pass has given the block its size.
static bool hasDefaultBlock(const Region &Code, const Launch &Kernel) {
  return Code.Hints.empty() && !Code.NumWorkers && !Code.VectorLength && !Kernel.Nest &&
         !Kernel.Fitted.Shape && Kernel.MostThreads == DefaultThreads && !Kernel.BlockSizes[1] &&
         Kernel.GridSizes == std::array<ExprRef, 3>();
}

static bool isFlatNest(const Launch &Kernel, const std::vector<Loop *> &Loops) {
  return !hasPartitionedLoop(Loops.back()->Inner) && !hasBarrier(Kernel.Inner) &&
         llvm::all_of(Loops, [&](const Loop *Node) {
           return Node->Given.Gang.IsOn && Node->Given.hasThreads() && !Node->Given.Worker.Size &&
                  !Node->Given.Vector.Size && analysis::hasHostTrips(*Node, Kernel);
         });
}

void spreadBlocks(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    Loop *Outer = onlyChild(*Kernel);
    // Each block pays for one step of a final sum.
    if (!Outer || !hasDefaultBlock(Code, *Kernel) || !isFlatNest(*Kernel, chainOf(*Outer)) ||
        !analysis::gridReductions(*Kernel).empty() || !Kernel->BlockSums.empty())
      continue;
    Kernel->BlockSizes = {};
    Kernel->ThreadsToFit = DefaultThreads;
    Kernel->MayHaveFewerThreads = true;
  }
}

} // namespace acc2cuda::transforms
