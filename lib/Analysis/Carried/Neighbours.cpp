#include "Analysis/Carried/Neighbours.h"

#include "Analysis/Collisions.h"

namespace acc2cuda::analysis {

using namespace ir;

/// \p Loop's counter goes this way as its iterations go on.
static int directionOf(const Stmt &Loop, const Summary &Facts) {
  return Facts.Symbols[Facts.Counters.at(&Loop)].Descends ? -1 : 1;
}

std::optional<Shift> shiftFrom(const Reference &Anchor, const Reference &Item,
                               const Summary &Facts) {
  if (Anchor.IsAnywhere || Item.IsAnywhere || Anchor.Loops.size() < 2 || Anchor.Subscripts.empty())
    return std::nullopt;
  // A third loop may move the element too, which does not show in the result.
  const bool HasThird = Anchor.Loops.size() == 3 && Facts.Counters.count(Anchor.Loops.back()) != 0;
  const auto Fits = [&](llvm::ArrayRef<int> Steps) {
    return llvm::equal(
        Anchor.Subscripts, Item.Subscripts, [&](Polynomial Moved, const Polynomial &Wanted) {
          for (const auto &[Loop, Step] :
               llvm::zip(Anchor.Loops, Steps.drop_back(HasThird ? 0 : 1))) {
            const SymbolId Id = Facts.Counters.at(Loop);
            Moved = Moved.with(Id, Polynomial::symbol(Id) + Step * directionOf(*Loop, Facts));
          }
          return Moved == Wanted && !Moved.isUnwieldy();
        });
  };
  static constexpr int Nearest[] = {0, -1, 1, -2, 2, -3, 3};
  for (const int Down : Nearest)
    for (const int Across : Nearest)
      for (const int Inside : llvm::ArrayRef(Nearest).take_front(HasThird ? 7 : 1))
        if (Fits({Down, Across, Inside}))
          return Shift{Down, Across};
  return std::nullopt;
}

const Reference *firstStoreTo(const Object &Base, const Summary &Facts) {
  const auto Found = llvm::find_if(
      Facts.References, [&](const Reference &Item) { return Item.Writes && Item.Base == Base; });
  return Found == Facts.References.end() ? nullptr : &*Found;
}

std::optional<UniformDependences> uniformDependencesOf(llvm::ArrayRef<Loop *> Nest, int LeastTrips,
                                                       const Summary &Facts) {
  // Each pair is a question for isl.
  constexpr std::size_t MostReferences = 40;
  std::vector<std::pair<const Reference *, Shift>> Shifted;
  for (const Reference *Item : Facts.outside(only(*Nest.front()))) {
    const Reference *Anchor = firstStoreTo(Item->Base, Facts);
    if (!Anchor)
      continue;
    const std::optional<Shift> Own = shiftFrom(*Anchor, *Item, Facts);
    if (!Own || Shifted.size() == MostReferences)
      return std::nullopt;
    Shifted.emplace_back(Item, *Own);
  }
  UniformDependences Result;
  Collisions Question(*Nest.front(), Facts);
  std::optional<IntegerSet> Colliding;
  for (const auto &[Write, OfWrite] : Shifted) {
    for (const auto &[Other, OfOther] : Shifted) {
      if (!Write->Writes || !(Write->Base == Other->Base))
        continue;
      const Shift Distance{OfWrite.Down - OfOther.Down, OfWrite.Across - OfOther.Across};
      const IntegerSet Others =
          Question.atOtherDistances(Nest,
                                    {Distance.Down * directionOf(*Nest.front(), Facts),
                                     Distance.Across * directionOf(*Nest.back(), Facts)},
                                    *Write, *Other);
      Colliding = Colliding ? *Colliding | Others : Others;
      const int Sign = std::pair(Distance.Down, Distance.Across) < std::pair(0, 0) ? -1 : 1;
      Result.Distances.push_back({Sign * Distance.Down, Sign * Distance.Across});
    }
  }
  const ExprRef Test = Colliding ? Question.testIfLong(*Colliding, Nest, LeastTrips) : nullptr;
  if (!Test)
    return std::nullopt;
  for (const ExprRef &Premise : Question.Premises)
    if (!hasSame(Result.Tests, Premise))
      Result.Tests.push_back(Premise);
  if (!Test->constant())
    Result.Tests.push_back(code("{p}", {Test}));
  return Result;
}

} // namespace acc2cuda::analysis
