// When one compute region directly follows another, the host does nothing in between that could
// tell whether the first has finished. So the second starts its kernels at once, and waits for
// both. The result of a reduction can wait too, if the second region does not use it. Likewise,
// a host loop or a run of calls that only starts regions waits once, at its end. A function may
// have other callers too, so its regions ask the runtime whether they are in such code. A loop that
// calls functions of other files asks at run time whether those files have offered them as such.
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool resultsCanWait(const HostStmt *Next, const Launch &Kernel) {
  return Kernel.ScalarsInMemory.empty() && !hasEffects(Kernel.Inner) &&
         llvm::all_of(analysis::gridReductions(Kernel), [&](const Reduction &Item) {
           return Next && Item.isScalar() && Item.Var->Ty.Size <= 8 && Item.Var->IsOuter &&
                  !llvm::is_contained(Next->Names, Item.Var->Name) && !Item.Var->MayBePresent;
         });
}

static StmtRef leaveWait(const Region &Code, const HostStmt *Next) {
  return makeLeaf(
      call(Code.Handle + (Next ? ".leaveWaitToNextRegion" : ".leaveWaitIfDeferred"), {}));
}

/// Returns whether some launch at the end of \p Statements needs no wait.
static bool handOver(const Region &Code, const HostStmt *Next, Body &Statements) {
  if (Statements.empty())
    return false;
  if (auto *Branch = llvm::dyn_cast<If>(Statements.back().get())) {
    const bool Skips = handOver(Code, Next, Branch->Inner);
    // The region before may still be running.
    if (Skips && Branch->Else.empty())
      Branch->Else.push_back(leaveWait(Code, Next));
    return handOver(Code, Next, Branch->Else) || Skips;
  }
  auto *Kernel = llvm::dyn_cast<Launch>(Statements.back().get());
  if (!Kernel || !resultsCanWait(Next, *Kernel))
    return false;
  Kernel->Prelude.push_back(leaveWait(Code, Next));
  return true;
}

void skipWaits(Region &Code, PassContext &Context) {
  const analysis::Surroundings &Around = Context.Host.of(Code);
  const bool HasSuccessor = Around.Next || !Around.QuietCode.empty();
  if ((!HasSuccessor && Around.QuietFunctions.empty()) ||
      !handOver(Code, Around.Next, Code.Statements))
    return;
  if (!Around.Next) {
    for (HostStmt *Quiet : Around.QuietCode)
      Quiet->Waits = true;
    for (Function *Quiet : Around.QuietFunctions)
      Quiet->IsOffered = true;
  }
  if (HasSuccessor)
    Context.Report.remark(Code.Where, "the next region starts without waiting for this one");
}

void skipWaitsAcrossFiles(PassContext &Context) {
  for (HostStmt *Quiet : Context.Host.loopsAcrossFiles()) {
    Quiet->Waits = true;
    Quiet->NeedsOffers.clear();
    for (const Function *Callee : Context.Host.summaryOf(*Quiet).Elsewhere)
      Quiet->NeedsOffers.push_back(Callee->Name);
  }
}

} // namespace acc2cuda::transforms
