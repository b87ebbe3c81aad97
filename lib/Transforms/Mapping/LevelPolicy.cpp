#include "Transforms/Mapping/LevelPolicy.h"

#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Analysis/Strides.h"
#include "Transforms/Schemes/Versions.h"

#include <climits>

namespace acc2cuda::transforms {

using namespace ir;

/// OpenARC gives nested loops with the same level an axis each.
static bool repeatsLevel(const Loop &Outer) {
  return llvm::any_of(collect<Loop>(Outer.Inner), [&](const Loop *Node) {
    return !Node->JoinsParent && !Outer.Asked.Vector.IsOn && Outer.Asked.Worker.IsOn &&
           Node->Asked.Worker.IsOn;
  });
}

bool hasFreeLevels(const Region &Code, const Launch &Kernel) {
  return mayRestructure(Code, Kernel) && !Kernel.IsGangRedundant && !Code.NumGangs &&
         !Code.KeepsLoopOrder && onlyChild(Kernel) && onlyChild(Kernel)->isIndependent() &&
         llvm::none_of(collect<Loop>(Kernel.Inner), [](const Loop *Node) {
           return Node->Asked.Gang.Size || Node->Asked.Gang.Chunk || Node->TakesNoThreads ||
                  !Node->Permutation.empty() || repeatsLevel(*Node);
         });
}

static bool haveSameReductions(const Loop &First, const Loop &Second) {
  return First.Reductions.size() == Second.Reductions.size() &&
         llvm::all_of(First.Reductions, [&](const ir::Reduction &Item) {
           const ir::Reduction *Other = findReduction(Second.Reductions, Item.Var);
           return Other && Other->Op == Item.Op;
         });
}

/// A loop without a directive leaves a schedule that the user has completed alone.
static bool wantsToJoin(const Chain &Loops, const Loop &Next) {
  if (Loops.back()->TakesNoThreads || Next.TakesNoThreads)
    return false;
  // The loops that share a barrier have been joined already.
  if (!Next.JoinsParent && llvm::any_of(Loops, [&](const Loop *Node) {
        return Node->MeetsAtBarrier || (Next.MeetsAtBarrier && Node->Asked.hasThreads());
      }))
    return false;
  if (Next.JoinsParent || Next.Asked.any())
    return true;
  return llvm::none_of(Loops, [&](const Loop *Node) {
    return Node->Asked.Vector.IsOn || (Node->Asked.Worker.IsOn && !Next.HasDirective);
  });
}

bool canJoin(const Chain &Loops, const Loop &Next) {
  return Next.isIndependent() && Loops.back()->Privates.empty() &&
         haveSameReductions(*Loops.front(), Next) && analysis::isRectangular(*Loops.front(), Next);
}

Chain findChain(Loop &Outer) {
  Chain Loops{&Outer};
  for (Loop *Next = onlyChild(Outer); Next && canJoin(Loops, *Next) && wantsToJoin(Loops, *Next);
       Next = onlyChild(*Next))
    Loops.push_back(Next);
  return Loops;
}

Chain formChain(Loop &Outer) {
  const Chain Loops = findChain(Outer);
  for (Loop *Node : Loops)
    Node->JoinsParent = Node != &Outer;
  if (Loop *Next = onlyChild(*Loops.back()))
    Next->JoinsParent = false;
  return Loops;
}

Chain tightNest(Loop &Outer) {
  Chain Loops{&Outer};
  for (Loop *Next = onlyChild(Outer); Next && canJoin(Loops, *Next); Next = onlyChild(*Next))
    Loops.push_back(Next);
  while (Loops.size() > 1 && !Loops.back()->HasDirective &&
         (isTiny(*Loops.back()) || !Loops.back()->UnrollHint.empty()))
    Loops.pop_back();
  return Loops;
}

bool onlySetsOwnScalars(Stmt &Node, const VariableSet &Own) {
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

/// It prints or stores to memory, and so cannot be repeated by every thread.
static bool actsOnce(llvm::ArrayRef<Access> Accesses, bool HasEffects) {
  return HasEffects || llvm::any_of(Accesses, [](const Access &Item) {
           return Item.Writes && (!Item.What.isWholeVariable() || !Item.What.Var->isTracked());
         });
}

bool teamCanRun(const Body &Statements) {
  return llvm::all_of(Statements, [](const StmtRef &Node) {
    if (const auto *Declaration = llvm::dyn_cast<Declare>(Node.get())) {
      const ExprRef &Init = Declaration->Init;
      return Declaration->Var->Ty.IsTrivial &&
             (Declaration->Var->Ty.isScalar() || !Init ||
              !actsOnce(llvm::ArrayRef(Init->Accesses).drop_back(), Init->HasEffects));
    }
    const auto *Counted = llvm::dyn_cast<Loop>(Node.get());
    const bool AllThreadsEnter = exitsOf({Node}).any() || hasBarrier({Node}) ||
                                 llvm::any_of(collect<Loop>({Node}), [](const Loop *Inner) {
                                   return Inner->isIndependent();
                                 });
    if (!AllThreadsEnter)
      return true;
    for (const ExprRef *Code : expressionsOf(*Node))
      if (actsOnce((*Code)->Accesses, (*Code)->HasLastingEffects))
        return false;
    return (Counted && Counted->isIndependent()) ||
           llvm::all_of(bodiesOf(*Node), [](const Body *Inner) { return teamCanRun(*Inner); });
  });
}

std::int64_t threadsOfGang(const Region &Code, std::int64_t Usual) {
  const std::int64_t Length = Code.VectorLength ? Code.VectorLength->constant().value_or(0) : 0;
  return Length > 0 && Length <= 1024 && Length % 32 == 0 ? Length : Usual;
}

std::int64_t lengthOfWholeGang(const Region &Code, const Chain &Loops) {
  const bool IsForChain = llvm::none_of(collect<Loop>(Loops.back()->Inner), [](const Loop *Node) {
    return Node->HasDirective && Node->isIndependent();
  });
  return IsForChain && !Code.NumWorkers ? threadsOfGang(Code, 0) : 0;
}

bool isTiny(const Loop &Node) {
  return tripCount(Node.Header)->constant().value_or(LLONG_MAX) < 16;
}

static std::uint64_t bytesOfArrays(const Chain &Loops, const std::vector<Loop *> &Inner) {
  VariableSet Shared = declaredVariables(only(*Loops.back()));
  for (Loop *Node : Inner)
    Shared.set_subtract(declaredVariables(only(*Node)));
  std::uint64_t Bytes = 0;
  for (const Variable *Var : Shared)
    Bytes += Var->isTracked() ? 0 : Var->Ty.Size;
  return Bytes;
}

static bool hasFewIterations(const Chain &Loops) {
  constexpr double EnoughForThreads = 2048;
  double Total = 1;
  for (const Loop *Node : Loops)
    Total *= static_cast<double>(tripCount(Node->Header)->constant().value_or(LLONG_MAX));
  return Total < EnoughForThreads;
}

/// Such as a row of a sparse matrix, which is taken to be short.
static bool isShortRow(const Loop &Node) {
  return !isPureScalar(Node.Header) ||
         tripCount(Node.Header)->constant().value_or(LLONG_MAX) <= 256;
}

bool walksRows(const Chain &Loops, Loop &Inner, const analysis::Summary &Facts) {
  std::vector<const analysis::Reference *> References = Facts.within(Inner);
  // What a loop between the two reads again and again is in the cache, however it is walked.
  llvm::erase_if(References, [&](const analysis::Reference *Item) {
    const auto Between =
        llvm::ArrayRef(Item->Loops).take_until([&](const Stmt *Node) { return Node == &Inner; });
    return std::any_of(llvm::find(Between, Loops.back()) + 1, Between.end(), [&](const Stmt *Node) {
      return llvm::isa<Loop>(Node) && !analysis::varies(*Item, *llvm::cast<Loop>(Node), Facts);
    });
  });
  // So is an element that stays the same throughout.
  llvm::erase_if(References, [&](const analysis::Reference *Item) {
    return std::none_of(llvm::find(Item->Loops, &Inner), Item->Loops.end(), [&](const Stmt *Node) {
      return !llvm::isa<Loop>(Node) || analysis::varies(*Item, *llvm::cast<Loop>(Node), Facts);
    });
  });
  unsigned Outside = UINT_MAX;
  for (const Loop *Member : Loops)
    Outside = std::min(Outside, analysis::memoryCost(*Member, References, Facts));
  unsigned Inside = UINT_MAX;
  for (Loop *Member = &Inner; Member && Member->isIndependent(); Member = onlyChild(*Member))
    Inside = std::min(Inside, analysis::memoryCost(*Member, References, Facts));
  return Inside < Outside;
}

ThreadPlace placeThreads(const Chain &Loops, const analysis::Summary &Facts) {
  const Body &Statements = Loops.back()->Inner;
  if (!teamCanRun(Statements))
    return ThreadPlace::InChain;
  const std::vector<Loop *> Inner = outermostLoops(Statements, std::mem_fn(&Loop::isIndependent));
  const std::uint64_t Bytes = bytesOfArrays(Loops, Inner);
  const auto Rows = [&](const Loop &Node) {
    return isShortRow(Node) && !Node.Asked.Worker.IsOn && !Node.Asked.Vector.Size &&
                   !hasFewIterations(Loops) && Bytes <= 2048
               ? ThreadPlace::WarpPerIteration
               : ThreadPlace::BlockPerIteration;
  };
  for (const Loop *Node : collect<Loop>(Statements))
    if (Node->isIndependent() && Node->Asked.hasThreads())
      return Rows(*Node);

  const bool AsksForThreads =
      llvm::any_of(Loops, [](Loop *Node) { return Node->Asked.hasThreads(); });
  if (Bytes > 16384 || AsksForThreads)
    return ThreadPlace::InChain;
  for (Loop *Node : Inner) {
    if (isTiny(*Node))
      continue;
    if (walksRows(Loops, *Node, Facts) || hasFewIterations(Loops) ||
        (Loops.back()->Asked.Gang.IsOn && Node->HasDirective))
      return Rows(*Node);
  }
  return ThreadPlace::InChain;
}

} // namespace acc2cuda::transforms
