#include "Analysis/Rivals.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Sequence.h"

#include <numeric>

namespace acc2cuda::analysis {

using namespace ir;

SymbolTest isSteadyIn(Loop &Outer) {
  LoopSet Inside;
  walk(only(Outer), [&](Stmt &Node) { Inside.insert(&Node); });
  return [Inside](const Symbol &Item) {
    return llvm::none_of(Item.Varies, [&](const Stmt *Loop) { return Inside.count(Loop); });
  };
}

namespace {

/// A subscript as `Moving + Steady + Offset`.
struct Split {
  Polynomial Moving, Steady;
  std::int64_t Offset = 0;
  /// The greatest number that divides Moving.
  std::int64_t Step = 0;
  /// Moving is a multiple of the loop's counter.
  bool FollowsCounter = false;
  /// The subscript is too large for these parts to be of use.
  bool IsWhole = false;
};

/// Stands for all references that touch the same elements at the same times.
struct Distinct {
  const Reference *Item;
  std::vector<Split> Subscripts;
  std::string Domain;
};

} // namespace

static Split split(const Polynomial &Subscript, SymbolId Counter, const Summary &Facts,
                   const SymbolTest &IsSteady) {
  Split Parts;
  Parts.IsWhole = Subscript.isUnwieldy();
  for (const auto &[Product, Coefficient] : Subscript.terms()) {
    Parts.IsWhole |= !llvm::isInt<60>(Coefficient);
    if (Product.empty()) {
      Parts.Offset = Coefficient;
    } else if (llvm::all_of(Product, [&](SymbolId Id) { return IsSteady(Facts.Symbols[Id]); })) {
      Parts.Steady = Parts.Steady + Polynomial(Coefficient, Product);
    } else {
      Parts.Moving = Parts.Moving + Polynomial(Coefficient, Product);
      Parts.Step = Parts.IsWhole ? 1 : std::gcd(Parts.Step, Coefficient);
    }
  }
  Parts.FollowsCounter =
      Parts.Moving.terms().size() == 1 && Parts.Moving.terms().count({Counter}) != 0;
  return Parts;
}

static bool areComparable(const Split &First, const Split &Second) {
  return !First.IsWhole && !Second.IsWhole && First.Steady == Second.Steady;
}

static bool areNeverEqual(const Split &First, const Split &Second) {
  if (!areComparable(First, Second))
    return false;
  const std::int64_t Step = std::gcd(First.Step, Second.Step);
  const std::int64_t Gap = First.Offset - Second.Offset;
  return (Step == 0 ? Gap : Gap % Step) != 0;
}

/// Whether each iteration has its own run of values at \p Position, in which all of them stay.
static bool isOwnedByIteration(llvm::ArrayRef<const Distinct *> Group, std::size_t Position) {
  const Split &First = Group.front()->Subscripts[Position];
  std::int64_t Least = First.Offset;
  std::int64_t Most = First.Offset;
  for (const Distinct *Member : Group) {
    if (Position >= Member->Subscripts.size())
      return false;
    const Split &Other = Member->Subscripts[Position];
    if (!Other.FollowsCounter || !areComparable(First, Other) || !(First.Moving == Other.Moving))
      return false;
    Least = std::min(Least, Other.Offset);
    Most = std::max(Most, Other.Offset);
  }
  return Most - Least < First.Step;
}

static bool areOwnedByIteration(llvm::ArrayRef<const Distinct *> Group) {
  return llvm::any_of(llvm::seq(Group.front()->Subscripts.size()),
                      [&](std::size_t Position) { return isOwnedByIteration(Group, Position); });
}

static bool mayConflict(const Distinct &Write, const Distinct &Other) {
  const Reference &First = *Write.Item;
  const Reference &Second = *Other.Item;
  const bool AreDifferentMembers = !First.IsAnywhere && !Second.IsAnywhere &&
                                   !First.Member.empty() && !Second.Member.empty() &&
                                   First.Member != Second.Member;
  return !AreDifferentMembers && (!First.AtomicFold || First.AtomicFold != Second.AtomicFold) &&
         llvm::none_of(llvm::zip(Write.Subscripts, Other.Subscripts),
                       [](const auto &Pair) { return std::apply(areNeverEqual, Pair); });
}

/// The same for pairs whose subscripts are equal in the same iterations.
static std::string questionOf(const Distinct &Write, const Distinct &Other) {
  std::string Key = Write.Domain + Other.Domain;
  for (const auto &[Left, Right] : llvm::zip(Write.Subscripts, Other.Subscripts))
    Key += "[" + Left.Moving.key() + "=" + Right.Moving.key() + "+" +
           (Right.Steady - Left.Steady + Right.Offset - Left.Offset).key() +
           (Left.IsWhole || Right.IsWhole ? "?]" : "]");
  return Key;
}

/// A reference that may be anywhere gets no subscripts.
static std::vector<Distinct> distinctAmong(const std::vector<const Reference *> &References,
                                           Loop &Loop, const Summary &Facts) {
  const SymbolTest IsSteady = isSteadyIn(Loop);
  std::map<std::string, std::size_t> Positions;
  std::vector<Distinct> Found;
  for (const Reference *Item : References) {
    Distinct New{Item, {}, Item->Domain.key()};
    std::string Key = New.Domain + Item->Member + (Item->IsAnywhere ? "*" : ".") +
                      (Item->AtomicFold ? spelling(*Item->AtomicFold) : "");
    for (const Polynomial &Subscript : Item->Subscripts)
      Key += "[" + Subscript.key() + (Subscript.isUnwieldy() ? "?]" : "]");
    if (const auto [Entry, IsNew] = Positions.try_emplace(Key, Found.size()); !IsNew) {
      const Reference *&Kept = Found[Entry->second].Item;
      Kept = Item->Writes && !Kept->Writes ? Item : Kept;
      continue;
    }
    for (const Polynomial &Subscript :
         llvm::ArrayRef(Item->Subscripts)
             .take_front(Item->IsAnywhere ? 0 : Item->Subscripts.size()))
      New.Subscripts.push_back(split(Subscript, Facts.Counters.at(&Loop), Facts, IsSteady));
    Found.push_back(std::move(New));
  }
  return Found;
}

/// For the references to one object. Returns false if \p Visit has.
static bool visitPairs(const std::vector<Distinct> &Group, Meetings Wanted,
                       llvm::function_ref<bool(const Rivals &)> Visit) {
  const bool IgnoresOwned = Wanted == Meetings::BetweenIterations;
  if (IgnoresOwned && areOwnedByIteration(llvm::to_vector(llvm::make_pointer_range(Group))))
    return true;
  std::set<std::string> Asked;
  for (const Distinct &Write : Group) {
    if (!Write.Item->Writes)
      continue;
    for (const Distinct &Other : Group)
      if ((!Other.Item->Writes || &Other >= &Write) && mayConflict(Write, Other) &&
          (!IgnoresOwned || !areOwnedByIteration({&Write, &Other})) &&
          Asked.insert(questionOf(Write, Other)).second && !Visit({Write.Item, Other.Item}))
        return false;
  }
  return true;
}

std::vector<std::vector<const Reference *>>
byWrittenObject(const std::vector<const Reference *> &References) {
  llvm::MapVector<std::pair<Variable *, unsigned>, std::vector<const Reference *>> Objects;
  for (const Reference *Item : References)
    Objects[{Item->Base.Var, Item->Base.IsTarget}].push_back(Item);
  std::vector<std::vector<const Reference *>> Found;
  for (std::vector<const Reference *> &Group : llvm::make_second_range(Objects))
    if (llvm::any_of(Group, std::mem_fn(&Reference::Writes)))
      Found.push_back(std::move(Group));
  return Found;
}

void forEachRivalry(const std::vector<const Reference *> &References, Loop &Loop, Meetings Wanted,
                    const Summary &Facts, llvm::function_ref<bool(const Rivals &)> Visit) {
  for (const std::vector<const Reference *> &Group : byWrittenObject(References))
    if (!visitPairs(distinctAmong(Group, Loop, Facts), Wanted, Visit))
      return;
}

} // namespace acc2cuda::analysis
