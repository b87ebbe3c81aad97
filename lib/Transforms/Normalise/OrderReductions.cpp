// The result of some reductions depends on the order of the iterations: `m = m > e ? m : e` forgets
// all that came before a NaN. In a nest that is a whole kernel, each warp then takes a run of
// neighbouring iterations, and the parts are combined in their order. Any other such loop runs in
// order.
//
//   [reduction(max:m)] for (i...) m = m > a[i] ? m : a[i];
// becomes
//   for (Walk<1> walk(n); walk.running(); walk.advance()) {
//     if (walk.isActive()) { int i = walk[0]; m = m > a[i] ? m : a[i]; m_order.note(m); }
//     m_order.gather(m);
//   }
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

static const Reduction *orderedIn(const Loop &Node) {
  const auto Found =
      llvm::find_if(Node.Reductions, [](const Reduction &Item) { return Item.Rule.needsOrder(); });
  return Found == Node.Reductions.end() ? nullptr : &*Found;
}

static bool changes(const Expr &Code, const Variable *Var) {
  return llvm::any_of(Code.Accesses,
                      [&](const Access &Item) { return Item.Writes && Item.What.Var == Var; });
}

/// Whether each update is a statement of its own, so that another can follow it.
static bool canGather(Loop &Outer, const Reduction &Item) {
  bool Fits = Item.isScalar() && Item.Rule.Kind != FoldRule::Irregular;
  walk(Outer.Inner, [&](Stmt &Node) {
    const auto *Simple = llvm::dyn_cast<Leaf>(&Node);
    for (const ExprRef *Code : expressionsOf(Node))
      Fits &=
          !Item.Rule.needsOrder() || !changes(**Code, Item.Var) ||
          (Simple && !Simple->IsWhole && llvm::none_of((*Code)->Accesses, [&](const Access &Use) {
             return Use.Writes && Use.What.Var == Item.Var && Use.IsConditional;
           }));
  });
  return Fits;
}

/// Whether the gangs of a `parallel` region would share the loop, and not each repeat it.
static bool isForGangs(const Loop &Node, bool IsOutermost) {
  return Node.Asked.Gang.IsOn || (IsOutermost && Node.HasDirective && !Node.Asked.any());
}

static bool isCountable(const Loop &Node, const Launch &Kernel) {
  return analysis::hasHostTrips(Node, Kernel) && Node.Header.Index->Ty.Kind == Type::Integer;
}

static bool suitsWalk(const Region &Code, Launch &Kernel) {
  Loop *Outer = onlyChild(Kernel);
  return Outer && Outer->isIndependent() && orderedIn(*Outer) && isCountable(*Outer, Kernel) &&
         (!Kernel.IsGangRedundant || isForGangs(*Outer, true)) && Code.Hints.empty() &&
         !Code.MoreGangs[0] && !hasBarrier(Kernel.Inner) && !Outer->TakesNoThreads &&
         llvm::all_of(Kernel.Reductions, std::mem_fn(&Reduction::isScalar)) &&
         llvm::all_of(Outer->Reductions,
                      [&](const Reduction &Item) { return canGather(*Outer, Item); }) &&
         llvm::none_of(declaredVariables(Kernel.Inner),
                       [](const Variable *Var) { return Var->Count != nullptr; });
}

Body lower(const OrderedRuns & /*Plan*/, const Chain &Loops, Launch & /*Kernel*/, Region &Code) {
  Variable *Walk = Code.addTemporary(
      "walk", Type::opaque("acc2cuda::Walk<" + std::to_string(Loops.size()) + ">"));
  Body Statements = withPrivates(*Loops.back());
  Body Gathering;
  for (const Reduction &Item : Loops.front()->Reductions) {
    if (!Item.Gatherer)
      continue;
    rewrite(Statements, [&](const StmtRef &Node) -> Body {
      if (!llvm::isa<Leaf>(*Node) || !changes(*llvm::cast<Leaf>(*Node).Code, Item.Var))
        return {Node};
      return {Node, makeLeaf(code("{}.note({})", {name(Item.Gatherer), name(Item.Var)}))};
    });
    Gathering.push_back(makeLeaf(code("{}.gather({})", {name(Item.Gatherer), name(Item.Var)})));
  }
  Body Iteration;
  std::vector<ExprRef> Trips;
  for (const auto &[Depth, Node] : llvm::enumerate(Loops)) {
    Iteration.push_back(indexAt(*Node, code("{}[" + std::to_string(Depth) + "]", {name(Walk)})));
    Trips.push_back(tripCount(Node->Header));
  }
  // Each lane must reach the gathering, also after a `continue`.
  Gathering.insert(Gathering.begin(), makeIf(code("{}.isActive()", {name(Walk)}),
                                             oneIteration(Iteration, Statements)));
  return {
      makeRepeat(code("for (" + Walk->Ty.declare(Walk->Name) + "({}); {}.running(); {}.advance())",
                      {join(", ", Trips), name(Walk), name(Walk)}),
                 {Walk}, Gathering)};
}

