#include "Transforms/Schemes/Tiling.h"
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Analysis/Ranges.h"
#include "IR/Elements.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

Chain freeNest(const Region &Code, Launch &Kernel, std::int64_t Threads) {
  return Code.VectorLength && Code.VectorLength->constant() != Threads
             ? Chain()
             : freeNestOfAnyLength(Code, Kernel);
}

Chain freeNestOfAnyLength(const Region &Code, Launch &Kernel) {
  Loop *Outer = onlyChild(Kernel);
  if (!Outer || !Outer->isIndependent() || Kernel.IsGangRedundant || Code.NumGangs ||
      Code.NumWorkers || Code.KeepsLoopOrder || hasEffects(Kernel.Inner))
    return {};
  const Chain Loops = findChain(*Outer);
  const bool IsFree = llvm::all_of(collect<Loop>(Kernel.Inner), [&](Loop *Node) {
    const Levels &Asked = Node->Asked;
    if (!llvm::is_contained(Loops, Node))
      return !Asked.any();
    return !Asked.Gang.Size && !Asked.Gang.Chunk && !Asked.Worker.Size && !Asked.Vector.Size &&
           !Node->TakesNoThreads && Node->Uncontested.empty() && hasHostTrips(*Node, Kernel) &&
           Node->Header.Index->Ty.Kind == Type::Integer && sharedScalars(*Node).empty() &&
           llvm::all_of(Node->Reductions, std::mem_fn(&Reduction::isScalar));
  });
  const bool HasFixedSizes = llvm::none_of(
      declaredVariables(Kernel.Inner), [](const Variable *Var) { return Var->Count != nullptr; });
  return IsFree && HasFixedSizes && !exitsOf(Loops.back()->Inner).any() ? Loops : Chain();
}

bool isNarrow(const Loop &Node, std::int64_t Width) {
  return tripCount(Node.Header)->constant().value_or(Width) < Width / 4;
}

void keepInOrder(const Body &Statements) {
  for (Loop *Node : collect<Loop>(Statements))
    Node->Mode = Loop::Order::Sequential;
}

SquaredNest::SquaredNest(const Chain &Loops, const Squares &Tile)
    : Rows(Loops[Tile.Rows]), Columns(Loops[Tile.Columns]) {
  llvm::copy_if(Loops, std::back_inserter(Batches),
                [&](const Loop *Node) { return Node != Rows && Node != Columns; });
}

ExprRef SquaredNest::blocks(int Side) const {
  return multiply(multiply(blocksFor(tripsOf(Rows), constant(Side)),
                           blocksFor(tripsOf(Columns), constant(Side))),
                  tripsOf(Batches));
}

ExprRef SquaredNest::suits(const Region &Code, int Side, Loop *Sweep) const {
  std::vector<ExprRef> Sizes{code("/*Side=*/{}", {constant(Side)}), tripsOf(Rows), tripsOf(Columns),
                             tripsOf(Batches)};
  if (Sweep)
    Sizes.push_back(tripsOf(Sweep));
  return call(Code.Handle + ".suitsTiles", Sizes);
}

bool storesToMemory(const Body &Statements) {
  bool Stores = false;
  forEachAccess(Statements, [&](const Access &Item) {
    const Variable *Var = Item.What.Var;
    Stores |= Item.Writes && (!Var || Item.What.IsTarget || (Var->IsOuter && !Var->isTracked()));
  });
  return Stores;
}

bool dividesIntegers(const Body &Statements) {
  bool Divides = false;
  forEachTree(Statements, [&](const ExprRef &Code) {
    walk(Code, [&](const Expr &Node) {
      const Expr::Operator Kind = Node.Kind == Expr::Modify ? Node.Computes : Node.Kind;
      Divides |= Kind == Expr::Divisor ||
                 ((Kind == Expr::Divide || Kind == Expr::Remainder) &&
                  Node.Ty.Kind != ValueType::Floating && !Node.Operands.back()->constant());
    });
  });
  return Divides;
}

