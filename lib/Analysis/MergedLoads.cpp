#include "Analysis/MergedLoads.h"

#include "llvm/ADT/MapVector.h"

namespace acc2cuda::analysis {

using namespace ir;

namespace {

/// Values meet in a conditional expression, in the arms of a branch, and in a variable that has
/// several stores.
class MergeFinder {
public:
  MergeFinder(const VariableSet &Changed, const Body &Statements) : Changed(Changed) {
    collectStores(Statements, /*IsOptional=*/false);
    for (bool HasGrown = true; std::exchange(HasGrown, false);)
      for (const auto &[Var, List] : Stores)
        for (const Store &Item : List)
          HasGrown |= hold(Var, sourcesOf(Item));
    const VariableSet All = sourcesOf(Statements);
    walk(Statements, [&](Stmt &Node) { meetIn(Node, All); });
    const VariableSet Free = freeVariables(Statements);
    for (const auto &[Var, List] : Stores)
      if (!Var->IsCarried)
        meetIn(Var, List, Free.contains(Var) && All.contains(Var));
  }

  VariableSet Found;

private:
  struct Store {
    const Expr *Code;
    const Place *Target;
    /// It is in a branch or a sequential loop.
    bool IsOptional;
    /// It computes with the old value, and so is no plain load.
    bool IsUpdate;
  };

  /// A carried value comes from its own array or has passed a store, which no load moves across.
  bool hold(Variable *Var, VariableSet Sources) {
    if (Var->IsCarried)
      Sources.remove_if([&](Variable *Source) { return !Changed.contains(Source); });
    return Holds[Var].set_union(Sources);
  }

  static bool isLoadOrAddress(const Access &Item) {
    return Item.What.Var && (Item.Reads || !Item.Writes || Item.TakesAddress);
  }

  void collectStores(const Body &Statements, bool IsOptional) {
    for (const StmtRef &Node : Statements) {
      const auto *Counted = llvm::dyn_cast<Loop>(Node.get());
      const bool Branches = llvm::isa<If, Repeat>(*Node) || (Counted && !Counted->isPartitioned());
      for (const ExprRef *Code : expressionsOf(*Node))
        collectStores(**Code, IsOptional || Branches);
      for (const Body *Inner : bodiesOf(*Node))
        collectStores(*Inner, IsOptional || Branches);
      IsOptional |= exitsOf({Node}).any();
    }
  }

  void collectStores(const Expr &Code, bool IsOptional) {
    for (const Access &Item : Code.Accesses) {
      const bool IsUpdate = llvm::any_of(Code.Accesses, [&](const Access &Other) {
        return Other.Reads && Other.What.Var == Item.What.Var &&
               Other.What.IsTarget == Item.What.IsTarget;
      });
      if (Item.Writes && Item.What.Var)
        Stores[Item.What.Var].push_back(
            {&Code, &Item.What, IsOptional || Item.IsConditional, IsUpdate});
    }
  }

  VariableSet sourcesOf(const Expr &Code) { return sourcesOf(Code.Accesses); }

  VariableSet sourcesOf(const std::vector<Access> &Accesses) {
    VariableSet Sources;
    for (const Access &Item : llvm::make_filter_range(Accesses, isLoadOrAddress)) {
      Sources.insert(Item.What.Var);
      Sources.set_union(Holds[Item.What.Var]);
    }
    return Sources;
  }

  /// What only gives the place of a store is no part of its value.
  VariableSet sourcesOf(const Store &Item) {
    std::vector<Access> Value = Item.Code->Accesses;
    for (const ExprRef &Subscript : Item.Target->Subscripts) {
      for (const Access &Part : Subscript->Accesses) {
        const auto Found = llvm::find_if(Value, [&](const Access &Other) {
          return Other.What.Var == Part.What.Var && !Other.Writes;
        });
        if (Found != Value.end())
          Value.erase(Found);
      }
    }
    return sourcesOf(Value);
  }

  VariableSet sourcesOf(const Body &Statements) {
    VariableSet Sources;
    walk(Statements, [&](Stmt &Node) {
      for (const ExprRef *Code : expressionsOf(Node))
        Sources.set_union(sourcesOf(**Code));
    });
    return Sources;
  }

  bool hasChanged(const VariableSet &Sources) const {
    return llvm::any_of(Sources, [&](Variable *Var) { return Changed.contains(Var); });
  }

  void meet(const VariableSet &One, const VariableSet &Other) {
    if (hasChanged(One))
      Found.set_union(Other);
    if (hasChanged(Other))
      Found.set_union(One);
  }

  void meetIn(Stmt &Node, const VariableSet &All) {
    const auto IsChosen = [](const Access &Item) { return Item.IsConditional && !Item.IsAtomic; };
    for (const ExprRef *Code : expressionsOf(Node))
      if ((*Code)->MayChoose || llvm::any_of((*Code)->Accesses, IsChosen))
        meet(sourcesOf(**Code), sourcesOf(**Code));
    if (auto *Branch = llvm::dyn_cast<If>(&Node); Branch && exitsOf(only(Node)).any())
      meet(sourcesOf(only(Node)), All);
    else if (Branch)
      meet(sourcesOf(Branch->Inner), sourcesOf(Branch->Else));
  }

  void meetIn(Variable *Var, const std::vector<Store> &List, bool IsLoaded) {
    VariableSet Earlier;
    if (IsLoaded)
      Earlier.insert(Var);
    const bool HasChoice = llvm::any_of(List, std::mem_fn(&Store::IsOptional));
    for (const Store &Item : List) {
      if (Item.IsUpdate || !HasChoice)
        continue;
      const VariableSet Sources = sourcesOf(Item);
      meet(Sources, Earlier);
      Earlier.set_union(Sources);
    }
  }

  const VariableSet &Changed;
  llvm::MapVector<Variable *, std::vector<Store>> Stores;
  /// The variables from which each may have its value.
  std::map<Variable *, VariableSet> Holds;
};

} // namespace

VariableSet loadedInPlaceOf(const VariableSet &Changed, const Body &Statements) {
  return MergeFinder(Changed, Statements).Found;
}

} // namespace acc2cuda::analysis
