#include "Analysis/Uniformity.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::analysis {

using namespace ir;

std::vector<BarrierNest> barrierNests(const Body &Statements) {
  std::vector<BarrierNest> Found;
  for (Loop *Outer : outermostLoops(Statements, std::mem_fn(&Loop::MeetsAtBarrier))) {
    const BarrierNest Nest = chainOf(*Outer);
    llvm::append_range(Found, barrierNests(Nest.back()->Inner));
    Found.push_back(Nest);
  }
  return Found;
}

std::vector<Barrier *> ownBarriers(const BarrierNest &Nest) {
  std::vector<Barrier *> Found = collect<Barrier>(Nest.back()->Inner);
  for (const Loop *Inner : outermostLoops(Nest.back()->Inner, std::mem_fn(&Loop::MeetsAtBarrier)))
    for (Barrier *Other : collect<Barrier>(Inner->Inner))
      llvm::erase(Found, Other);
  return Found;
}

namespace {

class Slicer {
public:
  Slicer(const BarrierNest &Nest, const std::vector<Barrier *> &Barriers)
      : Nest(Nest), OfThread(declaredVariables(only(*Nest.front()))) {
    Result.Collective.insert(Barriers.begin(), Barriers.end());
    for (std::size_t Known = 0; std::exchange(Known, size()) != size();) {
      bool MoreFollows = false;
      for (const StmtRef &Node : llvm::reverse(Nest.back()->Inner))
        MoreFollows |= mark(*Node, MoreFollows || Result.Collective.count(Node.get()) != 0);
    }
  }

  Uniformity Result;

private:
  std::size_t size() const { return Result.Collective.size() + Needed.size(); }

  bool setsNeeded(Stmt &Node) const {
    if (const auto *Declaration = llvm::dyn_cast<Declare>(&Node)) {
      // A constant may be the length of an array.
      const ExprRef Value = Declaration->value();
      if (Needed.contains(Declaration->Var) ||
          (Declaration->Var->Ty.IsConst && Value && Value->constant()))
        return true;
    }
    if (const auto *Counted = llvm::dyn_cast<Loop>(&Node);
        Counted && Needed.contains(Counted->Header.Index))
      return true;
    return llvm::any_of(expressionsOf(Node), [&](const ExprRef *Code) {
      return llvm::any_of((*Code)->Accesses, [&](const Access &Item) {
        return Item.Writes && !Item.What.IsTarget && Needed.contains(Item.What.Var);
      });
    });
  }

  /// \p JumpsMatter says that a `break` or a `continue` here could skip a collective statement.
  bool mark(Stmt &Node, bool JumpsMatter) {
    bool IsCollective = Result.Collective.count(&Node) != 0;
    const bool InnerJumpsMatter = llvm::isa<Loop, Repeat>(Node) ? IsCollective : JumpsMatter;
    for (const Body *Inner : bodiesOf(Node))
      for (const StmtRef &Child : *Inner)
        IsCollective |= mark(*Child, InnerJumpsMatter);
    const auto *Simple = llvm::dyn_cast<Leaf>(&Node);
    IsCollective |= setsNeeded(Node) || (Simple && Simple->OpensScope) ||
                    (JumpsMatter && llvm::isa<Jump, Leaf>(Node) && exitsOf(only(Node)).any());
    if (!IsCollective)
      return false;
    Result.Collective.insert(&Node);
    if (const auto *Counted = llvm::dyn_cast<Loop>(&Node)) {
      Needed.insert(Counted->Header.Index);
      if (Counted->Asked.hasThreads())
        diverge(Node, "is a loop that threads share");
    }
    for (const ExprRef *Code : expressionsOf(Node))
      require(Node, **Code);
    return true;
  }

  void require(const Stmt &Node, const Expr &Code) {
    if (Code.HasEffects)
      diverge(Node, "has effects");
    for (const Access &Item : Code.Accesses) {
      Variable *Var = Item.What.Var;
      const bool IsOwn = Var && !Item.What.IsTarget && OfThread.contains(Var);
      const auto Varies = [&](const Loop *Member) {
        return Member->Header.Index == Var || findReduction(Member->Reductions, Var);
      };
      if (llvm::any_of(Nest, Varies) || (IsOwn && Var->Escapes))
        diverge(Node, "depends on '" + Var->Name + "', which may differ between them");
      else if (IsOwn)
        Needed.insert(Var);
      else if (Item.Writes)
        diverge(Node, "both steers them and stores to memory");
    }
  }

  void diverge(const Stmt &Node, const std::string &Reason) {
    if (Result.Divergence.empty())
      Result.Divergence = "line " + std::to_string(Node.Where.Line) + " " + Reason;
  }

  const BarrierNest &Nest;
  VariableSet OfThread;
  /// Those of them that have the same value in all threads.
  VariableSet Needed;
};

} // namespace

Uniformity uniformityFor(const BarrierNest &Nest, const std::vector<Barrier *> &Barriers) {
  return Slicer(Nest, Barriers).Result;
}

} // namespace acc2cuda::analysis