SweptBody splitAtSweep(const Loop &Outer) {
  SweptBody Parts;
  for (Variable *Var : Outer.Privates)
    Parts.Before.push_back(makeDeclare(Var, nullptr));
  for (const StmtRef &Node : Outer.Inner) {
    auto *Counted = llvm::dyn_cast<Loop>(Node.get());
    if (!Parts.Sweep && Counted && !isTiny(*Counted))
      Parts.Sweep = Counted;
    else
      (Parts.Sweep ? Parts.After : Parts.Before).push_back(Node);
  }
  return Parts;
}

SweptBody findSweep(const Loop &Outer, const Launch &Kernel) {
  const SweptBody Parts = splitAtSweep(Outer);
  const Loop *Sweep = Parts.Sweep;
  const bool Fits =
      Sweep && Sweep->Header.DeclaresIndex && Sweep->Header.Index->Ty.Kind == Type::Integer &&
      hasHostTrips(*Sweep, Kernel) && !exitsOf(Sweep->Inner).Breaks &&
      !storesToMemory(Parts.Before) && !storesToMemory(Sweep->Inner) &&
      llvm::none_of(writtenVariables(Parts.Before),
                    [&](const Variable *Var) { return findReduction(Outer.Reductions, Var); });
  return Fits ? Parts : SweptBody();
}

bool surelyUses(const Body &Statements, const Place &What) {
  return !exitsOf(Statements).any() && llvm::any_of(Statements, [&](const StmtRef &Node) {
    return llvm::any_of(expressionsOf(*Node), [&](const ExprRef *Code) {
      return llvm::any_of((*Code)->Accesses, [&](const Access &Item) {
        return !Item.IsConditional && areSameElement(Item.What, What);
      });
    });
  });
}

bool isPlainElement(const Reference &Item) {
  const Place &What = Item.Written;
  if (!Item.Base.Var || !What.Var || (!Item.Base.IsTarget && !Item.Base.Var->IsOuter) ||
      Item.IsAnywhere || Item.IsInside || !What.Element || What.Var->Ty.Kind == Type::Reference)
    return false;
  const Type &Ty = typeOf(What);
  return (Ty.Kind == Type::Integer || Ty.Kind == Type::Floating) && Ty.Size <= 8 &&
         !Ty.IsVolatile && !Ty.differsOnHost();
}

bool isAffineIn(const Reference &Item, llvm::ArrayRef<const Loop *> Loops, const Summary &Facts) {
  for (const Polynomial &Subscript : Item.Subscripts) {
    for (const auto &[Product, Coefficient] : Subscript.terms()) {
      int Counters = 0;
      for (const SymbolId Id : Product) {
        const Symbol &Factor = Facts.Symbols[Id];
        if (llvm::any_of(Loops, [&](const Loop *Node) { return Factor.Varies.count(Node) != 0; }))
          Counters += llvm::is_contained(Loops, Factor.Counts) ? 1 : 2;
      }
      if (Counters > 1)
        return false;
    }
  }
  return true;
}

bool isContiguousIn(const Reference &Item, const Loop &Node, const Summary &Facts) {
  Reference Rest = Item;
  Rest.Subscripts.back() = unwrapped(Rest.Subscripts.back(), Facts.Symbols).Number -
                           Polynomial::symbol(Facts.Counters.at(&Node));
  return Node.Header.Step->constant() == 1 && !Node.Header.CountsDown && !varies(Rest, Node, Facts);
}

/// The scalar that the statement sets, if that is all it does.
static Variable *definedBy(Stmt &Node) {
  if (auto *Declaration = llvm::dyn_cast<Declare>(&Node); Declaration && !Declaration->Init)
    return Declaration->Var;
  if (!llvm::isa<Declare, Leaf>(Node) || (llvm::isa<Leaf>(Node) && llvm::cast<Leaf>(Node).IsWhole))
    return nullptr;
  const Expr &Store = (**expressionsOf(Node).begin())->meaning();
  if (Store.Kind != Expr::Assign || !isPureScalar(Store.Operands.back()))
    return nullptr;
  const std::optional<Place> &What = Store.Operands.front()->Target;
  return What && What->isWholeVariable() ? What->Var : nullptr;
}

