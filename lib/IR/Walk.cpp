#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/TypeSwitch.h"

#include <set>

#include <functional>

using llvm::dyn_cast;
using llvm::isa;

namespace acc2cuda::ir {

llvm::SmallVector<Body *, 2> bodiesOf(Stmt &Node) {
  if (auto *Branch = dyn_cast<If>(&Node))
    return {&Node.Inner, &Branch->Else};
  return {&Node.Inner};
}

llvm::SmallVector<ExprRef *, 3> expressionsOf(Stmt &Node) {
  if (auto *Simple = dyn_cast<Leaf>(&Node))
    return {&Simple->Code};
  if (auto *Declaration = dyn_cast<Declare>(&Node); Declaration && Declaration->Init)
    return {&Declaration->Init};
  if (auto *Branch = dyn_cast<If>(&Node))
    return {&Branch->Condition};
  if (auto *Other = dyn_cast<Repeat>(&Node); Other && Other->Tail)
    return {&Other->Head, &Other->Tail};
  if (auto *Other = dyn_cast<Repeat>(&Node))
    return {&Other->Head};
  if (auto *Counted = dyn_cast<Loop>(&Node))
    return {&Counted->Header.First, &Counted->Header.Limit, &Counted->Header.Step};
  return {};
}

void walk(const Body &Statements, llvm::function_ref<void(Stmt &)> Visit) {
  for (const StmtRef &Node : Statements) {
    Visit(*Node);
    for (const Body *Inner : bodiesOf(*Node))
      walk(*Inner, Visit);
  }
}

void forEachTree(const Body &Statements, llvm::function_ref<void(ExprRef &)> Visit) {
  walk(Statements, [&](Stmt &Node) {
    for (ExprRef *Code : expressionsOf(Node))
      Visit(*Code);
    if (auto *Counted = dyn_cast<Loop>(&Node)) {
      Visit(Counted->Header.Test);
      Visit(Counted->Header.Advance);
    }
  });
}

void forEachAccess(const Body &Statements, llvm::function_ref<void(const Access &)> Visit) {
  walk(Statements, [&](Stmt &Node) {
    for (const ExprRef *Code : expressionsOf(Node))
      llvm::for_each((*Code)->Accesses, Visit);
    if (const auto *Counted = dyn_cast<Loop>(&Node)) {
      Access Start;
      Start.What = Place::whole(Counted->Header.Index);
      Start.Writes = true;
      Start.Value = Counted->Header.First;
      Visit(Start);
    }
  });
}

void rewrite(Body &Statements, llvm::function_ref<Body(const StmtRef &)> Replace) {
  Body Result;
  for (const StmtRef &Node : Statements) {
    for (Body *Inner : bodiesOf(*Node))
      rewrite(*Inner, Replace);
    llvm::append_range(Result, Replace(Node));
  }
  Statements = std::move(Result);
}

Body only(Stmt &Node) { return {StmtRef(StmtRef(), &Node)}; }

VariableSet declaredVariables(const Body &Statements) {
  VariableSet Found;
  walk(Statements, [&](Stmt &Node) {
    llvm::TypeSwitch<Stmt *>(&Node)
        .Case([&](Declare *Declaration) { Found.insert(Declaration->Var); })
        .Case<Leaf, Repeat>([&](auto *Owner) { Found.insert_range(Owner->Locals); })
        .Case([&](Loop *Counted) {
          Found.insert_range(Counted->Privates);
          if (Counted->Active)
            Found.insert(Counted->Active);
          if (Counted->Header.DeclaresIndex)
            Found.insert(Counted->Header.Index);
        });
  });
  return Found;
}

static VariableSet freeVariablesWhere(const Body &Statements,
                                      llvm::function_ref<bool(const Access &)> Counts) {
  const VariableSet Declared = declaredVariables(Statements);
  VariableSet Found;
  forEachAccess(Statements, [&](const Access &Item) {
    if (Item.What.Var && !Declared.contains(Item.What.Var) && Counts(Item))
      Found.insert(Item.What.Var);
  });
  return Found;
}

VariableSet freeVariables(const Body &Statements) {
  return freeVariablesWhere(Statements, [](const Access &) { return true; });
}

VariableSet writtenVariables(const Body &Statements) {
  return freeVariablesWhere(Statements,
                            [](const Access &Item) { return Item.Writes && !Item.What.IsTarget; });
}

VariableSet changedOrDeclared(const Body &Statements) {
  VariableSet Found = writtenVariables(Statements);
  Found.insert_range(declaredVariables(Statements));
  return Found;
}

bool declaresAny(const Body &Statements) {
  return llvm::any_of(Statements, [](const StmtRef &Node) { return llvm::isa<Declare>(*Node); });
}

Body scopedIfHiding(Body Statements, const VariableSet &Visible) {
  const bool Hides = llvm::any_of(Statements, [&](const StmtRef &Node) {
    const auto *Again = llvm::dyn_cast<Declare>(Node.get());
    return Again && llvm::any_of(Visible, [&](const Variable *Var) {
             return Var->Name == Again->Var->Name;
           });
  });
  return Hides ? Body{makeScope(std::move(Statements))} : Statements;
}

bool changesData(const Body &Statements, const Variable *Var) {
  bool Found = false;
  forEachAccess(Statements, [&](const Access &Item) {
    Found |= Item.What.Var == Var && Item.Writes &&
             Item.What.IsTarget == (Var->Ty.Kind == Type::Pointer);
  });
  return Found;
}

bool uses(const ExprRef &Code, const Variable *Var) {
  return llvm::any_of(Code->Accesses, [&](const Access &Item) { return Item.What.Var == Var; });
}

bool hasEffects(const Body &Statements, bool Expr::*Kind) {
  bool Found = false;
  walk(Statements, [&](Stmt &Node) {
    for (const ExprRef *Code : expressionsOf(Node))
      Found |= (**Code).*Kind;
  });
  return Found;
}

bool isPureScalar(const ExprRef &Code) {
  return !Code->HasEffects && llvm::all_of(Code->Accesses, [](const Access &Item) {
    if (!Item.Reads && !Item.Writes)
      return true;
    return !Item.Writes && Item.What.isWholeVariable() && Item.What.Var->isTracked();
  });
}

bool isPureScalar(const LoopHeader &Header) {
  return isPureScalar(Header.First) && isPureScalar(Header.Limit) && isPureScalar(Header.Step);
}

bool isSteady(const ExprRef &Code, const VariableSet &Changed) {
  return isPureScalar(Code) &&
         llvm::none_of(Changed, [&](const Variable *Var) { return uses(Code, Var); });
}

bool isInvariant(const LoopHeader &Header, const VariableSet &Changed) {
  return llvm::none_of(Changed, [&](const Variable *Var) {
    return uses(Header.First, Var) || uses(Header.Limit, Var) || uses(Header.Step, Var);
  });
}

Exits exitsOf(const Body &Statements) {
  Exits Found;
  const auto Add = [&](Exits More) {
    Found = {Found.Breaks || More.Breaks, Found.Continues || More.Continues};
  };
  for (const StmtRef &Node : Statements) {
    if (const auto *Exit = dyn_cast<Jump>(Node.get()))
      Add({Exit->IsBreak, !Exit->IsBreak});
    else if (const auto *Simple = dyn_cast<Leaf>(Node.get()))
      Add({Simple->Breaks, Simple->Continues});
    else if (!isa<Loop, Repeat>(*Node))
      for (const Body *Inner : bodiesOf(*Node))
        Add(exitsOf(*Inner));
  }
  return Found;
}

Loop *onlyChild(const Stmt &Outer) {
  return Outer.Inner.size() == 1 ? dyn_cast<Loop>(Outer.Inner.front().get()) : nullptr;
}

std::vector<Loop *> chainOf(Loop &Outer) {
  std::vector<Loop *> Chain{&Outer};
  for (Loop *Next = onlyChild(Outer); Next && Next->JoinsParent; Next = onlyChild(*Next))
    Chain.push_back(Next);
  return Chain;
}

std::vector<Loop *> collapsedWith(Loop &First) {
  std::vector<Loop *> Group{&First};
  for (Loop *Next = onlyChild(First); Next && Next->Map.IsCollapsed; Next = onlyChild(*Next))
    Group.push_back(Next);
  return Group;
}

ExprRef tripsOf(llvm::ArrayRef<Loop *> Loops) {
  ExprRef Total = constant(1);
  for (const Loop *Node : Loops)
    Total = multiply(Total, tripCount(Node->Header));
  return Total;
}

std::vector<Loop *> outermostLoops(const Body &Statements,
                                   llvm::function_ref<bool(const Loop &)> Wanted) {
  std::vector<Loop *> Found;
  for (const StmtRef &Node : Statements) {
    if (auto *Counted = dyn_cast<Loop>(Node.get()); Counted && Wanted(*Counted))
      Found.push_back(Counted);
    else
      for (const Body *Inner : bodiesOf(*Node))
        llvm::append_range(Found, outermostLoops(*Inner, Wanted));
  }
  return Found;
}

bool hasPartitionedLoop(const Body &Statements) {
  return llvm::any_of(collect<Loop>(Statements), std::mem_fn(&Loop::isPartitioned));
}

bool hasBarrier(const Body &Statements) { return !collect<Barrier>(Statements).empty(); }

bool callsGangs(const Body &Statements) {
  return llvm::any_of(collect<Leaf>(Statements), std::mem_fn(&Leaf::CallsGangs));
}

void declarePrivates(Loop &Node) {
  for (; !Node.Privates.empty(); Node.Privates.pop_back())
    Node.Inner.insert(Node.Inner.begin(), makeDeclare(Node.Privates.back(), nullptr));
}

Body withPrivates(const Loop &Node) {
  Body Statements;
  for (Variable *Var : Node.Privates)
    Statements.push_back(makeDeclare(Var, nullptr));
  llvm::append_range(Statements, Node.Inner);
  return Statements;
}

static bool hidesNothing(const Body &Statements, std::set<std::string> Visible) {
  return llvm::all_of(Statements, [&](const StmtRef &Node) {
    if (const auto *Declaration = dyn_cast<Declare>(Node.get()))
      return Visible.insert(Declaration->Var->Name).second;
    if (const auto *Counted = dyn_cast<Loop>(Node.get())) {
      Body Inner = withPrivates(*Counted);
      if (Counted->Header.DeclaresIndex)
        Inner.insert(Inner.begin(), makeDeclare(Counted->Header.Index, nullptr));
      return hidesNothing(Inner, Visible);
    }
    return llvm::all_of(bodiesOf(*Node),
                        [&](const Body *Inner) { return hidesNothing(*Inner, Visible); });
  });
}

bool hasDistinctNames(const Body &Statements) {
  std::set<std::string> Free;
  for (const Variable *Var : freeVariables(Statements))
    Free.insert(Var->Name);
  return hidesNothing(Statements, Free);
}

unsigned costOf(const Body &Statements) {
  unsigned Cost = 0;
  walk(Statements, [&](Stmt &Node) {
    for (const ExprRef *Code : expressionsOf(Node))
      Cost += (*Code)->Cost;
  });
  return Cost;
}

double unrolledCostOf(const Body &Statements) {
  double Cost = 0;
  for (const StmtRef &Node : Statements) {
    const auto *Counted = dyn_cast<Loop>(Node.get());
    const double Trips =
        Counted ? static_cast<double>(tripCount(Counted->Header)->constant().value_or(INT_MAX)) : 1;
    for (const ExprRef *Code : expressionsOf(*Node))
      Cost += (*Code)->Cost;
    for (const Body *Inner : bodiesOf(*Node))
      Cost += (isa<Repeat>(*Node) ? INT_MAX : Trips) *
              (unrolledCostOf(*Inner) + (isa<Loop, Repeat>(*Node) ? 1 : 0));
  }
  return Cost;
}

const Reduction *findReduction(const std::vector<Reduction> &List, const Variable *Var) {
  const auto Found = llvm::find_if(List, [&](const Reduction &Item) { return Item.Var == Var; });
  return Found == List.end() ? nullptr : &*Found;
}

Body clone(const Body &Statements) {
  Body Copies;
  for (const StmtRef &Node : Statements) {
    Copies.push_back(
        llvm::TypeSwitch<Stmt *, StmtRef>(Node.get())
            .Case<Leaf, Declare, Jump, Barrier, Scope, Versions, If, Repeat, Loop, Launch>(
                [](auto *Original) -> StmtRef {
                  return std::make_shared<std::decay_t<decltype(*Original)>>(*Original);
                }));
    for (Body *Inner : bodiesOf(*Copies.back()))
      *Inner = clone(*Inner);
  }
  return Copies;
}

bool canRebind(const Body &Statements, const Variable *Old, Variable *New) {
  bool Fits = true;
  forEachTree(Statements, [&](ExprRef &Code) { Fits &= rebind(Code, Old, New) != nullptr; });
  return Fits;
}

void rebind(const Body &Statements, const Variable *Old, Variable *New) {
  forEachTree(Statements, [&](ExprRef &Code) {
    if (uses(Code, Old))
      Code = rebind(Code, Old, New);
  });
  const auto Swap = [&](Variable *&Var) { Var = Var == Old ? New : Var; };
  walk(Statements, [&](Stmt &Node) {
    llvm::TypeSwitch<Stmt *>(&Node)
        .Case([&](Declare *Declaration) { Swap(Declaration->Var); })
        .Case<Leaf, Repeat>([&](auto *Owner) { llvm::for_each(Owner->Locals, Swap); })
        .Case([&](Loop *Counted) {
          Swap(Counted->Header.Index);
          llvm::for_each(Counted->Privates, Swap);
          llvm::for_each(Counted->Uncontested, Swap);
          for (Reduction &Item : Counted->Reductions) {
            Swap(Item.Var);
            Item.First = rebind(Item.First, Old, New);
            Item.Count = rebind(Item.Count, Old, New);
          }
        });
  });
}

} // namespace acc2cuda::ir
