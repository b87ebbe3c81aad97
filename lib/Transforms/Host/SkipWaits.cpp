// When one compute region directly follows another, the host does nothing in between that could
// tell whether the first has finished. So the second starts its kernels at once, and waits for
// both. The result of a reduction can wait too, if the second region does not use it. Likewise,
// a host loop that only starts regions waits once, at its end.
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool resultsCanWait(const Region &Code, const Launch &Kernel) {
  return Kernel.Cells.empty() && !hasEffects(Kernel.Inner) &&
         llvm::all_of(analysis::gridReductions(Kernel), [&](const Reduction &Item) {
           return Code.IsFollowedByRegion && Item.isScalar() && Item.Var->Ty.Size <= 8 &&
                  Item.Var->IsOuter && !Item.Var->IsUsedNext && !Item.Var->MayBePresent;
         });
}

/// Returns whether some launch at the end of \p Statements needs no wait.
static bool handOver(const Region &Code, Body &Statements) {
  if (Statements.empty())
    return false;
  if (auto *Branch = llvm::dyn_cast<If>(Statements.back().get())) {
    const bool Skips = handOver(Code, Branch->Inner);
    return handOver(Code, Branch->Else) || Skips;
  }
  auto *Kernel = llvm::dyn_cast<Launch>(Statements.back().get());
  if (!Kernel || !resultsCanWait(Code, *Kernel))
    return false;
  Kernel->Prelude.push_back(makeLeaf(call(Code.Handle + ".leaveWaitToNextRegion", {})));
  return true;
}

void skipWaits(Region &Code, Diagnostics &Report) {
  if ((!Code.IsFollowedByRegion && !Code.IsInQuietLoop) || !handOver(Code, Code.Statements))
    return;
  Code.WaitsAfterLoop = !Code.IsFollowedByRegion;
  Report.remark(Code.Where, "the next region starts without waiting for this one");
}

} // namespace acc2cuda::transforms
