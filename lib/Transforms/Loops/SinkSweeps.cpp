// Moves a loop that updates the same elements again and again inside the loop over those elements,
// so that each element can stay in a register.
//
//   for (k...) { t = a[i][k]; for (j...) c[i][j] += t * b[k][j]; }
// becomes
//   for (j...) for (k...) { t = a[i][k]; c[i][j] += t * b[k][j]; }
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool updatesSameElements(Loop &Sweep, const Loop &Across, const analysis::Summary &Facts) {
  return llvm::any_of(Facts.within(Across), [&](const analysis::Reference *Item) {
    // A short loop is unrolled, which puts a private array in registers as it is.
    if (isTiny(Across) && Item->Base.Var && !Item->Base.Var->IsOuter && !Item->Base.IsTarget)
      return false;
    return Item->Reads && Item->Writes && !Item->AtomicFold &&
           !analysis::varies(*Item, Sweep, Facts) && analysis::varies(*Item, Across, Facts);
  });
}

static bool maySwap(Loop &Sweep, Loop &Across) {
  const auto IsSetting = [](const StmtRef &Node) {
    const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
    return Declaration && Declaration->Var->isTracked() && Declaration->Init &&
           !Declaration->Init->HasEffects &&
           llvm::count_if(Declaration->Init->Accesses, std::mem_fn(&Access::Writes)) == 1;
  };

  return !Sweep.isIndependent() && Across.Mode != Loop::Order::Sequential && !Sweep.Asked.any() &&
         !Across.Asked.any() && !Sweep.JoinsParent && !Across.JoinsParent &&
         Sweep.Header.DeclaresIndex && Sweep.Privates.empty() && Sweep.Reductions.empty() &&
         Across.Reductions.empty() && Sweep.Uncontested.empty() && Across.Uncontested.empty() &&
         hasDistinctNames(only(Sweep)) && isPureScalar(Sweep.Header) &&
         isPureScalar(Across.Header) && analysis::isRectangular(Sweep, Across) &&
         llvm::all_of(llvm::drop_end(Sweep.Inner), IsSetting) && !exitsOf(Across.Inner).any() &&
         llvm::none_of(writtenVariables(only(Across)), std::mem_fn(&Variable::isTracked));
}

/// Returns whether it has swapped the two loops.
static bool sink(StmtRef &Slot, const Launch &Kernel) {
  auto &Sweep = llvm::cast<Loop>(*Slot);
  auto *Across = Sweep.Inner.empty() ? nullptr : llvm::dyn_cast<Loop>(Sweep.Inner.back().get());
  if (!Across || !maySwap(Sweep, *Across) ||
      !updatesSameElements(Sweep, *Across, analysis::summarise(Kernel.Inner)))
    return false;
  const auto Inner = std::make_shared<Loop>(Sweep);
  const auto Outer = std::make_shared<Loop>(*Across);
  Inner->Inner.pop_back();
  llvm::append_range(Inner->Inner, std::exchange(Outer->Inner, {Inner}));
  std::swap(Inner->Privates, Outer->Privates);
  const StmtRef Before = std::exchange(Slot, Outer);
  const analysis::Independence Verdict =
      analysis::testIndependence(*Outer, analysis::summarise(Kernel.Inner));
  Slot = Verdict.Obstacle.empty() && Verdict.Needs.Conditions.empty() ? Slot : Before;
  return Slot != Before;
}

void sinkSweeps(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    if (Kernel.IsGangRedundant || Code.KeepsLoopOrder || collect<Loop>(Kernel.Inner).size() < 3 ||
        !hasKnownObjects(Kernel.Inner))
      return {Node};
    const Body Original = clone({Node});
    bool HasChanged = false;
    // Inner loops first, since a swap replaces the loops that it moves.
    const std::vector<Loop *> Loops = collect<Loop>(Kernel.Inner);
    for (Loop *Around : llvm::reverse(Loops)) {
      for (StmtRef &Slot : Around->Inner) {
        const Location Where = Slot->Where;
        if (!llvm::isa<Loop>(*Slot) || !sink(Slot, Kernel))
          continue;
        HasChanged = true;
        Context.Report.remark(
            Where, "loop is moved innermost, since it updates the same elements on each pass");
      }
    }
    return HasChanged ? ifUnaliased(Code, Node, Original) : Body{Node};
  });
}

} // namespace acc2cuda::transforms