Body definitionsIn(const Body &Statements, const Body &Whole) {
  std::map<const Variable *, int> Stores;
  forEachAccess(Whole, [&](const Access &Item) {
    Stores[Item.What.Var] += Item.Writes && !Item.What.IsTarget ? 1 : 0;
  });
  VariableSet Unknown = changedOrDeclared(Whole);
  for (const Loop *Node : collect<Loop>(Whole))
    if (Node->Header.DeclaresIndex)
      Unknown.remove(Node->Header.Index);
  const VariableSet Own = declaredVariables(Statements);
  VariableSet Defined;
  for (const StmtRef &Node : Statements) {
    Variable *Var = definedBy(*Node);
    const bool HasValue = !expressionsOf(*Node).empty();
    if (Var && HasValue && Var->isTracked() && Stores[Var] == 1 && Own.contains(Var) &&
        llvm::all_of(freeVariables({Node}), [&](Variable *Used) {
          return Used == Var || !Unknown.contains(Used) || Defined.contains(Used);
        }))
      Defined.insert(Var);
  }
  Body Found;
  llvm::copy_if(Statements, std::back_inserter(Found),
                [&](const StmtRef &Node) { return Defined.contains(definedBy(*Node)); });
  return Found;
}

bool isComputable(const Place &What, const Body &Definitions, llvm::ArrayRef<Loop *> Nest) {
  VariableSet Unknown = changedOrDeclared(only(*Nest.front()));
  Unknown.set_subtract(declaredVariables(Definitions));
  for (const Loop *Node : Nest)
    Unknown.remove(Node->Header.Index);
  return (!What.IsTarget || !Unknown.contains(What.Var)) &&
         llvm::all_of(What.Subscripts,
                      [&](const ExprRef &Index) { return isSteady(Index, Unknown); });
}

Body withDefinitions(const Body &Definitions, Body Statements) {
  // A nested lambda may declare the same index for itself.
  VariableSet Needed;
  for (const StmtRef &Node : llvm::reverse(Statements)) {
    if (const auto *Declaration = llvm::dyn_cast<Declare>(Node.get()))
      Needed.remove(Declaration->Var);
    Needed.insert_range(freeVariables({Node}));
  }
  Body Result;
  for (const StmtRef &Node : llvm::reverse(Definitions)) {
    const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
    if (!Needed.contains(Declaration ? Declaration->Var : definedBy(*Node)))
      continue;
    Needed.insert_range(freeVariables({Node}));
    Result.insert(Result.begin(), clone({Node}).front());
    Result.front()->Comments.clear();
  }
  llvm::append_range(Result, Statements);
  return Result;
}

Body withoutUnusedDefinitions(Body Statements) {
  const Body Definitions = definitionsIn(Statements, Statements);
  llvm::erase_if(Statements,
                 [&](const StmtRef &Node) { return llvm::is_contained(Definitions, Node); });
  return withDefinitions(Definitions, std::move(Statements));
}

Body prefetchesFor(const Body &Statements) {
  const Summary Facts = summarise(Statements);
  const Body Definitions = definitionsIn(Statements, Statements);
  llvm::MapVector<Variable *, const Reference *> Farthest;
  for (const Reference *Item : Facts.outside(Statements)) {
    if (!Item->Reads || !isPlainElement(*Item) || !surelyUses(Statements, Item->Written))
      continue;
    const Body Hint = withDefinitions(Definitions, {makeLeaf(load(Item->Written.Element))});
    if (llvm::any_of(freeVariables(Hint),
                     [&](Variable *Var) { return changedOrDeclared(Statements).contains(Var); }) ||
        !llvm::all_of(Item->Written.Subscripts,
                      [](const ExprRef &Part) { return isPureScalar(Part); }))
      continue;
    const Reference *&Known = Farthest.try_emplace(Item->Base.Var, Item).first->second;
    const Polynomial Gap = Item->Subscripts.front() - Known->Subscripts.front();
    if (!Gap.terms().empty() && Gap.terms().rbegin()->second > 0)
      Known = Item;
  }
  Body Hints;
  for (const Reference *Item : llvm::make_second_range(Farthest))
    Hints.push_back(makeLeaf(call("acc2cuda::prefetch", {load(Item->Written.Element)})));
  return clone(withDefinitions(Definitions, Hints));
}

