// Joins adjacent parallel nests with the same bounds that share an array, if each iteration of the
// second needs only the same iteration of the first. The array is then read from a register.
//
//   for (i...) b[i] = 2 * a[i];  for (i...) c[i] = b[i] + 1;
// becomes
//   for (i...) { b[i] = 2 * a[i]; c[i] = b[i] + 1; }
#include "Transforms/Loops/Fuse.h"
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using llvm::cast;

static bool haveSameIterations(const Loop &First, const Loop &Second) {
  const auto IsPlain = [](const Loop &Node) {
    const Levels &Asked = Node.Asked;
    return Node.Mode != Loop::Order::Sequential && !Asked.Gang.Size && !Asked.Gang.Chunk &&
           !Asked.Worker.Size && !Asked.Vector.Size && Node.Header.DeclaresIndex &&
           isPureScalar(Node.Header) && Node.Uncontested.empty() &&
           llvm::all_of(Node.Reductions, std::mem_fn(&ir::Reduction::isScalar)) &&
           !exitsOf(Node.Inner).any();
  };
  const LoopHeader &A = First.Header;
  const LoopHeader &B = Second.Header;
  return IsPlain(First) && IsPlain(Second) && First.Asked.areSameAs(Second.Asked) &&
         areSame(A.First, B.First) && areSame(A.Limit, B.Limit) && areSame(A.Step, B.Step) &&
         A.CountsDown == B.CountsDown && A.IncludesLimit == B.IncludesLimit &&
         A.MustMeetLimit == B.MustMeetLimit && A.UnsignedBits == B.UnsignedBits &&
         A.Index->Ty.declare("") == B.Index->Ty.declare("");
}

/// Whether they use some array in common, and no scalar that either changes.
static bool shareOnlyData(Loop &First, Loop &Second) {
  const VariableSet Used = freeVariables(only(First));
  VariableSet Changed = writtenVariables(only(First));
  Changed.insert_range(writtenVariables(only(Second)));
  bool Shares = false;
  for (Variable *Var : freeVariables(only(Second))) {
    if (Used.contains(Var) && Var->Ty.isScalar() && Changed.contains(Var))
      return false;
    Shares |= Used.contains(Var) && Var->Ty.Element;
  }
  return Shares;
}

/// Braces keep the variables of one body from hiding those of the other.
static Body ownBody(Loop &Node) {
  declarePrivates(Node);
  const bool Declares = llvm::any_of(Node.Inner, [&](const StmtRef &Item) {
    return llvm::isa<Declare>(*Item) || (llvm::isa<Leaf>(*Item) && cast<Leaf>(*Item).OpensScope);
  });
  return Declares ? Body{makeScope(Node.Inner)} : Node.Inner;
}

/// Gives both loops one index. If theirs have different names, either could hide something that the
/// other loop names, so it gets a new one.
static bool shareIndex(Region &Code, Loop &First, Loop &Second) {
  Variable *Own = First.Header.Index;
  const Variable *Other = Second.Header.Index;
  Variable *Joint =
      Own->Name == Other->Name ? Own : Code.addTemporary(Own->Name + "_" + Other->Name, Own->Ty);
  if (!canRebind(only(First), Own, Joint) || !canRebind(Second.Inner, Other, Joint))
    return false;
  rebind(only(First), Own, Joint);
  rebind(Second.Inner, Other, Joint);
  return true;
}

/// Moves \p Second into \p First, and adds the loops that must be independent to \p Joined.
static bool join(Region &Code, Loop &First, Loop &Second, std::vector<Loop *> &Joined) {
  if (!haveSameIterations(First, Second) || !shareIndex(Code, First, Second))
    return false;
  Joined.push_back(&First);
  First.Mode = First.Mode == Second.Mode ? First.Mode : Loop::Order::Unknown;
  llvm::append_range(First.Reductions, Second.Reductions);
  Loop *Inner = First.Privates.empty() ? onlyChild(First) : nullptr;
  Loop *OtherInner = Second.Privates.empty() ? onlyChild(Second) : nullptr;
  if (Inner && OtherInner)
    return join(Code, *Inner, *OtherInner, Joined);
  // A tight nest would lose its inner loop's threads, unless that is a sweep.
  for (Loop *Child : {Inner, OtherInner})
    if (Child &&
        analysis::testIndependence(*Child, analysis::summarise(only(*Child))).Obstacle.empty())
      return false;
  Body Statements = ownBody(First);
  llvm::append_range(Statements, ownBody(Second));
  First.Inner = std::move(Statements);
  return true;
}

