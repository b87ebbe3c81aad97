// A scalar that each iteration sets before it reads becomes the iteration's own. If its value is
// used after the loop, the last iteration stores it, so the serial answer stays.
//
//   for (i = 0; i < n; i++) { t = a[i]; b[i] = t * t; }
// becomes
//   for (int i = 0; i < n; i++) { double t; t = a[i]; b[i] = t * t; }
#include "Analysis/Dependence.h"
#include "Analysis/Liveness.h"
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// \p Outer and the loops tightly inside it, as far as their iterations are known beforehand.
static std::vector<Loop *> rectangularNest(Loop &Outer) {
  std::vector<Loop *> Nest;
  for (Loop *Next = &Outer; Next; Next = onlyChild(*Next)) {
    if (!isPureScalar(Next->Header) || !isRectangular(Outer, *Next) || exitsOf(Next->Inner).Breaks)
      break;
    Nest.push_back(Next);
  }
  return Nest;
}

static void settle(Loop &Outer, Variable *Var) {
  for (Loop *Node : collect<Loop>(only(Outer)))
    Node->Uncontested.push_back(Var);
}

/// As in `if (a[i] < 0) found = 1`.
static bool isFlag(Loop &Node, const Variable *Var) {
  std::set<std::optional<std::int64_t>> Stored;
  forEachAccess(only(Node), [&](const Access &Item) {
    if (Item.What.Var == Var)
      Stored.insert(Item.Reads || !Item.Value ? std::nullopt : Item.Value->constant());
  });
  return Stored.size() == 1 && *Stored.begin() &&
         llvm::none_of(collect<Loop>(only(Node)),
                       [&](const Loop *Inner) { return Inner->Header.Index == Var; });
}

namespace {

class Privatiser {
public:
  Privatiser(Region &Code, Diagnostics &Report) : Code(Code), Report(Report) {}

  void run(Body &Statements, bool IsInParallelLoop) {
    for (std::size_t Position = 0; Position < Statements.size(); ++Position) {
      const StmtRef Node = Statements[Position];
      auto *Counted = llvm::dyn_cast<Loop>(Node.get());
      if (!Counted) {
        for (Body *Inner : bodiesOf(*Node))
          run(*Inner, IsInParallelLoop);
        continue;
      }
      const bool MayBeParallel =
          Counted->Mode != Loop::Order::Sequential && (Counted->HasDirective || !IsInParallelLoop);
      const Body After = privatise(*Counted, MayBeParallel);
      Statements.insert(Statements.begin() + static_cast<std::ptrdiff_t>(Position) + 1,
                        After.begin(), After.end());
      run(Counted->Inner, IsInParallelLoop || Counted->isIndependent());
      const VariableSet Used = freeVariables(Counted->Inner);
      llvm::erase_if(Counted->Privates, [&](Variable *Var) { return !Used.contains(Var); });
    }
  }

private:
  /// Returns the statements that must follow the loop.
  Body privatise(Loop &Node, bool MayBeParallel) {
    Body After;
    for (Variable *Var : sharedScalars(Node)) {
      const bool IsIndex = Var == Node.Header.Index;
      const bool IsRead = IsIndex
                              ? uses(Node.Header.First, Var)
                              : readsOldValue(Node.Inner, Var) || !isInvariant(Node.Header, Var);
      if (!IsIndex && carriesOverBarrier(Node, Var))
        continue;
      if (!IsRead && !isLiveAfter(Code, Node, Var))
        hide(Node, Var);
      else if (!IsRead && MayBeParallel)
        keepLastValue(Node, Var, After);
    }
    if (Node.isIndependent() && !Node.Header.DeclaresIndex) {
      if (uses(Node.Header.First, Node.Header.Index))
        Report.error(Node.Header.Where, "the index of a parallel loop cannot start from itself");
      hide(Node, Node.Header.Index);
    }
    return After;
  }