StmtRef indexAt(const Loop &Node, const ExprRef &Steps) {
  const bool IsInt = Node.Header.Index->Ty.Size <= 4 && Node.Header.Step->constant() == 1;
  return makeDeclare(
      Node.Header.Index,
      indexAfter(Node.Header, IsInt ? Steps : code("(long long){p}", {Steps}, Expr::Factor)));
}

Body indicesAt(llvm::ArrayRef<Loop *> Loops, ExprRef Position) {
  Body Indices;
  for (const Loop *Node : llvm::reverse(Loops)) {
    const ExprRef Trips = code("(unsigned){p}", {tripCount(Node->Header)}, Expr::Factor);
    Indices.insert(Indices.begin(),
                   indexAt(*Node, Node == Loops.front()
                                      ? Position
                                      : code("{} % {}", {Position, Trips}, Expr::Factor)));
    Position = code("{} / {}", {Position, Trips}, Expr::Factor);
  }
  return Indices;
}

Body oneIteration(Body Indices, Body Statements) {
  if (exitsOf(Statements).Continues)
    Indices.push_back(makeRepeat(code("do"), {}, std::move(Statements), " while (false);"));
  else
    llvm::append_range(Indices, scopedIfHiding(std::move(Statements), declaredVariables(Indices)));
  return Indices;
}

/// Makes a parameter of the first of \p Statements, if that only gives one another name.
static bool absorbFirst(std::vector<Variable *> &Parameters, Body &Statements) {
  const auto *Copy =
      Statements.empty() ? nullptr : llvm::dyn_cast<Declare>(Statements.front().get());
  const auto Source =
      llvm::find(Parameters, Copy && Copy->Init ? Copy->value()->loadedVariable() : nullptr);
  if (Source == Parameters.end() || !Copy->Comments.empty() ||
      Copy->Var->Ty.declare("") != (*Source)->Ty.declare("") ||
      freeVariables({Statements.begin() + 1, Statements.end()}).contains(*Source))
    return false;
  *Source = Copy->Var;
  Statements.erase(Statements.begin());
  return true;
}

StmtRef withLambda(const ExprRef &Call, std::vector<Variable *> Parameters, Body Statements) {
  while (absorbFirst(Parameters, Statements)) {
  }
  const VariableSet Used = freeVariables(Statements);
  std::vector<std::string> List;
  List.reserve(Parameters.size());
  for (Variable *Var : Parameters)
    List.push_back(Var->Ty.declare(Used.contains(Var) ? Var->Name : ""));
  return makeRepeat(code("{}[&](" + llvm::join(List, ", ") + ")", {Call}), Parameters,
                    std::move(Statements), ");");
}

StmtRef namedLambda(const std::string &Name, const std::vector<Variable *> &Parameters,
                    Body Statements, const Variable *ByReference) {
  const VariableSet Used = freeVariables(Statements);
  std::vector<std::string> List;
  List.reserve(Parameters.size());
  for (Variable *Var : Parameters)
    List.push_back((Var == ByReference ? Type::derived(Type::Reference, Var->Ty) : Var->Ty)
                       .declare(Used.contains(Var) ? Var->Name : ""));
  return makeRepeat(code("const auto " + Name + " = [&](" + llvm::join(List, ", ") + ")"),
                    Parameters, std::move(Statements), ";");
}

Body lower(const WholeGangs & /*Plan*/, const Chain &Loops, Launch & /*Kernel*/,
           Region & /*Code*/) {
  const LoopHeader &Header = Loops.front()->Header;
  const ExprRef Index = name(Header.Index);
  return {makeRepeat(code("for (" + Header.Index->Ty.declare(Header.Index->Name) +
                              " = blockIdx.x; {} < {}; {} += gridDim.x)",
                          {Index, Header.Limit, Index}),
                     {Header.Index}, Loops.front()->Inner)};
}

StmtRef construct(Variable *Var, const std::vector<ExprRef> &Arguments) {
  StmtRef Node = makeDeclare(Var, code("({})", {join(", ", Arguments)}));
  llvm::cast<Declare>(*Node).IsDirect = true;
  return Node;
}

} // namespace acc2cuda::transforms