/// Puts the joined nest in place of the first in \p Statements, a part of \p Whole, if that is
/// right.
static bool fuseAt(Region &Code, Body &Statements, std::size_t Position, const Body &Whole,
                   std::vector<ExprRef> &Tests) {
  if (!llvm::isa<Loop>(*Statements[Position]) || !llvm::isa<Loop>(*Statements[Position + 1]))
    return false;
  const Body Pair = clone({Statements[Position], Statements[Position + 1]});
  std::vector<Loop *> Joined;
  if (!shareOnlyData(cast<Loop>(*Pair[0]), cast<Loop>(*Pair[1])) ||
      !join(Code, cast<Loop>(*Pair[0]), cast<Loop>(*Pair[1]), Joined))
    return false;
  const Body Before = Statements;
  Statements[Position] = Pair[0];
  Statements.erase(Statements.begin() + static_cast<std::ptrdiff_t>(Position) + 1);
  const analysis::Summary Facts = analysis::summarise(Whole);
  std::vector<ExprRef> Needed = Tests;
  for (Loop *Node : Joined) {
    const analysis::Independence Verdict = analysis::testIndependence(*Node, Facts);
    if (!Verdict.Obstacle.empty()) {
      Statements = Before;
      return false;
    }
    for (const ExprRef &Condition : Verdict.Needs.Conditions)
      if (const ExprRef Test = code("{p}", {Condition}); !hasSame(Needed, Test))
        Needed.push_back(Test);
  }
  Tests = std::move(Needed);
  return true;
}

bool fuseInto(Region &Code, Stmt &Fused, const Stmt &Next, std::vector<ExprRef> &Tests) {
  Body Pair{Fused.Inner.front(), Next.Inner.front()};
  if (!fuseAt(Code, Pair, 0, Pair, Tests))
    return false;
  Fused.Inner = Pair;
  // The test of the first alone, if it had one, does not cover the arrays of the others.
  cast<Launch>(Fused).Version.Arrays = KernelVersion::Unknown;
  return true;
}

Launch *asSimpleLaunch(const StmtRef &Node, const Region &Code) {
  auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
  if (!Kernel || !mayRestructure(Code, *Kernel) || Kernel->IsGangRedundant || !onlyChild(*Kernel))
    return nullptr;
  const Loop *Innermost = onlyChild(*Kernel);
  while (const Loop *Next = onlyChild(*Innermost))
    Innermost = Next;
  return collect<Loop>(Innermost->Inner).empty() && collect<Repeat>(Innermost->Inner).empty() &&
                 hasKnownObjects(Kernel->Inner)
             ? Kernel
             : nullptr;
}

static void fuseLaunches(Body &Statements, Region &Code, Diagnostics &Report) {
  Body Result;
  for (auto Next = Statements.begin(); Next != Statements.end();) {
    const auto First = Next++;
    if (!asSimpleLaunch(*First, Code)) {
      for (Body *Inner :
           llvm::isa<Launch>(**First) ? llvm::SmallVector<Body *, 2>() : bodiesOf(**First))
        fuseLaunches(*Inner, Code, Report);
      Result.push_back(*First);
      continue;
    }
    const StmtRef Fused = clone({*First}).front();
    std::vector<ExprRef> Tests;
    for (; Next != Statements.end() && asSimpleLaunch(*Next, Code); ++Next) {
      if (!fuseInto(Code, *Fused, **Next, Tests))
        break;
      Report.remark((*Next)->Inner.front()->Where, "loop is fused with the one before it");
    }
    if (Next == First + 1) {
      Result.push_back(*First);
      continue;
    }
    llvm::append_range(Result, ifUnaliased(Code, Fused, Body(First, Next), Tests));
  }
  Statements = std::move(Result);
}

void fuse(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Body Original = clone({Node});
    std::vector<ExprRef> Tests;
    bool HasChanged = false;
    const std::vector<Loop *> Loops = collect<Loop>(Kernel.Inner);
    for (Loop *Around : llvm::reverse(Loops)) {
      for (std::size_t Position = Around->Inner.size(); Position-- > 1;) {
        const Location Where = Around->Inner[Position]->Where;
        if (!llvm::isa<Loop>(*Around->Inner[Position - 1]) || Kernel.IsGangRedundant ||
            !hasKnownObjects(Kernel.Inner) ||
            !fuseAt(Code, Around->Inner, Position - 1, Kernel.Inner, Tests))
          continue;
        HasChanged = true;
        Context.Report.remark(Where, "loop is fused with the one before it");
      }
    }
    return HasChanged ? ifUnaliased(Code, Node, Original, Tests) : Body{Node};
  });
  fuseLaunches(Code.Statements, Code, Context.Report);
}

} // namespace acc2cuda::transforms