  static bool isInvariant(const LoopHeader &Header, Variable *Var) {
    VariableSet Changed;
    Changed.insert(Var);
    return ir::isInvariant(Header, Changed);
  }

  /// Threads talk through a variable of their gang, if its value outlasts a barrier.
  bool carriesOverBarrier(Loop &Node, const Variable *Var) const {
    return Node.MeetsAtBarrier && !Var->IsOuter && !Var->IsImplicitCopy &&
           llvm::none_of(collect<Loop>(Node.Inner),
                         [&](const Loop *Inner) { return Inner->Header.Index == Var; }) &&
           llvm::any_of(collect<Barrier>(Node.Inner),
                        [&](const Barrier *Meeting) { return isLiveAfter(Code, *Meeting, Var); });
  }

  void hide(Loop &Node, Variable *Var) {
    Variable *Copy = Code.addPrivateCopy(*Var);
    Copy->IsImplicitCopy = Var->IsOuter || Var->IsImplicitCopy;
    if (Var == Node.Header.Index)
      Node.Header.DeclaresIndex = true;
    else
      Node.Privates.push_back(Copy);
    rebind(only(Node), Var, Copy);
  }

  void keepLastValue(Loop &Node, Variable *Var, Body &After) {
    const std::vector<Loop *> Nest = rectangularNest(Node);
    std::vector<ExprRef> OuterLoopsRun;
    for (Loop *Member : Nest) {
      const LoopHeader &Header = Member->Header;
      if (Header.Index != Var) {
        OuterLoopsRun.push_back(code("{} > 0", {tripCount(Header)}));
        continue;
      }
      const StmtRef Store = makeLeaf(assign(Var, indexAfter(Header, tripCount(Header))));
      After.push_back(OuterLoopsRun.empty() ? Store : makeIf(join(" && ", OuterLoopsRun), {Store}));
      hide(*Member, Var);
      for (Loop *Around :
           llvm::ArrayRef(Nest).take_until([&](const Loop *Other) { return Other == Member; }))
        Around->LastValues.push_back(Var->Name);
      Member->LastValues.push_back(Var->Name);
      return;
    }
    if (isFlag(Node, Var))
      settle(Node, Var);
    else if (!Nest.empty() && alwaysAssigns(Nest.back()->Inner, Var) &&
             !exitsOf(Nest.back()->Inner).any())
      storeInLastIteration(Nest, Var);
  }

  void storeInLastIteration(const std::vector<Loop *> &Nest, Variable *Var) {
    std::vector<ExprRef> IsLast;
    for (const Loop *Member : Nest) {
      const ExprRef Last =
          indexAfter(Member->Header, subtract(tripCount(Member->Header), constant(1)));
      IsLast.push_back(code("{} == ({})({})", {name(Member->Header.Index),
                                               code(Member->Header.Index->Ty.declare("")), Last}));
    }
    Variable *Copy = Code.addPrivateCopy(*Var);
    Variable *Result = Code.addTemporary(Var->Name + "_last", Copy->Ty);
    Body Statements = std::move(Nest.back()->Inner);
    rebind(Statements, Var, Copy);
    Statements.insert(Statements.begin(), makeDeclare(Copy, nullptr));
    Statements.push_back(makeLeaf(assign(Result, name(Copy))));
    Nest.back()->Inner = {makeDeclare(Result, nullptr), makeScope(std::move(Statements)),
                          makeIf(join(" && ", IsLast), {makeLeaf(assign(Var, name(Result)))})};
    for (Loop *Member : Nest) {
      Member->Uncontested.push_back(Var);
      Member->LastValues.push_back(Var->Name);
    }
  }

  Region &Code;
  Diagnostics &Report;
};

} // namespace

void privatise(Region &Code, PassContext &Context) {
  for (Variable *Var : writtenVariables(Code.Statements))
    if (!Var->IsCopiedBack && Var->IsLiveAfter)
      Code.HostPrivates.push_back(Var);
  Privatiser(Code, Context.Report).run(Code.Statements, false);
}

} // namespace acc2cuda::transforms
