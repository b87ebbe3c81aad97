// Data that a region surely overwrites before it reads any need not be copied in.
//
//   copy(a[0:n]) for (i = 0; i < n; i++) a[i] = 0;    becomes    copyout(a[0:n]) ...
#include "Analysis/Summary.h"
#include "Analysis/Values.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// Whether the stores fill all from the first element that they reach to the last.
static bool leavesNoGap(const Reference &Item, const Summary &Facts) {
  std::map<SymbolId, CounterRange> Trips = rectangleRound(Item, Facts);
  const Type *Row = Item.Base.Var->Ty.Element.get();
  Polynomial Offset = Item.Subscripts.front();
  for (const Polynomial &Subscript : llvm::drop_begin(Item.Subscripts)) {
    if (!Row->Length)
      return false;
    Offset = Offset * *Row->Length + Subscript;
    Row = Row->Element.get();
  }
  Polynomial Filled = 1;
  for (bool HasGrown = true; std::exchange(HasGrown, false);) {
    for (const auto &[Counter, Range] : Trips) {
      const Polynomial Rest = Offset - Polynomial::symbol(Counter) * Filled;
      if (llvm::is_contained(Rest.symbols(), Counter))
        continue;
      Offset = Rest;
      Filled = Filled * Range.trips();
      Trips.erase(SymbolId{Counter});
      HasGrown = true;
      break;
    }
  }
  // A section starts and ends with whole rows, and an array is mapped whole.
  const auto Elements = static_cast<std::int64_t>(Item.Base.Var->Ty.Size / Row->Size);
  const bool IsWhole =
      Item.Base.IsTarget ? Item.Subscripts.size() == 1 : Filled.constant() == Elements;
  return Trips.empty() && !Item.Loops.empty() && !(Filled == 1) && IsWhole && !Row->Element &&
         Facts.areOnHost(Offset.symbols());
}

static bool isOverwritten(Variable *Var, const Summary &Facts) {
  const Reference *First = nullptr;
  for (const Reference &Item : Facts.References) {
    if (Item.Base.Var && Item.Base.Var != Var)
      continue;
    First = First ? First : &Item;
    // A later use is of an element that the same iteration has stored.
    if (!Item.Base.Var || Item.IsAnywhere || Item.IsInside ||
        Item.Subscripts != First->Subscripts ||
        !llvm::all_of(First->Loops, [&](const Stmt *Node) { return Item.isIn(*Node); }))
      return false;
  }
  return First && !First->Reads && First->IsCertain && !First->Subscripts.empty() &&
         Var->Ty.innermost().Size != 0 && leavesNoGap(*First, Facts);
}

void dropCopies(Region &Code, PassContext &Context) {
  const Summary Facts = summarise(Code.Statements);
  const bool HasReductions =
      !Code.Reductions.empty() ||
      llvm::any_of(collect<Loop>(Code.Statements), [](const Loop *Node) {
        return !llvm::all_of(Node->Reductions, std::mem_fn(&Reduction::isScalar));
      });
  for (DataClause &Item : Code.Clauses) {
    const bool IsExact = Item.Var->Ty.Kind == Type::Array || Item.Reach == Fit::Exact;
    if (HasReductions || !Item.IsImplicit || Item.Kind != DataClause::Action::Copy || !IsExact ||
        !isOverwritten(Item.Var, Facts))
      continue;
    Item.Kind = DataClause::Action::CopyOut;
    Context.Report.remark(Code.Where,
                          "'" + Item.Var->Name +
                              "' is not copied in, since the region overwrites all of it");
  }
}

} // namespace acc2cuda::transforms
