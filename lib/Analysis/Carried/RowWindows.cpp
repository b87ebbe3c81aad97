#include "Analysis/Carried/RowWindows.h"

namespace acc2cuda::analysis {

/// The distance along the row from one to the other, if they are in the same row.
static std::optional<std::int64_t> distanceInRow(llvm::ArrayRef<Polynomial> From,
                                                 llvm::ArrayRef<Polynomial> To) {
  if (From.size() != To.size() || From.drop_back() != To.drop_back())
    return std::nullopt;
  const Polynomial Difference = To.back() - From.back();
  return Difference.isUnwieldy() ? std::nullopt : Difference.constant();
}

/// Zero unless each iteration moves the reference to a neighbour in its row.
static int directionInRow(const Reference &Item, const ir::Loop &Sweep, const Summary &Facts) {
  if (!Item.Base.Var || Item.IsAnywhere || Item.Subscripts.empty() || Item.Loops.back() != &Sweep)
    return 0;
  const SymbolId Counter = Facts.Counters.at(&Sweep);
  const Polynomial Next = Polynomial::symbol(Counter) + (Facts.Symbols[Counter].Descends ? -1 : 1);
  std::vector<Polynomial> Moved;
  for (const Polynomial &Subscript : Item.Subscripts) {
    if (llvm::any_of(Subscript.symbols(), [&](SymbolId Id) {
          return Id != Counter && Facts.Symbols[Id].Varies.count(&Sweep) != 0;
        }))
      return 0;
    Moved.push_back(Subscript.with(Counter, Next));
  }
  const std::int64_t Distance = distanceInRow(Item.Subscripts, Moved).value_or(0);
  return Distance == 1 || Distance == -1 ? static_cast<int>(Distance) : 0;
}

std::vector<RowWindow> findRowWindows(const ir::Loop &Sweep, const Summary &Facts) {
  constexpr int Reach = 8;
  const std::vector<const Reference *> References = Facts.within(Sweep);
  std::vector<RowWindow> Windows;
  for (const Reference *Item : References) {
    const int Direction = directionInRow(*Item, Sweep, Facts);
    const auto Joins = [&](RowWindow &Window) {
      const Reference &First = *Window.Uses.front().Item;
      const std::optional<std::int64_t> Distance =
          First.Base == Item->Base ? distanceInRow(First.Subscripts, Item->Subscripts)
                                   : std::nullopt;
      if (!Distance || *Distance < -Reach || *Distance > Reach)
        return false;
      Window.Uses.push_back({Item, static_cast<int>(*Distance) * Direction});
      return true;
    };
    if (Direction != 0 && llvm::none_of(Windows, Joins))
      Windows.push_back({{{Item, 0}}, Direction});
  }
  for (RowWindow &Window : Windows)
    Window.IsAlone = llvm::count_if(References, [&](const Reference *Item) {
                       return Item->Base == Window.Uses.front().Item->Base;
                     }) == static_cast<std::ptrdiff_t>(Window.Uses.size());
  return Windows;
}

} // namespace acc2cuda::analysis
