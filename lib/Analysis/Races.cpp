#include "Analysis/Races.h"

#include "Analysis/Collisions.h"
#include "Analysis/Dependence.h"

#include "llvm/ADT/MapVector.h"

namespace acc2cuda::analysis {

using namespace ir;

std::optional<Rivals> findSureRace(Loop &Loop, const Summary &Facts) {
  // A warning is not worth much time.
  int QuestionsLeft = 64;
  std::vector<const Reference *> References = Facts.outside(only(Loop));
  llvm::erase_if(References, [&](const Reference *Item) {
    return !Item->isIn(Loop) || !Item->Base.Var || !Item->IsCertain || Item->IsAtomic ||
           Item->IsAnywhere || Item->IsInside || findReduction(Loop.Reductions, Item->Base.Var);
  });
  std::optional<Rivals> Found;
  forEachRivalry(References, Loop, Meetings::BetweenIterations, Facts, [&](Rivals Pair) {
    // Stores to one place may be meant, and findOverwrites has the rest.
    if (!varies(*Pair.Write, Loop, Facts) ||
        Pair.Other->Subscripts.size() != Pair.Write->Subscripts.size())
      return true;
    if (Pair.Other->Subscripts == Pair.Write->Subscripts) {
      const auto Read = llvm::find_if(References, [&](const Reference *Item) {
        return Item->Reads && Item->Base == Pair.Write->Base &&
               Item->Subscripts == Pair.Write->Subscripts;
      });
      if (Read == References.end())
        return true;
      Pair.Other = *Read;
    }
    if (Collisions(Loop, Facts).isSure(*Pair.Write, *Pair.Other))
      Found = Pair;
    return !Found && --QuestionsLeft > 0;
  });
  return Found;
}

/// The conditions that stand inside \p Loop and round \p Item, unless they always hold.
static Condition guardsWithin(const Loop &Loop, const Reference &Item) {
  const std::size_t Depth = llvm::find(Item.Loops, &Loop) - Item.Loops.begin();
  Condition Found;
  for (const Reference::Guard &Test : Item.Guards)
    if (Test.Depth > Depth && !Item.Domain.Parts[Test.Part].symbols().empty())
      Found.Parts.push_back(Item.Domain.Parts[Test.Part]);
  return Found;
}

static void addStore(const Condition &Guards, const Summary &Facts, Overwrite &Into,
                     bool &IsTestable) {
  Into.IsSure |= Guards.Parts.empty();
  IsTestable &= !Into.IsSure && Facts.areOnHost(Guards.symbols());
  if (!IsTestable)
    return;
  Formulas Sets(Facts, isOnHost);
  const IntegerSet Happens = Sets.possible(Sets.inAtoms(Guards, Instance::First));
  const IntegerSet Always = Sets.invariants();
  const ExprRef Test = Sets.test(Always - Happens, Always);
  IsTestable = Test != nullptr;
  Into.IsSure = Test && Test->constant() == 0;
  if (Test && !hasSame(Into.RuledOutBy, Test))
    Into.RuledOutBy.push_back(Test);
}

std::vector<Overwrite> findOverwrites(Loop &Loop, const Summary &Facts) {
  const auto Varies = [&](const auto &Item) {
    return llvm::any_of(Item.symbols(),
                        [&](SymbolId Id) { return Facts.Symbols[Id].Varies.count(&Loop) != 0; });
  };
  // The loop's own bounds and step are the only conditions that may depend on the iteration.
  const std::ptrdiff_t OwnConditions = Loop.Header.Step->constant() > 1 ? 3 : 2;
  VariableSet Read;
  llvm::MapVector<Variable *, std::vector<const Reference *>> Stores;
  for (const Reference *Item : Facts.outside(only(Loop))) {
    if (Item->isIn(Loop) && Item->Reads)
      Read.insert(Item->Base.Var);
    if (Item->isIn(Loop) && Item->Writes && Item->IsCertain && !Item->IsAnywhere &&
        !Item->Domain.isNeverTrue() && llvm::none_of(Item->Subscripts, Varies) &&
        !Item->Written.HasHiddenSubscript &&
        llvm::count_if(Item->Domain.Parts, Varies) <= OwnConditions)
      Stores[Item->Base.Var].push_back(Item);
  }
  std::vector<Overwrite> Found;
  for (const auto &[Var, Items] : Stores) {
    if (!Var || !Read.contains(Var) || findReduction(Loop.Reductions, Var))
      continue;
    Overwrite &New = Found.emplace_back();
    New.Var = Var;
    New.Stores = Items;
    bool IsTestable = true;
    for (const Reference *Item : Items)
      addStore(guardsWithin(Loop, *Item), Facts, New, IsTestable);
    if (New.IsSure || !IsTestable)
      New.RuledOutBy.clear();
  }
  return Found;
}

} // namespace acc2cuda::analysis
