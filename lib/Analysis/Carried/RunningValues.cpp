#include "Analysis/Carried/RunningValues.h"

#include "Analysis/Ranges.h"
#include "Analysis/Values.h"

namespace acc2cuda::analysis {

using namespace ir;

static bool assigns(Stmt &Node, const Variable *Var) {
  return llvm::any_of(expressionsOf(Node), [&](const ExprRef *Code) {
    return llvm::any_of((*Code)->Accesses, [&](const Access &Item) {
      return Item.Writes && Item.What.Var == Var && !Item.What.IsTarget;
    });
  });
}

/// The part of a simple statement, such as `count++`, that adds to \p Var whenever the statement
/// runs. Null unless that is its only change to it.
static ExprRef incrementIn(Stmt &Node, const Variable *Var) {
  const auto *Simple = llvm::dyn_cast<Leaf>(&Node);
  if ((Simple ? Simple->IsWhole : !llvm::isa<Declare>(Node)) || !assigns(Node, Var))
    return nullptr;
  const ExprRef &Code = **expressionsOf(Node).begin();
  const auto IsStore = [&](const Access &Item) { return Item.Writes && Item.What.Var == Var; };
  if (llvm::count_if(Code->Accesses, IsStore) != 1 ||
      llvm::find_if(Code->Accesses, IsStore)->IsConditional)
    return nullptr;
  ExprRef Found;
  // A part that cannot be replaced has no text of its own.
  const ExprRef Trial = mutate(Code, [&](const ExprRef &Part) -> ExprRef {
    if (Part->Kind != Expr::Modify || !Part->Operands.front()->Target ||
        Part->Operands.front()->Target->Var != Var)
      return nullptr;
    Found = Part;
    return constant(0);
  });
  if (!Trial || !Found || uses(Found->Operands.back(), Var))
    return nullptr;
  const bool IsExact =
      Var->Ty.Kind == Type::Integer ? Found->Ty.isInteger() : Found->Ty == ValueType::of(Var->Ty);
  return IsExact && (Found->Computes == Expr::Add || Found->Computes == Expr::Subtract) ? Found
                                                                                        : nullptr;
}

namespace {

class Slicer {
public:
  explicit Slicer(Variable *Running) : Running(Running) { Needed.insert(Running); }

  Body run(const Body &Iteration) {
    Body Slice;
    for (std::size_t Before = 0; std::exchange(Before, Needed.size()) != Needed.size();) {
      Slice = pick(Iteration);
      forEachAccess(Slice, [&](const Access &Item) { Needed.insert(Item.What.Var); });
    }
    return Slice;
  }

private:
  Body pick(const Body &Statements) const {
    Body Kept;
    for (const StmtRef &Node : Statements)
      if (const StmtRef Part = pick(Node))
        Kept.push_back(Part);
    return Kept;
  }

  StmtRef pick(const StmtRef &Node) const {
    const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
    const auto *Simple = llvm::dyn_cast<Leaf>(Node.get());
    const bool SetsOthers =
        (Declaration && Needed.contains(Declaration->Var)) ||
        llvm::any_of(Needed, [&](Variable *Var) { return Var != Running && assigns(*Node, Var); });
    if (const ExprRef Increment = SetsOthers ? nullptr : incrementIn(*Node, Running))
      return makeLeaf(asUpdate(Increment, Running, ReductionOp::Sum, {}));
    bool IsKept = SetsOthers || assigns(*Node, Running) || llvm::isa<Jump>(*Node) ||
                  (Simple && (Simple->OpensScope || Simple->Breaks || Simple->Continues));
    StmtRef Copy = clone({Node}).front();
    Copy->Comments = Copy->TrailingComment = "";
    for (Body *Inner : bodiesOf(*Copy)) {
      *Inner = pick(*Inner);
      IsKept |= !Inner->empty();
    }
    if (auto *Counted = llvm::dyn_cast<Loop>(Copy.get())) {
      llvm::erase_if(Counted->Privates, [&](Variable *Var) { return !Needed.contains(Var); });
      Counted->Reductions.clear();
    }
    return IsKept ? Copy : nullptr;
  }

