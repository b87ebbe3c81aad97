// Moves scalar code from between two independent loops into the inner one, so that both can be
// spread over the whole device.
//
//   for (i...) { int row = i * n; for (j...) a[row + j] = 0; }
// becomes
//   for (i...) for (j...) { int row = i * n; a[row + j] = 0; }
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool canSink(Loop &Outer, Loop &Inner, const Body &Before, bool AreLevelsFree) {
  // Threads that the user gave to the inner loop alone are meant to share the outer iteration.
  const bool HasSameLevels =
      Outer.Asked.any() == Inner.Asked.any() && (!Outer.Asked.any() || Inner.Asked.Gang.IsOn);
  if (Inner.MeetsAtBarrier || !Outer.isIndependent() || !Inner.isIndependent() ||
      (!HasSameLevels && (!AreLevelsFree || (!Inner.HasDirective && isTiny(Inner)))) ||
      Outer.Reductions.size() != Inner.Reductions.size() || !analysis::isRectangular(Outer, Inner))
    return false;
  VariableSet Own = declaredVariables(Before);
  Own.insert_range(Outer.Privates);
  VariableSet Mentioned = freeVariables(Before);
  Mentioned.insert_range(Own);
  const VariableSet Written = writtenVariables(only(Inner));
  const VariableSet Hiding = declaredVariables(only(Inner));
  return llvm::all_of(Before,
                      [&](const StmtRef &Node) { return onlySetsOwnScalars(*Node, Own); }) &&
         llvm::all_of(Own, std::mem_fn(&Variable::isTracked)) &&
         llvm::none_of(Mentioned, [&](Variable *Var) {
           return Written.contains(Var) || llvm::any_of(Hiding, [&](const Variable *Other) {
                    return Other->Name == Var->Name;
                  });
         });
}

void sinkScalars(Region &Code, PassContext & /*Context*/) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    const bool AreLevelsFree = hasFreeLevels(Code, *Kernel);
    for (Loop *Outer : collect<Loop>(Kernel->Inner)) {
      if (Outer->Inner.size() < 2)
        continue;
      auto *Inner = llvm::dyn_cast<Loop>(Outer->Inner.back().get());
      const Body Before(Outer->Inner.begin(), Outer->Inner.end() - 1);
      if (!Inner || !canSink(*Outer, *Inner, Before, AreLevelsFree))
        continue;
      Inner->Inner.insert(Inner->Inner.begin(), Before.begin(), Before.end());
      llvm::append_range(Inner->Privates, std::exchange(Outer->Privates, {}));
      Outer->Inner = {Outer->Inner.back()};
    }
  }
}

} // namespace acc2cuda::transforms
