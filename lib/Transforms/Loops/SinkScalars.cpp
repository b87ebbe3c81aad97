// Moves scalar code from between two independent loops into the inner one, so that both can be
// spread over the whole device.
//
//   for (i...) { int row = i * n; for (j...) a[row + j] = 0; }
// becomes
//   for (i...) for (j...) { int row = i * n; a[row + j] = 0; }
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool onlySetsOwnScalars(Stmt &Node, const VariableSet &Own) {
  if (!llvm::isa<Leaf, Declare>(Node) || hasEffects(only(Node)) || exitsOf(only(Node)).any())
    return false;
  if (const auto *Simple = llvm::dyn_cast<Leaf>(&Node); Simple && Simple->IsWhole)
    return false;
  constexpr unsigned CheapEnough = 24;
  bool Fits = llvm::all_of(expressionsOf(Node),
                           [](const ExprRef *Code) { return (*Code)->Cost <= CheapEnough; });
  forEachAccess(only(Node), [&](const Access &Item) {
    if (Item.Reads || Item.Writes)
      Fits &= Item.What.isWholeVariable() && Item.What.Var->isTracked() &&
              (!Item.Writes || Own.contains(Item.What.Var));
  });
  return Fits;
}

static bool canSink(Loop &Outer, Loop &Inner, const Body &Before) {
  // Threads that the user gave to the inner loop alone are meant to share the outer iteration.
  if (Inner.MeetsAtBarrier || !Outer.isIndependent() || !Inner.isIndependent() ||
      Outer.Asked.any() != Inner.Asked.any() || (Outer.Asked.any() && !Inner.Asked.Gang.IsOn) ||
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
    for (Loop *Outer : collect<Loop>(Kernel->Inner)) {
      if (Outer->Inner.size() < 2)
        continue;
      auto *Inner = llvm::dyn_cast<Loop>(Outer->Inner.back().get());
      const Body Before(Outer->Inner.begin(), Outer->Inner.end() - 1);
      if (!Inner || !canSink(*Outer, *Inner, Before))
        continue;
      Inner->Inner.insert(Inner->Inner.begin(), Before.begin(), Before.end());
      llvm::append_range(Inner->Privates, std::exchange(Outer->Privates, {}));
      Outer->Inner = {Outer->Inner.back()};
    }
  }
}

} // namespace acc2cuda::transforms
