#include "Analysis/Dependence.h"

#include "Analysis/Collisions.h"
#include "Analysis/Extents.h"
#include "Analysis/Rivals.h"

namespace acc2cuda::analysis {

using namespace ir;

VariableSet sharedScalars(Loop &Loop) {
  VariableSet Found = writtenVariables(only(Loop));
  Found.remove_if([&](Variable *Var) {
    return !Var->isTracked() || findReduction(Loop.Reductions, Var) ||
           llvm::is_contained(Loop.Uncontested, Var);
  });
  return Found;
}

bool varies(const Reference &Item, const Loop &Loop, const Summary &Facts) {
  return Item.IsAnywhere || Item.Written.HasHiddenSubscript ||
         llvm::any_of(Item.Subscripts, [&](const Polynomial &Subscript) {
           return llvm::any_of(Subscript.symbols(), [&](SymbolId Id) {
             return Facts.Symbols[Id].Varies.count(&Loop) != 0;
           });
         });
}

std::vector<const Reference *> mayBeAliased(const std::vector<const Reference *> &References) {
  std::vector<Object> Written;
  std::vector<Object> All;
  for (const Reference *Item : References) {
    if (Item->Writes && !llvm::is_contained(Written, Item->Base))
      Written.push_back(Item->Base);
    if (!llvm::is_contained(All, Item->Base))
      All.push_back(Item->Base);
  }
  std::vector<const Reference *> Found;
  llvm::copy_if(References, std::back_inserter(Found), [&](const Reference *Item) {
    return llvm::any_of(llvm::is_contained(Written, Item->Base) ? All : Written,
                        [&](const Object &Other) {
                          return !(Other == Item->Base) && mayOverlap(Other, Item->Base);
                        });
  });
  return Found;
}

/// Those that the iterations of \p Loop share.
static std::vector<const Reference *> sharedReferences(Loop &Loop, const Summary &Facts) {
  std::vector<const Reference *> References = Facts.outside(only(Loop));
  llvm::erase_if(References, [&](const Reference *Item) {
    return !Item->isIn(Loop) || findReduction(Loop.Reductions, Item->Base.Var);
  });
  return References;
}

static std::string describeRivalry(const Rivals &Pair, bool IsUnderstood) {
  const std::string Name = "'" + Pair.Write->Base.Var->shownName() + "'";
  if (!IsUnderstood)
    return "the subscripts of " + Name + " are too complex to analyse";
  return Pair.Other->Writes && Pair.Write->Subscripts == Pair.Other->Subscripts
             ? "several iterations may write the same element of " + Name
             : "one iteration may use an element of " + Name + " that another writes";
}

static Independence testMemory(Loop &Loop, const Summary &Facts) {
  const std::vector<const Reference *> References = sharedReferences(Loop, Facts);
  if (llvm::none_of(References, std::mem_fn(&Reference::Writes)))
    return {};
  if (llvm::any_of(References, [](const Reference *Item) { return !Item->Base.Var; }))
    return {"it uses a pointer that may point anywhere", {}};

  Independence Result;
  const auto Require = [&](const ExprRef &Test) {
    if (!hasSame(Result.Needs.Conditions, Test))
      Result.Needs.Conditions.push_back(Test);
  };
  forEachRivalry(References, Loop, Meetings::BetweenIterations, Facts, [&](const Rivals &Pair) {
    Collisions Question(Loop, Facts);
    const IntegerSet Colliding = Question.between(*Pair.Write, *Pair.Other);
    llvm::for_each(Question.Premises, Require);
    if (Colliding.isEmpty())
      return true;
    const ExprRef Test = Question.testAgainst(Colliding, *Pair.Write, *Pair.Other);
    if (Test)
      Require(Test);
    else
      Result = {
          describeRivalry(Pair, Colliding.isKnown() && !Question.isLoose() && !isOverBudget()), {}};
    return Test != nullptr;
  });
  if (!Result.Obstacle.empty())
    return Result;
  Result.Needs.Disjoint = footprintsOf(mayBeAliased(References), Facts);
  return Result;
}

std::string obstacleIn(Loop &Loop) {
  if (exitsOf(Loop.Inner).Breaks)
    return "it may end early";
  if (hasEffects(only(Loop), &Expr::HasLastingEffects))
    return "it has effects that must stay in order";
  if (!Loop.Header.DeclaresIndex)
    return "its index is used after it";
  const VariableSet Shared = sharedScalars(Loop);
  return Shared.empty() ? "" : "'" + Shared.front()->Name + "' carries a value out of an iteration";
}

Independence testIndependence(Loop &Loop, const Summary &Facts) {
  const std::string Obstacle = obstacleIn(Loop);
  return Obstacle.empty() ? testMemory(Loop, Facts) : Independence{Obstacle, {}};
}

std::optional<std::vector<Dependence>> dependencesOf(llvm::ArrayRef<Loop *> Nest,
                                                     const Summary &Facts) {
  const std::vector<const Reference *> References = sharedReferences(*Nest.front(), Facts);
  const auto IsElsewhere = [&](const Reference *Item) {
    return !Item->Base.Var || !Item->isIn(*Nest.back());
  };
  if (llvm::any_of(Nest, [](Loop *Node) { return !obstacleIn(*Node).empty(); }) ||
      llvm::any_of(Nest.drop_back(), [](const Loop *Node) { return !Node->Privates.empty(); }) ||
      llvm::any_of(References, IsElsewhere) || !mayBeAliased(References).empty())
    return std::nullopt;
  std::vector<Dependence> Found;
  bool NeedsTest = false;
  forEachRivalry(
      References, *Nest.front(), Meetings::WithinIterationsToo, Facts, [&](const Rivals &Pair) {
        Collisions Question(*Nest.front(), Facts);
        const IntegerRelation Both = Question.iterations(Nest, *Pair.Write, *Pair.Other);
        NeedsTest = !Question.Premises.empty();
        if (const IntegerRelation Ordered = (Both | Both.reversed()).forwards(); !Ordered.isEmpty())
          Found.push_back({Pair.Write, Pair.Other, Ordered});
        return !NeedsTest;
      });
  return NeedsTest ? std::nullopt : std::optional(Found);
}

} // namespace acc2cuda::analysis
