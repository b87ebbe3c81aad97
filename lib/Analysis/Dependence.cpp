#include "Analysis/Dependence.h"

#include "Analysis/Extents.h"
#include "Analysis/IntegerSets.h"
#include "Analysis/Ranges.h"
#include "Analysis/Strides.h"

#include "llvm/Support/FormatVariadic.h"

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

VariableSet overwrittenByAll(Loop &Loop, const Summary &Facts) {
  const auto Varies = [&](const auto &Item) {
    return llvm::any_of(Item.symbols(),
                        [&](SymbolId Id) { return Facts.Symbols[Id].Varies.count(&Loop) != 0; });
  };
  // The loop's own bounds and step are the only conditions that may depend on the iteration.
  const std::ptrdiff_t OwnConditions = Loop.Header.Step->constant() > 1 ? 3 : 2;
  VariableSet Read;
  VariableSet Found;
  for (const Reference *Item : Facts.outside(only(Loop))) {
    if (Item->isIn(Loop) && Item->Reads)
      Read.insert(Item->Base.Var);
    if (Item->isIn(Loop) && Item->Writes && Item->IsCertain && !Item->IsAnywhere &&
        !Item->Domain.isNeverTrue() && llvm::none_of(Item->Subscripts, Varies) &&
        !Item->Written.HasHiddenSubscript &&
        llvm::count_if(Item->Domain.Parts, Varies) <= OwnConditions)
      Found.insert(Item->Base.Var);
  }
  Found.remove_if(
      [&](Variable *Var) { return !Read.contains(Var) || findReduction(Loop.Reductions, Var); });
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

namespace {

/// Asks when two different iterations of one loop touch the same element.
class Collisions {
public:
  Collisions(Loop &Tested, const Summary &Facts)
      : Tested(Tested), Facts(Facts), IsShared([Inside = loopsIn(Tested)](const Symbol &Item) {
          return llvm::none_of(Item.Varies, [&](const Stmt *Loop) { return Inside.count(Loop); });
        }),
        Sets(Facts, IsShared) {}

  /// The host values for which they may.
  IntegerSet between(const Reference &First, const Reference &Second) {
    std::string Constraint = inDomains(First, Second) + " and " + differ();
    if (!First.IsAnywhere && !Second.IsAnywhere)
      for (const auto &[Left, Right] : llvm::zip(First.Subscripts, Second.Subscripts))
        Constraint += " and " + mayBeEqual(First, Left, Second, Right);
    const IntegerSet Possible = Sets.possible(Constraint);
    return Possible & Sets.invariants();
  }

  /// Whether they do, whatever the host's values are, unless those make the loops short.
  bool isSure(const Reference &First, const Reference &Second) {
    std::string Constraint = inDomains(First, Second) + " and " + differ();
    for (const auto &[Left, Right] : llvm::zip(First.Subscripts, Second.Subscripts)) {
      const std::vector<Stride> Strides = stridesOf({Left, Right}, Facts, IsShared);
      for (const auto &[A, B] :
           llvm::zip(coordinates(Left, Strides), coordinates(Right, Strides))) {
        if (!isLinear(A, Facts.Symbols) || !isLinear(B, Facts.Symbols))
          return false;
        const std::string Earlier = Sets.text(A, Instance::First);
        Constraint += " and " + Earlier + " = " + Sets.text(B, Instance::Second);
      }
    }
    const IntegerSet Colliding = Sets.possible(Constraint);
    if (!isLinear(First.Domain, Facts.Symbols) || !isLinear(Second.Domain, Facts.Symbols) ||
        Colliding.isEmpty())
      return false;
    const IntegerSet Busy = busy(First) & busy(Second);
    const IntegerSet Usual = Busy.isEmpty() ? Sets.possible("true") : Busy;
    return ((Usual & Sets.invariants()) - Colliding).isEmpty();
  }

  /// A test that rules out \p Colliding. Null if only short loops would pass it.
  ExprRef testAgainst(const IntegerSet &Colliding, const Reference &Write, const Reference &Other) {
    const IntegerSet Busy = busy(Write) & busy(Other);
    const IntegerSet Always = Sets.invariants();
    if (((Busy & Always) - Colliding).isEmpty())
      return nullptr;
    return Sets.test(Always - Colliding, Always);
  }

  /// What the host must find true for the answers to hold.
  std::vector<ExprRef> Premises;

private:
  static LoopSet loopsIn(Loop &Outer) {
    LoopSet Found;
    walk(only(Outer), [&](Stmt &Node) { Found.insert(&Node); });
    return Found;
  }

  std::string counter(const Stmt &Loop, Instance Which) {
    return Sets.text(Polynomial::symbol(Facts.Counters.at(&Loop)), Which);
  }

  std::string apart(const Stmt &Loop, int Distance) {
    return counter(Loop, Instance::First) + " >= " + counter(Loop, Instance::Second) + " + " +
           std::to_string(Distance);
  }

  std::string differ() {
    const std::string Later = apart(Tested, 1);
    return "(" + Later + " or " + counter(Tested, Instance::Second) + " > " +
           counter(Tested, Instance::First) + ")";
  }

  std::string inDomains(const Reference &First, const Reference &Second) {
    const std::string Earlier = Sets.text(First.Domain, Instance::First);
    return Earlier + " and " + Sets.text(Second.Domain, Instance::Second);
  }

  /// The host values for which each loop round \p Item has several iterations.
  IntegerSet busy(const Reference &Item) {
    std::string Constraint = inDomains(Item, Item) + " and " + apart(Tested, 16);
    for (const Stmt *Loop : Item.Loops)
      if (Facts.Counters.count(Loop) != 0 && !IsShared(Facts.Symbols[Facts.Counters.at(Loop)]))
        Constraint += " and " + apart(*Loop, 1);
    return Sets.possible(Constraint);
  }

  /// Numbers that wrap round to the same subscript are equal, unless they are a whole lap apart.
  std::string mayBeEqual(const Reference &First, const Polynomial &Left, const Reference &Second,
                         const Polynomial &Right) {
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

  /// A linear condition that holds at least when the two subscripts are equal.
  std::string mayBeEqual(const Polynomial &Left, const Polynomial &Right) {
    const std::vector<Stride> Strides = stridesOf({Left, Right}, Facts, IsShared);
    if (Strides.size() > 5 || Left.isUnwieldy() || Right.isUnwieldy())
      return "true";
    std::vector<std::string> Differences;
    for (const auto &[A, B] : llvm::zip(coordinates(Left, Strides), coordinates(Right, Strides))) {
      const std::string Minuend = Sets.text(A, Instance::First);
      Differences.push_back(Minuend + " - " + Sets.text(B, Instance::Second));
    }
    std::vector<std::string> Ratios;
    for (const auto &[Low, High] : llvm::zip(Strides, llvm::drop_begin(Strides))) {
      const std::optional<Monomial> Ratio = quotient(High.Product, Low.Product);
      if (!Ratio)
        return "true";
      Ratios.push_back(Sets.text({High.Factor / Low.Factor, *Ratio}, Instance::First));
    }
    return mayAddUpTo(0, Differences, Ratios);
  }

  /// With D the first difference, R the first ratio and H the like sum of the others, covers
  /// D + R * H = Total. H is tried as 0, 1 and -1; beyond those, D must be at least 2 * R away.
  static std::string mayAddUpTo(int Total, llvm::ArrayRef<std::string> Differences,
                                llvm::ArrayRef<std::string> Ratios) {
    if (Ratios.empty())
      return llvm::formatv("{0} = {1}", Total, Differences.front());
    const auto Higher = [&](int Value) {
      return mayAddUpTo(Value, Differences.drop_front(), Ratios.drop_front());
    };
    return llvm::formatv("(({0} = {1} and {3}) or ({0} = {1} + {2} and {4}) or "
                         "({0} = {1} - {2} and {5}) or {0} >= {1} + 2*{2} or {0} <= {1} - 2*{2})",
                         Total, Differences.front(), Ratios.front(), Higher(0), Higher(1),
                         Higher(-1));
  }

  Loop &Tested;
  const Summary &Facts;
  SymbolTest IsShared;
  Formulas Sets;
};

} // namespace

static bool areDifferentMembers(const Reference &First, const Reference &Second) {
  return !First.IsAnywhere && !Second.IsAnywhere && !First.Member.empty() &&
         !Second.Member.empty() && First.Member != Second.Member;
}

static bool haveSameElements(const Reference &First, const Reference &Second) {
  return First.Base == Second.Base && First.Subscripts == Second.Subscripts;
}

static Independence testMemory(Loop &Loop, const Summary &Facts) {
  std::vector<const Reference *> References = Facts.outside(only(Loop));
  llvm::erase_if(References, [&](const Reference *Item) {
    return !Item->isIn(Loop) || findReduction(Loop.Reductions, Item->Base.Var);
  });
  if (llvm::none_of(References, std::mem_fn(&Reference::Writes)))
    return {};
  if (llvm::any_of(References, [](const Reference *Item) { return !Item->Base.Var; }))
    return {"it uses a pointer that may point anywhere", {}};

  Independence Result;
  const auto Require = [&](const ExprRef &Test) {
    if (!hasSame(Result.Needs.Conditions, Test))
      Result.Needs.Conditions.push_back(Test);
  };
  for (const auto &[Position, Write] : llvm::enumerate(References)) {
    if (!Write->Writes)
      continue;
    for (const auto &[OtherPosition, Other] : llvm::enumerate(References)) {
      if (!(Other->Base == Write->Base) || (Other->Writes && OtherPosition < Position) ||
          areDifferentMembers(*Write, *Other) ||
          (Write->AtomicFold && Write->AtomicFold == Other->AtomicFold))
        continue;
      Collisions Pair(Loop, Facts);
      const IntegerSet Colliding = Pair.between(*Write, *Other);
      llvm::for_each(Pair.Premises, Require);
      if (Colliding.isEmpty())
        continue;
      const ExprRef Test = Pair.testAgainst(Colliding, *Write, *Other);
      const std::string Name = "'" + Write->Base.Var->Name + "'";
      if (!Test)
        return {Other->Writes && haveSameElements(*Write, *Other)
                    ? "several iterations may write the same element of " + Name
                    : "one iteration may use an element of " + Name + " that another writes",
                {}};
      Require(Test);
    }
  }
  Result.Needs.Disjoint = footprintsOf(mayBeAliased(References), Facts);
  return Result;
}

std::optional<Race> findSureRace(Loop &Loop, const Summary &Facts) {
  // A warning is not worth much time.
  int QuestionsLeft = 64;
  std::vector<const Reference *> References = Facts.outside(only(Loop));
  llvm::erase_if(References, [&](const Reference *Item) {
    return !Item->isIn(Loop) || !Item->Base.Var || !Item->IsCertain || Item->IsAtomic ||
           Item->IsAnywhere || Item->IsInside || findReduction(Loop.Reductions, Item->Base.Var);
  });
  for (const Reference *Write : References) {
    // Stores to one place may be meant, and overwrittenByAll finds the rest.
    if (!Write->Writes || !varies(*Write, Loop, Facts))
      continue;
    for (const Reference *Other : References)
      if (Other->Base == Write->Base && Other->Subscripts.size() == Write->Subscripts.size() &&
          (Other->Reads || !haveSameElements(*Write, *Other)) && --QuestionsLeft >= 0 &&
          Collisions(Loop, Facts).isSure(*Write, *Other))
        return Race{Write, Other};
  }
  return std::nullopt;
}

Independence testIndependence(Loop &Loop, const Summary &Facts) {
  if (exitsOf(Loop.Inner).Breaks)
    return {"it may end early", {}};
  if (hasEffects(only(Loop)))
    return {"it has effects that must stay in order", {}};
  if (!Loop.Header.DeclaresIndex)
    return {"its index is used after it", {}};
  if (const VariableSet Shared = sharedScalars(Loop); !Shared.empty())
    return {"'" + Shared.front()->Name + "' carries a value out of an iteration", {}};
  return testMemory(Loop, Facts);
}

} // namespace acc2cuda::analysis
