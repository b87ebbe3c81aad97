#include "Analysis/Collisions.h"

#include "Analysis/Extents.h"
#include "Analysis/Ranges.h"
#include "Analysis/Rivals.h"

namespace acc2cuda::analysis {

using namespace ir;

Collisions::Collisions(Loop &Tested, const Summary &Facts)
    : Tested(Tested), Facts(Facts), IsShared(isSteadyIn(Tested)), Sets(Facts, IsShared) {}

IntegerSet Collisions::between(const Reference &First, const Reference &Second) {
  const IntegerSet Possible = Sets.possible(Condition::all({mayMeet(First, Second), differ()}));
  return Possible & Sets.invariants();
}

IntegerSet Collisions::atOtherDistances(llvm::ArrayRef<Loop *> Nest, llvm::ArrayRef<int> Distances,
                                        const Reference &First, const Reference &Second) {
  Condition Differs = Condition::any({});
  for (const auto &[Node, Distance] : llvm::zip(Nest, Distances))
    Differs.Parts.push_back(Condition::unequal(counter(*Node, Instance::First) + Distance,
                                               counter(*Node, Instance::Second)));
  const IntegerSet Possible = Sets.possible(Condition::all({mayMeet(First, Second), Differs}));
  return Possible & Sets.invariants();
}

bool Collisions::isSure(const Reference &First, const Reference &Second) {
  Condition Constraint = Condition::all({inDomains(First, Second), differ()});
  for (const auto &[Left, Right] : llvm::zip(First.Subscripts, Second.Subscripts)) {
    const std::vector<Stride> Strides = stridesOf({Left, Right}, Facts, IsShared);
    for (const auto &[A, B] : llvm::zip(coordinates(Left, Strides), coordinates(Right, Strides))) {
      if (!isLinear(A, Facts.Symbols) || !isLinear(B, Facts.Symbols) ||
          difference(A, B).isUnwieldy())
        return false;
      Constraint.Parts.push_back(Condition::equal(difference(A, B), 0));
    }
  }
  const IntegerSet Colliding = Sets.possible(Constraint);
  if (!isLinear(First.Domain, Facts.Symbols) || !isLinear(Second.Domain, Facts.Symbols) ||
      Colliding.isEmpty())
    return false;
  const IntegerSet Busy = busy(First) & busy(Second);
  const IntegerSet Usual = Busy.isEmpty() ? Sets.always() : Busy;
  return ((Usual & Sets.invariants()) - Colliding).isEmpty() && !isLoose();
}

ExprRef Collisions::testAgainst(const IntegerSet &Colliding, const Reference &Write,
                                const Reference &Other) {
  const IntegerSet Busy = busy(Write) & busy(Other);
  const IntegerSet Always = Sets.invariants();
  if (((Busy & Always) - Colliding).isEmpty())
    return nullptr;
  return Sets.test(Always - Colliding, Always);
}

ExprRef Collisions::testIfLong(const IntegerSet &Colliding, llvm::ArrayRef<Loop *> Nest,
                               int LeastTrips) {
  Condition AreLong;
  for (const Loop *Node : Nest)
    if (const auto &Ends = Facts.Symbols[Facts.Counters.at(Node)].Ends;
        Ends && isLinear(Ends->second - Ends->first, Facts.Symbols))
      AreLong.Parts.push_back(Condition::atMost(Ends->first + (LeastTrips - 1), Ends->second));
  const IntegerSet Known =
      Sets.possible(Sets.inAtoms(AreLong, Instance::First)) & Sets.invariants();
  if ((Known & Colliding).isEmpty())
    return constant(1);
  return (Known - Colliding).isEmpty() ? nullptr : Sets.test(Known - Colliding, Known);
}

IntegerRelation Collisions::iterations(llvm::ArrayRef<Loop *> Nest, const Reference &First,
                                       const Reference &Second) {
  std::vector<Polynomial> From;
  std::vector<Polynomial> To;
  for (const Loop *Node : Nest) {
    const Polynomial Sign = Facts.Symbols[Facts.Counters.at(Node)].Descends ? -1 : 1;
    From.push_back(Sign * counter(*Node, Instance::First));
    To.push_back(Sign * counter(*Node, Instance::Second));
  }
  return Sets.pairs(From, To, mayMeet(First, Second));
}

Polynomial Collisions::counter(const Stmt &Loop, Instance Which) {
  return Sets.inAtoms(Polynomial::symbol(Facts.Counters.at(&Loop)), Which);
}

Condition Collisions::apart(const Stmt &Loop, int Distance) {
  const Polynomial Later = counter(Loop, Instance::First);
  return Condition::atMost(counter(Loop, Instance::Second) + Distance, Later);
}

Condition Collisions::differ() {
  const Polynomial One = counter(Tested, Instance::First);
  return Condition::unequal(counter(Tested, Instance::Second), One);
}

Condition Collisions::inDomains(const Reference &First, const Reference &Second) {
  return Condition::all(
      {Sets.inAtoms(First.Domain, Instance::First), Sets.inAtoms(Second.Domain, Instance::Second)});
}

Condition Collisions::mayMeet(const Reference &First, const Reference &Second) {
  Condition Constraint = inDomains(First, Second);
  if (!First.IsAnywhere && !Second.IsAnywhere)
    for (const auto &[Left, Right] : llvm::zip(First.Subscripts, Second.Subscripts))
      Constraint.Parts.push_back(mayBeEqual(First, Left, Second, Right));
  return Constraint;
}

/// The host values for which each loop round \p Item has several iterations.
IntegerSet Collisions::busy(const Reference &Item) {
  Condition Constraint = Condition::all({inDomains(Item, Item), apart(Tested, 16)});
  for (const Stmt *Loop : Item.Loops)
    if (Facts.Counters.count(Loop) != 0 && !IsShared(Facts.Symbols[Facts.Counters.at(Loop)]))
      Constraint.Parts.push_back(apart(*Loop, 1));
  return Sets.possible(Constraint);
}

Polynomial Collisions::difference(const Polynomial &InFirst, const Polynomial &InSecond) {
  const Polynomial Minuend = Sets.inAtoms(InFirst, Instance::First);
  return Minuend - Sets.inAtoms(InSecond, Instance::Second);
}

/// Numbers that wrap round to the same subscript are equal, unless they are a whole lap apart.
Condition Collisions::mayBeEqual(const Reference &First, const Polynomial &Left,
                                 const Reference &Second, const Polynomial &Right) {
  const auto [A, OfLeft] = unwrapped(Left, Facts.Symbols);
  const auto [B, OfRight] = unwrapped(Right, Facts.Symbols);
  const Type *Ty = !OfLeft || (OfRight && OfRight->Size < OfLeft->Size) ? OfRight : OfLeft;
  if (!Ty)
    return mayBeEqual(Left, Right);
  Polynomial Common;
  for (const auto &Term : A.terms())
    if (llvm::is_contained(B.terms(), Term) &&
        llvm::all_of(Term.first, [&](SymbolId Id) { return IsShared(Facts.Symbols[Id]); }))
      Common = Common + Polynomial(Term.second, Term.first);
  const Interval OfA = rangeOf(A - Common, Facts.Symbols);
  const Interval OfB = rangeOf(B - Common, Facts.Symbols);
  if (std::max(OfA.Most - OfB.Least, OfB.Most - OfA.Least) <=
      rangeOf(*Ty).Most - rangeOf(*Ty).Least)
    return mayBeEqual(A, B);
  const ExprRef One = spanOf(A - Common, First, Facts);
  const ExprRef Other = spanOf(B - Common, Second, Facts);
  if (!One || !Other)
    return mayBeEqual(Left, Right);
  Premises.push_back(call("acc2cuda::staysDistinct<" + Ty->Name + ">",
                          {areSame(One, Other) ? One : code("{p} | {p}", {One, Other})}));
  return mayBeEqual(A, B);
}

/// With D the first difference, R the first ratio and H the like sum of the others, covers
/// D + R * H = Total. H is tried as 0, 1 and -1; beyond those, D must be at least 2 * R away.
static Condition mayAddUpTo(int Total, llvm::ArrayRef<Polynomial> Differences,
                            llvm::ArrayRef<Polynomial> Ratios) {
  const Polynomial Excess = Differences.front() - Total;
  if (Ratios.empty())
    return Condition::equal(Excess, 0);
  const Polynomial &Ratio = Ratios.front();
  Condition Cases = Condition::any({});
  for (const int Higher : {0, -1, 1})
    Cases.Parts.push_back(
        Condition::all({Condition::equal(Excess + Ratio * Higher, 0),
                        mayAddUpTo(Higher, Differences.drop_front(), Ratios.drop_front())}));
  Cases.Parts.push_back(Condition::atMost(Ratio * 2, Excess));
  Cases.Parts.push_back(Condition::atMost(Excess, Ratio * -2));
  return Cases;
}

/// A linear condition that holds at least when the two subscripts are equal.
Condition Collisions::mayBeEqual(const Polynomial &Left, const Polynomial &Right) {
  const std::vector<Stride> Strides = stridesOf({Left, Right}, Facts, IsShared);
  if (Strides.size() > 5 || Left.isUnwieldy() || Right.isUnwieldy())
    return {};
  std::vector<Polynomial> Differences;
  for (const auto &[A, B] : llvm::zip(coordinates(Left, Strides), coordinates(Right, Strides)))
    Differences.push_back(difference(A, B));
  std::vector<Polynomial> Ratios;
  for (const auto &[Low, High] : llvm::zip(Strides, llvm::drop_begin(Strides))) {
    const std::optional<Monomial> Ratio = quotient(High.Product, Low.Product);
    if (!Ratio)
      return {};
    Ratios.push_back(Sets.inAtoms({High.Factor / Low.Factor, *Ratio}, Instance::First));
  }
  return mayAddUpTo(0, Differences, Ratios);
}

} // namespace acc2cuda::analysis
