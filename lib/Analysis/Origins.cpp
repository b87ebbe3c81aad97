#include "Analysis/Origins.h"

namespace acc2cuda::analysis {

using namespace ir;

namespace {

/// What the stores to one pointer take their values from.
struct Sources {
  VariableSet Parents;
  bool Moves = false;
  /// One takes it from memory, where it may lead to any data.
  bool Loads = false;
  /// The one parent of its declaration, if that stays the same in the pointer's scope.
  Variable *Steady = nullptr;
};

class OriginFinder {
public:
  explicit OriginFinder(const Body &Statements) : Declared(declaredVariables(Statements)) {
    forEachAccess(Statements, [&](const Access &Item) {
      if (Item.Writes && Item.What.isWholeVariable() && Item.What.Var->Ty.Kind == Type::Pointer)
        addStore(Item.Value, Pointers[Item.What.Var]);
    });
    if (!Pointers.empty())
      findSteadyParents(Statements);
  }

  std::map<Variable *, Origin> run() const {
    std::map<Variable *, Origin> Found;
    for (Variable *Var : llvm::make_first_range(Pointers))
      if (ancestryOf(Var).Moves)
        Found[Var] = originOf(Var);
    return Found;
  }

private:
  static void addParent(const Place &What, Sources &Into) {
    if (!What.Var)
      return;
    Into.Parents.insert(What.Var);
    Into.Moves |=
        What.IsAnywhere || What.IsInsideElement ||
        llvm::any_of(What.Subscripts, [](const ExprRef &Index) { return Index->constant() != 0; });
  }

  static void addStore(const ExprRef &Value, Sources &Into) {
    if (!Value)
      return;
    const Place Target = Value->Target.value_or(Place());
    addParent(Target, Into);
    // As in `up ? a + n : b`.
    for (const Access &Item : Target.Var ? std::vector<Access>() : Value->Accesses) {
      if (Item.TakesAddress)
        addParent(Item.What, Into);
      Into.Loads |= Item.Reads && !Item.What.isWholeVariable();
    }
  }

  void findSteadyParents(const Body &Statements) {
    for (auto Node = Statements.begin(); Node != Statements.end(); ++Node) {
      for (const Body *Inner : bodiesOf(**Node))
        findSteadyParents(*Inner);
      const auto *Declaration = llvm::dyn_cast<Declare>(Node->get());
      const auto *Counted = llvm::dyn_cast<Loop>(Node->get());
      const auto Entry =
          Pointers.find(Declaration && Declaration->Init           ? Declaration->Var
                        : Counted && Counted->Header.DeclaresIndex ? Counted->Header.Index
                                                                   : nullptr);
      if (Entry == Pointers.end())
        continue;
      VariableSet Others = Entry->second.Parents;
      Others.remove(Entry->first);
      if (Others.size() == 1 && !Entry->second.Loads &&
          !changedOrDeclared(Body(Node, Counted ? Node + 1 : Statements.end()))
               .contains(Others.front()))
        Entry->second.Steady = Others.front();
    }
  }

  /// Its parents are the variables from outside that \p Var may come from.
  Sources ancestryOf(Variable *Var) const {
    Sources Whole;
    VariableSet Seen;
    Seen.insert(Var);
    for (std::size_t Next = 0; Next < Seen.size(); ++Next) {
      if (!Declared.contains(Seen[Next]))
        Whole.Parents.insert(Seen[Next]);
      if (const auto Entry = Pointers.find(Seen[Next]); Entry != Pointers.end()) {
        Whole.Moves |= Entry->second.Moves;
        Whole.Loads |= Entry->second.Loads;
        Seen.insert_range(Entry->second.Parents);
      }
    }
    return Whole;
  }

  Origin originOf(Variable *Var) const {
    const Sources Whole = ancestryOf(Var);
    if (!Whole.Moves)
      return {Var, false};
    if (Whole.Parents.size() == 1 && !Whole.Loads)
      return {Whole.Parents.front(), true};
    Variable *Parent = Pointers.at(Var).Steady;
    return Parent ? originOf(Parent) : Origin();
  }

  VariableSet Declared;
  std::map<Variable *, Sources> Pointers;
};

} // namespace

std::map<Variable *, Origin> findOrigins(const Body &Statements) {
  return OriginFinder(Statements).run();
}

} // namespace acc2cuda::analysis