static void setScheme(Region &Code, Launch &Kernel) {
  for (Loop *Node : collect<Loop>(Kernel.Inner))
    Node->Asked = {};
  Chain Loops = formChain(*onlyChild(Kernel));
  Loops.erase(
      llvm::find_if_not(Loops, [&](const Loop *Node) { return isCountable(*Node, Kernel); }),
      Loops.end());
  keepInOrder(Loops.back()->Inner);
  for (Loop *Node : collect<Loop>(Loops.back()->Inner))
    Node->JoinsParent = false;
  for (Reduction &Item : Loops.front()->Reductions)
    if (Item.Rule.needsOrder())
      Item.Gatherer =
          Code.addTemporary(Item.Var->Name + "_order",
                            Type::opaque("acc2cuda::InOrder<" + Item.Rule.functor(Item.Op) + ", " +
                                         Item.Var->Ty.Name + ">"));
  Scheme &Nest = Kernel.Nest.emplace();
  Nest.Loops = Loops.size();
  Nest.Description = "a run of iterations a warp, so that '" +
                     orderedIn(*Loops.front())->Var->Name + "' gets the serial result";
  Nest.Blocks = blocksFor(tripsOf(Loops), constant(Nest.Threads));
}

static void serialise(Region &Code, const Launch &Kernel, Body &Statements, bool IsOutermost) {
  for (StmtRef &Node : Statements) {
    auto *Counted = llvm::dyn_cast<Loop>(Node.get());
    const bool IsParallel = Counted && Counted->isIndependent();
    for (Body *Inner : bodiesOf(*Node))
      serialise(Code, Kernel, *Inner, IsOutermost && !IsParallel);
    const Reduction *Item = IsParallel && !Counted->MeetsAtBarrier ? orderedIn(*Counted) : nullptr;
    if (!Item)
      continue;
    const bool NeedsOneGang =
        Kernel.IsGangRedundant && IsOutermost && isForGangs(*Counted, IsOutermost);
    Counted->Mode = Loop::Order::Sequential;
    Counted->Asked = {};
    Counted->JoinsParent = false;
    Counted->SerialReason = "'" + Item->Var->Name +
                            "' depends on the order of the iterations; a 'reduction' clause would "
                            "lift that";
    if (Loop *Child = onlyChild(*Counted))
      Child->JoinsParent = false;
    if (!NeedsOneGang)
      continue;
    const std::shared_ptr<Loop> Once =
        makeLoop(Code.addTemporary("once", Type::signedInt()), constant(0), constant(1));
    Once->Where = Counted->Where;
    Once->HasDirective = Once->Asked.Gang.IsOn = Once->TakesNoThreads = true;
    Once->Uncontested = Counted->Uncontested;
    for (const Reduction &Other : Counted->Reductions) {
      if (Other.Rule.needsOrder())
        Once->Uncontested.push_back(Other.Var);
      else
        Once->Reductions.push_back(Other);
    }
    Once->Inner = {Node};
    Node = Once;
  }
}

void orderReductions(Region &Code, PassContext & /*Context*/) {
  rewrite(Code.Statements, [&](const StmtRef &Node) -> Body {
    auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    if (!Kernel)
      return {Node};
    if (!suitsWalk(Code, *Kernel)) {
      serialise(Code, *Kernel, Kernel->Inner, true);
      return {Node};
    }
    const StmtRef Original = clone({Node}).front();
    setScheme(Code, *Kernel);
    const std::vector<ExprRef> Tests = testsFor(chainOf(*onlyChild(*Kernel)), Code, *Kernel);
    if (Tests.empty())
      return {Node};
    const StmtRef Fallback =
        Code.addFallback(Original, "_ordered", "the iterations may depend on each other");
    serialise(Code, llvm::cast<Launch>(*Fallback), Fallback->Inner, true);
    const StmtRef Note = makeLeaf(
        call(Code.Handle + ".noteSerialVersion", {constant(onlyChild(*Kernel)->Where.Line)}));
    return {makeVersions(Tests, Node, {Note, Fallback})};
  });
}

} // namespace acc2cuda::transforms
