// The host cannot run a loop with barriers as written. It gets a copy of the region in which each
// phase is a loop of its own, and a variable that outlives its phase has a slot for each iteration.
// This is also where a barrier that some threads could miss is refused.
//
//   for (t...) { x = a[t]; barrier; a[n - t] = x; }
// becomes
//   for (t...) x_all[t] = a[t];  for (t...) a[n - t] = x_all[t];
#include "Transforms/Lowering/Phases.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

static bool allReachBarriers(const BarrierNest &Nest, Diagnostics &Report) {
  for (Barrier *Meeting : ownBarriers(Nest)) {
    if (const std::string Reason = uniformityFor(Nest, {Meeting}).Divergence; !Reason.empty()) {
      Report.error(Meeting->Where, "some threads may not reach this barrier: " + Reason);
      return false;
    }
  }
  return true;
}

/// The statements that replace \p Nest.
static Body fission(Region &Code, const BarrierNest &Nest, Diagnostics &Report) {
  const ExprRef Count = tripsOf(Nest);
  const std::string Slot = Code.freshName("slot");
  std::vector<std::pair<Variable *, std::string>> Kept;

  PhaseRules Rules;
  Rules.Keep = [&](const StmtRef &Node) {
    Variable *Var = llvm::cast<Declare>(*Node).Var;
    if (Var->Ty.Kind == Type::Reference || !Var->Ty.IsTrivial)
      Report.error(Var->Where, "a reference or an object with a constructor that lives across a "
                               "barrier is not supported yet");
    const std::string &All = Kept.emplace_back(Var, Code.freshName(Var->Name + "_all")).second;
    return makeLeaf(
        code("acc2cuda::PerIteration<" + Var->Ty.declare("") + "> " + All + "({})", {Count}));
  };
  Rules.Run = [&](Body Phase) -> Body {
    const VariableSet Used = freeVariables(Phase);
    Body Statements;
    for (const auto &[Var, All] : Kept)
      if (Used.contains(Var))
        Statements.push_back(makeLeaf(code("auto &" + Var->Name + " = " + All + "[" + Slot + "]")));
    const bool HasSlots = !Statements.empty();
    if (HasSlots)
      Statements.push_back(makeLeaf(code("++" + Slot)));
    llvm::append_range(Statements, Phase);
    for (const Loop *Node : llvm::reverse(Nest)) {
      auto Copy = std::make_shared<Loop>();
      Copy->Header = Node->Header;
      Copy->Inner = std::exchange(Statements, {Copy});
    }
    if (HasSlots)
      Statements.insert(Statements.begin(), makeLeaf(code(Slot + " = 0")));
    return Statements;
  };

  Loop &Innermost = *Nest.back();
  const std::vector<Barrier *> Barriers = ownBarriers(Nest);
  rewritePhases(Code, Innermost, uniformityFor(Nest, Barriers), Rules);
  rewrite(Innermost.Inner,
          [](const StmtRef &Node) { return llvm::isa<Barrier>(*Node) ? Body() : Body{Node}; });
  if (!Kept.empty())
    Innermost.Inner.insert(Innermost.Inner.begin(),
                           makeLeaf(code("[[maybe_unused]] long long " + Slot + " = 0")));
  return {Count->constant() > 0 ? makeScope(Innermost.Inner)
                                : makeIf(code("{} > 0", {Count}), Innermost.Inner)};
}

void writeHostVersion(Region &Code, PassContext &Context) {
  const std::vector<BarrierNest> Nests = barrierNests(Code.Statements);
  for (const BarrierNest &Nest : Nests)
    for (Loop *Node : collect<Loop>(only(*Nest.back())))
      if (hasBarrier(Node->Inner) || Node->Mode == Loop::Order::Sequential)
        declarePrivates(*Node);
  if (Nests.empty() || !llvm::all_of(Nests, [&](const BarrierNest &Nest) {
        return allReachBarriers(Nest, Context.Report);
      }))
    return;

  Code.HostVersion = clone(Code.Statements);
  for (const Variable *Var : declaredVariables(Code.HostVersion))
    rebind(Code.HostVersion, Var, Code.addVariable(*Var));
  for (const BarrierNest &Nest : barrierNests(Code.HostVersion))
    rewrite(Code.HostVersion, [&](const StmtRef &Node) {
      return Node.get() == Nest.front() ? fission(Code, Nest, Context.Report) : Body{Node};
    });
  for (Loop *Node : collect<Loop>(Code.HostVersion))
    Node->UnrollHint.clear();
}

} // namespace acc2cuda::transforms
