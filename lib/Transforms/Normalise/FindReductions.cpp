// A scalar that a loop only folds values into, always with one operator, is a reduction of that
// loop whether or not a clause says so. A clause also covers the independent loops inside.
//
//   for (i...) error = fmax(error, d[i]);    becomes    [reduction(max:error)] for (i...) ...
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

/// How some statements use a variable.
struct Updates {
  /// Holds nullopt for a use that is no update.
  std::set<std::optional<ReductionOp>> Operators;
  FoldRule Rule;
  /// An inner loop has one for it.
  bool HasClause = false;

  void add(std::optional<ReductionOp> Op, const FoldRule &Own) {
    Rule = Operators.empty() ? Own : Rule.with(Own);
    Operators.insert(Op);
  }
};

} // namespace

static void collectUpdates(const Body &Statements, const Variable *Var, Updates &Found) {
  for (const StmtRef &Node : Statements) {
    for (const ExprRef *Code : expressionsOf(*Node))
      for (const Access &Item : (*Code)->Accesses)
        if (Item.What.Var == Var)
          Found.add(Item.Update, Item.Rule);
    const auto *Counted = llvm::dyn_cast<Loop>(Node.get());
    if (Counted && Counted->Header.Index == Var)
      Found.add(std::nullopt, {});
    if (const Reduction *Stated = Counted ? findReduction(Counted->Reductions, Var) : nullptr) {
      Found.add(Stated->Op, {});
      Found.HasClause = true;
      continue;
    }
    for (const Body *Inner : bodiesOf(*Node))
      collectUpdates(*Inner, Var, Found);
  }
}

static std::vector<Loop *> childLoops(const Body &Statements) {
  return outermostLoops(Statements, [](const Loop &) { return true; });
}

static void addReductions(Loop &Node, std::vector<Reduction> Enclosing) {
  const VariableSet Used = freeVariables(Node.Inner);
  llvm::erase_if(Node.Reductions, [&](const Reduction &Item) {
    return !Item.isScalar() && !Used.contains(Item.Var);
  });
  for (Variable *Var : writtenVariables(only(Node))) {
    if (!Var->isTracked() || findReduction(Node.Reductions, Var))
      continue;
    Updates Found;
    collectUpdates(only(Node), Var, Found);
    const Reduction *Stated = findReduction(Enclosing, Var);
    const std::optional<ReductionOp> Op = *Found.Operators.begin();
    const bool IsImplicit = !Stated || Stated->IsImplicit;
    const FoldRule Rule = IsImplicit && !Found.HasClause ? Found.Rule : FoldRule();
    // An irregular one only tells order-reductions to take back the independence.
    if (Op && Found.Operators.size() == 1 &&
        (Rule.Kind != FoldRule::Irregular || Node.isIndependent())) {
      Node.Reductions.emplace_back(Reduction{Var, *Op, IsImplicit}).Rule = Rule;
    } else if (Stated && Node.isIndependent()) {
      Node.Reductions.push_back(*Stated);
    }
  }
  for (const Reduction &Stated : Enclosing)
    if (!Stated.isScalar() && Node.isIndependent() && !findReduction(Node.Reductions, Stated.Var) &&
        changesData(Node.Inner, Stated.Var))
      Node.Reductions.push_back(Stated);
  Enclosing.insert(Enclosing.begin(), Node.Reductions.begin(), Node.Reductions.end());
  for (Loop *Child : childLoops(Node.Inner))
    addReductions(*Child, Enclosing);
}

/// The result of a parallel reduction reaches the host, unless an iteration round it uses it up.
static bool reachesHost(const Body &Statements, const Variable *Var) {
  return llvm::any_of(childLoops(Statements), [&](const Loop *Node) {
    const Reduction *Item = findReduction(Node->Reductions, Var);
    const bool IsIndependent = Node->isIndependent();
    if (Item && (IsIndependent || !Item->IsImplicit))
      return true;
    return !IsIndependent && reachesHost(Node->Inner, Var);
  });
}

void findReductions(Region &Code, PassContext & /*Context*/) {
  for (Loop *Node : childLoops(Code.Statements))
    addReductions(*Node, Code.Reductions);
  for (Variable *Var : writtenVariables(Code.Statements))
    if (!llvm::is_contained(Code.FirstPrivates, Var) && reachesHost(Code.Statements, Var))
      Var->IsCopiedBack = true;
}

} // namespace acc2cuda::transforms