  Variable *Running;
  VariableSet Needed;
};

} // namespace

std::optional<Share> shareOf(const Body &Iteration, Variable *Running) {
  Share Result{ReductionOp::Sum, Slicer(Running).run(Iteration)};
  const VariableSet Own = declaredVariables(Result.Statements);
  std::set<std::optional<ReductionOp>> Operators;
  bool Fits = true;
  forEachAccess(Result.Statements, [&](const Access &Item) {
    Variable *Var = Item.What.Var;
    if (Var == Running)
      Operators.insert(Item.Rule.Kind == FoldRule::Plain ? Item.Update : std::nullopt);
    else if (Item.Writes)
      Fits &= Own.contains(Var) && Var->isTracked() && !Item.What.IsTarget;
  });
  const std::optional<ReductionOp> Op = Operators.size() == 1 ? *Operators.begin() : std::nullopt;
  // The parts of a product of real numbers could overflow where the whole does not.
  if (!Fits || !Op || *Op >= ReductionOp::LogicalAnd ||
      (Running->Ty.Kind == Type::Floating && *Op != ReductionOp::Sum))
    return std::nullopt;
  Result.Op = *Op;
  return Result;
}

/// The statements that always run together with \p Wanted, as far as they are its neighbours.
static Body companionsOf(const Stmt &Wanted, Loop &Outer) {
  Body Run;
  walk(only(Outer), [&](Stmt &Node) {
    for (const Body *Inner : bodiesOf(Node)) {
      const auto At =
          llvm::find_if(*Inner, [&](const StmtRef &Item) { return Item.get() == &Wanted; });
      const auto Leaves = [](const StmtRef &Item) { return exitsOf({Item}).any(); };
      if (At != Inner->end())
        Run.assign(std::find_if(std::make_reverse_iterator(At), Inner->rend(), Leaves).base(),
                   std::find_if(At, Inner->end(), Leaves));
    }
  });
  return Run;
}

/// `out[count++] = x` as `out[count] = x; count++`, since a summary gives up on a subscript that
/// has effects.
static Body withIncrementApart(const StmtRef &Node, const ExprRef &Increment, Variable *Var) {
  const StmtRef Rest = clone({Node}).front();
  ExprRef &Code = **expressionsOf(*Rest).begin();
  Code = mutate(Code, [&](const ExprRef &Part) { return Part == Increment ? name(Var) : nullptr; });
  if (llvm::count_if(Code->Accesses, [&](const Access &Item) { return Item.What.Var == Var; }) != 1)
    return {Node};
  return Increment->IsPostfix ? Body{Rest, makeLeaf(Increment)} : Body{makeLeaf(Increment), Rest};
}

bool takesOwnSlots(Loop &Node, const Object &Base, Variable *Running, const Summary &Facts) {
  std::vector<Stmt *> Updates = collect<Stmt>(Node.Inner);
  llvm::erase_if(Updates, [&](Stmt *Item) { return !assigns(*Item, Running); });
  const ExprRef Increment = Updates.size() == 1 ? incrementIn(*Updates.front(), Running) : nullptr;
  const std::int64_t Step = Increment ? Increment->Operands.back()->constant().value_or(0) : 0;
  if (Step == 0 || Running->Ty.Kind != Type::Integer)
    return false;
  Body Block;
  for (const StmtRef &Item : companionsOf(*Updates.front(), Node))
    llvm::append_range(Block, Item.get() == Updates.front()
                                  ? withIncrementApart(Item, Increment, Running)
                                  : Body{Item});
  const Summary Local = summarise(Block);
  const auto IsOfBase = [&](const Reference &Item) { return Item.Base == Base; };
  if (llvm::count_if(Local.References, IsOfBase) != llvm::count_if(Facts.References, IsOfBase))
    return false;
  // Each first subscript is one sum of steady terms and a multiple of the count, plus an offset.
  const VariableSet Changed = changedOrDeclared(only(Node));
  const auto IsSteady = [&](SymbolId Id) {
    return isOnHost(Local.Symbols[Id]) && isSteady(Local.Symbols[Id].OnHost, Changed);
  };
  std::optional<Polynomial> Common;
  std::int64_t Factor = 0;
  Interval Offsets{HUGE_VAL, -HUGE_VAL};
  for (const Reference &Item : llvm::make_filter_range(Local.References, IsOfBase)) {
    if (Item.IsAnywhere || Item.Subscripts.empty())
      return false;
    const Polynomial Subscript = unwrapped(Item.Subscripts.front(), Local.Symbols, 4).Number;
    Polynomial Fixed;
    for (const auto &[Product, Coefficient] : Subscript.terms()) {
      const ExprRef Value = Product.size() == 1 ? Local.Symbols[Product.front()].OnHost : nullptr;
      const bool IsCount = Value && areSame(Value, initialValue(Running));
      Factor = IsCount ? Coefficient : Factor;
      if (IsCount || (!Product.empty() && llvm::all_of(Product, IsSteady)))
        Fixed = Fixed + Polynomial(Coefficient, Product);
    }
    if (Subscript.isUnwieldy() || !(Fixed == Common.value_or(Fixed)))
      return false;
    Common = Fixed;
    const Interval Own = rangeOf(Subscript - Fixed, Local.Symbols);
    Offsets = {std::min(Offsets.Least, Own.Least), std::max(Offsets.Most, Own.Most)};
  }
  return Offsets.Most - Offsets.Least <
         std::abs(static_cast<double>(Factor) * static_cast<double>(Step));
}

} // namespace acc2cuda::analysis
