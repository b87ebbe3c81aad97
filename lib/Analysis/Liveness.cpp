#include "Analysis/Liveness.h"

#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::analysis {

using namespace ir;

namespace {

struct Flow {
  bool ReadsOld = false;
  /// Where the statements end. True if no path gets there.
  bool IsAssigned = false;
  bool JumpsUnassigned = false;

  void then(const Flow &Next) {
    ReadsOld |= !IsAssigned && Next.ReadsOld;
    JumpsUnassigned |= !IsAssigned && Next.JumpsUnassigned;
    IsAssigned |= Next.IsAssigned;
  }
};

} // namespace

static Flow flowOf(const ExprRef &Code, const Variable *Var) {
  Flow Result;
  for (const Access &Item : Code->Accesses)
    if (Item.What.Var == Var && !Item.What.IsTarget)
      Result.then({Item.Reads, Item.Writes && !Item.IsConditional && Item.What.isWholeVariable()});
  return Result;
}

static Flow flowOf(llvm::ArrayRef<StmtRef> Statements, const Variable *Var);

static Flow flowOf(Stmt &Node, const Variable *Var) {
  Flow Result;
  for (const ExprRef *Code : expressionsOf(Node))
    Result.then(flowOf(*Code, Var));
  const Flow Inner = flowOf(Node.Inner, Var);
  if (const auto *Branch = llvm::dyn_cast<If>(&Node)) {
    const Flow Else = flowOf(Branch->Else, Var);
    Result.then({Inner.ReadsOld || Else.ReadsOld, Inner.IsAssigned && Else.IsAssigned,
                 Inner.JumpsUnassigned || Else.JumpsUnassigned});
  } else if (const auto *Counted = llvm::dyn_cast<Loop>(&Node)) {
    const bool Runs = tripCount(Counted->Header)->constant() > 0;
    Result.then({false, Counted->Header.Index == Var});
    Result.then({Inner.ReadsOld, Runs && Inner.IsAssigned && !Inner.JumpsUnassigned});
  } else if (llvm::isa<Repeat>(Node)) {
    Result.then({Inner.ReadsOld});
  } else if (const auto *Simple = llvm::dyn_cast<Leaf>(&Node)) {
    Result.JumpsUnassigned = Simple->Breaks || Simple->Continues;
  } else if (const auto *Declaration = llvm::dyn_cast<Declare>(&Node)) {
    Result.IsAssigned |= Declaration->Var == Var;
  } else {
    Result.then(llvm::isa<Jump>(Node) ? Flow{false, true, true} : Inner);
  }
  return Result;
}

static Flow flowOf(llvm::ArrayRef<StmtRef> Statements, const Variable *Var) {
  Flow Result;
  for (const StmtRef &Node : Statements)
    Result.then(flowOf(*Node, Var));
  return Result;
}

bool readsOldValue(const Body &Statements, const Variable *Var) {
  return flowOf(Statements, Var).ReadsOld;
}

bool alwaysAssigns(const Body &Statements, const Variable *Var) {
  const Flow Result = flowOf(Statements, Var);
  return Result.IsAssigned && !Result.JumpsUnassigned;
}

namespace {

/// What becomes of a value by the end of the statements that hold its source.
enum class Fate : unsigned char { NotHere, Read, Dead, Survives, MayJump };

} // namespace

static Fate fateInLoop(Stmt &Node, const Variable *Var) {
  const auto *Counted = llvm::dyn_cast<Loop>(&Node);
  if (Counted && llvm::is_contained(Counted->Privates, Var))
    return Fate::Dead;
  if (Counted && Counted->isIndependent() && !findReduction(Counted->Reductions, Var))
    return Fate::Survives;
  const bool IsTested =
      llvm::any_of(expressionsOf(Node), [&](const ExprRef *Code) { return uses(*Code, Var); });
  return IsTested || readsOldValue(Node.Inner, Var) ? Fate::Read : Fate::Survives;
}

static Fate fateIn(const Body &Statements, const Stmt &Source, const Variable *Var) {
  for (std::size_t Position = 0; Position < Statements.size(); ++Position) {
    Stmt &Node = *Statements[Position];
    Fate Inside = Fate::NotHere;
    if (&Node == &Source)
      Inside = exitsOf(only(Node)).any() ? Fate::MayJump : Fate::Survives;
    for (const Body *Inner : bodiesOf(Node))
      Inside = Inside == Fate::NotHere ? fateIn(*Inner, Source, Var) : Inside;
    if (Inside == Fate::NotHere)
      continue;
    if (Inside >= Fate::Survives && &Node != &Source && llvm::isa<Loop, Repeat>(Node))
      Inside = fateInLoop(Node, Var);
    if (Inside < Fate::Survives)
      return Inside;
    const Flow Rest = flowOf(llvm::ArrayRef(Statements).drop_front(Position + 1), Var);
    if (Rest.ReadsOld)
      return Fate::Read;
    if (Inside == Fate::MayJump || Rest.JumpsUnassigned)
      return Fate::MayJump;
    return Rest.IsAssigned ? Fate::Dead : Fate::Survives;
  }
  return Fate::NotHere;
}

bool isLiveAfter(const Region &Code, const Stmt &Node, const Variable *Var) {
  if (Var->Escapes)
    return true;
  const Fate Result = fateIn(Code.Statements, Node, Var);
  if (Result == Fate::Read || Result == Fate::Dead)
    return Result == Fate::Read;
  return Var->IsOuter && Var->IsCopiedBack && (Var->IsLiveAfter || Var->MayBePresent);
}

} // namespace acc2cuda::analysis
