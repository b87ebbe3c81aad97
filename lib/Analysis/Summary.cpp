#include "Analysis/Summary.h"

#include "Analysis/Ranges.h"
#include "Analysis/Values.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::analysis {

using namespace ir;

bool mayOverlap(const Object &First, const Object &Second) {
  if (!First.Var || !Second.Var)
    return true;
  const auto IsLocal = [](const Object &Item) { return !Item.IsTarget && !Item.Var->IsOuter; };
  const auto HasOwnMemory = [](const Object &Item) {
    return Item.IsTarget ? Item.Var->Ty.IsRestrict : !Item.Var->IsAlias;
  };
  return !IsLocal(First) && !IsLocal(Second) && !(HasOwnMemory(First) && HasOwnMemory(Second));
}

bool isLinear(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  const auto IsOnHost = [&](SymbolId Id) { return isOnHost(Symbols[Id]); };
  return !Number.isUnwieldy() &&
         llvm::all_of(llvm::make_first_range(Number.terms()), [&](const Monomial &Product) {
           return llvm::all_of(Product, IsOnHost) ||
                  (Product.size() == 1 &&
                   (Symbols[Product.front()].Counts || Symbols[Product.front()].IsDetermined));
         });
}

bool isLinear(const Condition &Test, const std::vector<Symbol> &Symbols) {
  return isLinear(Test.Value, Symbols) &&
         llvm::all_of(Test.Parts, [&](const Condition &Part) { return isLinear(Part, Symbols); });
}

bool hasTooManyCases(const Condition &Test, const std::vector<Symbol> &Symbols) {
  constexpr double MostCases = 1 << 18;
  double Cases = Test.cases();
  llvm::SetVector<SymbolId> Reached;
  Reached.insert_range(Test.symbols());
  for (std::size_t Next = 0; Next < Reached.size() && Cases <= MostCases; ++Next) {
    if (const Symbol &Item = Symbols[Reached[Next]]; !isOnHost(Item)) {
      Cases *= Item.Definition.cases();
      Reached.insert_range(Item.Definition.symbols());
    }
  }
  return Cases > MostCases;
}

std::vector<const Reference *> Summary::within(const Stmt &Loop) const {
  std::vector<const Reference *> Found;
  for (const Reference &Item : References)
    if (Item.isIn(Loop))
      Found.push_back(&Item);
  return Found;
}

std::vector<const Reference *> Summary::outside(const Body &Statements) const {
  const VariableSet Declared = declaredVariables(Statements);
  std::vector<const Reference *> Found;
  for (const Reference &Item : References)
    if (!Declared.contains(Item.Base.Var))
      Found.push_back(&Item);
  return Found;
}

namespace {

class Summariser {
public:
  explicit Summariser(const Body &Root) : Known(Root, Result.Symbols) {
    body(Root);
    blameLeakedObjects();
    Result.WideTests = std::move(Known.WideTests);
  }

  Summary Result;

private:
  /// What holds at the current point.
  struct Context {
    std::vector<Condition> Domain;
    std::vector<Reference::Guard> Guards;
    bool IsCertain = true;
  };

  void assume(const Consequence &Fact, Context &Into) const {
    Into.Domain.push_back(Fact.Holds);
    Into.IsCertain &= Fact.IsExact;
    if (hasTooManyCases(Condition::all(Into.Domain), Result.Symbols)) {
      Into.Domain.pop_back();
      Into.IsCertain = false;
    } else {
      Into.Guards.push_back({Into.Domain.size() - 1, Known.Loops.size()});
    }
  }

  void body(const Body &Statements) {
    const llvm::SaveAndRestore Restored(Here);
    for (const StmtRef &Node : Statements) {
      const llvm::SaveAndRestore Entered(Current, Node.get());
      llvm::TypeSwitch<Stmt *>(Node.get())
          .Case<Leaf, Declare, If, Repeat, Loop>([&](auto *Typed) { statement(*Typed); })
          .Default([&](Stmt *Other) {
            body(Other->Inner);
            Here.IsCertain &= !exitsOf({Node}).any();
          });
    }
  }

  void access(const Access &Item) {
    Variable *Var = Item.What.Var;
    if (Var && !Item.What.IsTarget && Var->isTracked()) {
      if (Item.Writes)
        store(Item);
      return;
    }
    Reference New;
    static_cast<Element &>(New) = Known.element(Item.What);
    if (Item.TakesAddress && New.Base.Var && !llvm::is_contained(Leaked, New.Base))
      Leaked.push_back(New.Base);
    if (!Item.Reads && !Item.Writes)
      return;
    Context Guarded = Here;
    for (const ExprRef &Guard : Item.Guards)
      assume(Known.test(Guard, true), Guarded);
    New.Where = Item.Where;
    New.Statement = Current;
    New.Guards = Guarded.Guards;
    New.Written = Item.What;
    New.Reads = Item.Reads;
    New.Writes = Item.Writes;
    New.IsAtomic = Item.IsAtomic;
    New.IsConditional = Item.IsConditional;
    New.AtomicFold = Item.IsAtomic ? Item.Update : std::nullopt;
    New.Loops = Known.Loops;
    New.Domain = Condition::all(Guarded.Domain);
    New.IsCertain = Guarded.IsCertain && (!Item.IsConditional || !Item.Guards.empty());
    Result.References.push_back(std::move(New));
  }

  void store(const Access &Item) {
    if (!Item.IsConditional) {
      Known.assign(Item.What.Var, Item.Value);
      return;
    }
    const Values::State Before = Known.Current;
    Known.assign(Item.What.Var, Item.Value);
    Known.merge({{}, false}, Before, {{}, false});
  }

  void expression(const ExprRef &Code) {
    for (const Access &Item : Code->Accesses)
      access(Item);
  }

  /// Code that may run its parts in any order, and any number of times.
  void tangle(Stmt &Node) {
    const llvm::SaveAndRestore Restored(Here);
    Here.IsCertain = false;
    Known.Loops.push_back(&Node);
    Known.forgetChanges(only(Node));
    for (const ExprRef *Code : expressionsOf(Node)) {
      for (const Access &Item : (*Code)->Accesses) {
        access(Item);
        if (Item.Writes && Item.What.isWholeVariable() && Item.What.Var->isTracked())
          Known.forgetChanges(only(Node));
      }
    }
    body(Node.Inner);
    Known.Loops.pop_back();
    Known.forgetChanges(only(Node));
  }

  void statement(Leaf &Node) {
    if (Node.IsWhole || !Node.Locals.empty())
      tangle(Node);
    else
      expression(Node.Code);
    Here.IsCertain &= !Node.Breaks && !Node.Continues;
  }

  void statement(Repeat &Node) { tangle(Node); }

  /// Every use of such a reference is seen as a use of the place, so it passes no address on.
  bool bindsKnownPlace(const Declare &Node) {
    return Node.Init && Node.Var->Ty.Kind == Type::Reference && Node.Var->isTracked() &&
           Known.Current[Node.Var].Target.Base.Var &&
           llvm::count_if(Node.Init->Accesses, std::mem_fn(&Access::TakesAddress)) == 1;
  }

  void statement(Declare &Node) {
    const std::size_t LeakedBefore = Leaked.size();
    if (Node.Init)
      expression(Node.Init);
    else if (Node.Var->isTracked())
      Known.assign(Node.Var, nullptr);
    if (bindsKnownPlace(Node))
      Leaked.resize(LeakedBefore);
  }

  void branch(const Body &Statements, const Consequence &Taken) {
    const llvm::SaveAndRestore Restored(Here);
    assume(Taken, Here);
    body(Statements);
  }

  void statement(If &Node) {
    expression(Node.Condition);
    const Consequence Taken = Known.test(Node.Condition, true);
    const Consequence Skipped = Known.test(Node.Condition, false);
    Values::State Other = Known.Current;
    branch(Node.Inner, Taken);
    std::swap(Other, Known.Current);
    branch(Node.Else, Skipped);
    Known.merge(Skipped, Other, Taken);
    if (!Node.Inner.empty() && llvm::isa<Jump>(*Node.Inner.back()) && !exitsOf(Node.Else).any())
      assume(Skipped, Here);
    else
      Here.IsCertain &= !exitsOf(only(Node)).any();
  }

  /// The value before which the index stops. A loop whose test never fails goes on to a `break`.
  Polynomial endOf(const Loop &Node, const Polynomial &First) {
    using C = Condition;
    const LoopHeader &Header = Node.Header;
    const std::int64_t Sign = Header.CountsDown ? -1 : 1;
    const Polynomial Limit = Known.number(Header.Limit);
    const Polynomial End = Header.IncludesLimit ? Limit + Sign : Limit;
    if ((!Header.MustMeetLimit && Header.UnsignedBits != 64) || !exitsOf(Node.Inner).Breaks)
      return End;
    const C Endless = Header.MustMeetLimit   ? C::less(Limit * Sign, First * Sign)
                      : !Header.CountsDown   ? C::less(Limit, 0)
                      : Header.IncludesLimit ? C::any({C::less(First, 0), C::equal(Limit, 0)})
                                             : C::less(First, 0);
    constexpr std::int64_t Far = std::int64_t{1} << 48;
    Symbol New;
    New.Varies = Known.variation(Endless.symbols());
    New.Varies.merge(Known.variation(Limit.symbols()));
    New.Varies.merge(Known.variation(First.symbols()));
    const Polynomial Reached = Polynomial::symbol(Result.Symbols.size());
    New.Definition =
        C::any({C::equal(Reached, End), C::all({Endless, C::equal(Reached, First + Far * Sign)})});
    Known.addSymbol(New);
    return Reached;
  }

  /// A negative number is huge to an unsigned test, which may then fail at once.
  void limitByUnsignedTest(const LoopHeader &Header, const Polynomial &First,
                           const Polynomial &Counter, const Polynomial &End) {
    using C = Condition;
    const Polynomial Limit = Known.number(Header.Limit);
    const Polynomial &Low = Header.CountsDown ? Limit : First;
    if (Header.UnsignedBits == 0 || Known.isNonNegative(Low))
      return;
    const C AreBothHuge = Header.UnsignedBits == 64
                              ? C::less(Header.CountsDown ? First : Limit, 0)
                              : C::less(Counter + (std::int64_t{1} << 32), End);
    if (Header.UnsignedBits == 64 || !Header.CountsDown)
      Here.Domain.push_back(C::any({C::atMost(0, Low), AreBothHuge}));
  }

  Polynomial addCounter(const Loop &Node, const Polynomial &First, const Polynomial &Least,
                        const Polynomial &Most, Interval OfType) {
    Symbol New;
    New.Varies = Known.variation(First.symbols());
    New.Varies.insert(&Node);
    New.Counts = &Node;
    New.Ends = {Least, Most};
    New.Range = {std::max(OfType.Least, rangeOf(Least, Result.Symbols).Least),
                 std::min(OfType.Most, rangeOf(Most, Result.Symbols).Most)};
    const Polynomial Counter = Polynomial::symbol(Result.Counters[&Node] = Known.addSymbol(New));
    Here.Domain.push_back(Condition::atMost(Least, Counter));
    Here.Domain.push_back(Condition::atMost(Counter, Most));
    return Counter;
  }

  /// Gives the index its value in an arbitrary iteration, and bounds the loop's counter.
  Values::Value enter(const Loop &Node) {
    const LoopHeader &Header = Node.Header;
    const Type &Ty = Header.Index->Ty;
    const Polynomial First = Known.number(Header.First);
    const std::int64_t Sign = Header.CountsDown ? -1 : 1;
    const std::int64_t Step = Header.Step->constant().value_or(0);
    // A counter that starts from zero keeps the sums far from the ends of 64 bits.
    const bool IsFarOut =
        llvm::any_of(llvm::make_second_range(First.terms()),
                     [](std::int64_t Factor) { return !llvm::isInt<48>(Factor); });
    if (Step > 0 && Ty.Kind != Type::Pointer && !Header.MayWrap && !IsFarOut) {
      const Polynomial End = endOf(Node, First);
      const Polynomial Counter = Header.CountsDown
                                     ? addCounter(Node, First, End + 1, First, rangeOf(Ty))
                                     : addCounter(Node, First, First, End - 1, rangeOf(Ty));
      Result.Symbols[Result.Counters[&Node]].IsIndex = true;
      Result.Symbols[Result.Counters[&Node]].Descends = Header.CountsDown;
      if (Step > 1)
        Here.Domain.push_back(Condition::multiple(Counter - First, Step));
      limitByUnsignedTest(Header, First, Counter, End);
      if (const Polynomial Limit = Known.number(Header.Limit);
          Header.UnsignedBits == 64 || (Ty.Size == 8 && !Ty.IsSigned))
        Known.WideTests.push_back(
            {Header.CountsDown ? Limit : First, Header.CountsDown ? First : Limit, true, true});
      return {Counter, {}};
    }
    const Polynomial Trips = Known.number(tripCount(Header));
    const Polynomial Counter = addCounter(Node, First, 0, Trips - 1, {});
    const Polynomial Distance = Counter * Known.number(Header.Step) * Sign;
    if (Header.MayWrap) {
      const Polynomial Index = Known.converted(First + Distance, Ty);
      // Where the host cannot count the trips, only the test bounds the index.
      if (!Header.MustMeetLimit && !Result.areOnHost(Trips.symbols()) &&
          (Header.UnsignedBits == 0 || (!Ty.IsSigned && Header.UnsignedBits == 32)))
        Here.Domain.push_back(Condition::atMost(Index * Sign + (Header.IncludesLimit ? 0 : 1),
                                                Known.number(Header.Limit) * Sign));
      return {Index, {}};
    }
    Element Target = Ty.Kind == Type::Pointer ? Known.target(Header.First) : Element();
    if (!Target.Subscripts.empty() && !Target.IsInside)
      Target.Subscripts.back() = Target.Subscripts.back() + Distance;
    return {First + Distance, Target};
  }

  void statement(Loop &Node) {
    const llvm::SaveAndRestore Restored(Here);
    expression(Node.Header.First);
    expression(Node.Header.Limit);
    expression(Node.Header.Step);
    const Values::Value Index = enter(Node);
    Here.IsCertain &= !exitsOf(Node.Inner).Breaks;
    Known.Loops.push_back(&Node);
    Known.forgetChanges(Node.Inner);
    Known.Current[Node.Header.Index] = Index;
    // Each thread evaluates the header for itself, so a store to what that reads is a dependence.
    for (const Access &Item : Node.Header.First->Accesses)
      if (!Item.Writes)
        access(Item);
    expression(Node.Header.Limit);
    expression(Node.Header.Step);
    body(Node.Inner);
    Known.Loops.pop_back();
    Known.forgetChanges(only(Node));
  }

  /// A pointer of unknown origin may lead to any object whose address was passed on.
  void blameLeakedObjects() {
    std::vector<Reference> Blamed;
    for (const Reference &Item : Result.References) {
      if (Item.Base.Var)
        continue;
      for (const Object &Base : Leaked)
        Blamed.emplace_back(Item).Base = Base;
    }
    llvm::append_range(Result.References, Blamed);
  }

  Values Known;
  Context Here;
  Stmt *Current = nullptr;
  std::vector<Object> Leaked;
};

} // namespace

std::map<SymbolId, CounterRange> rectangleRound(const Reference &Item, const Summary &Facts) {
  std::map<SymbolId, CounterRange> Ranges;
  const std::vector<Condition> &Bounds = Item.Domain.Parts;
  if (Bounds.size() != 2 * Item.Loops.size())
    return {};
  for (const auto &[Depth, Node] : llvm::enumerate(Item.Loops)) {
    const auto *Counted = llvm::dyn_cast<Loop>(Node);
    if (!Counted || Counted->Header.Step->constant() != 1)
      return {};
    const Polynomial Counter = Polynomial::symbol(Facts.Counters.at(Node));
    const CounterRange Range{Counter - Bounds[2 * Depth].Value,
                             Counter + Bounds[2 * Depth + 1].Value};
    if (!Facts.areOnHost(Range.trips().symbols()))
      return {};
    Ranges[Facts.Counters.at(Node)] = Range;
  }
  return Ranges;
}

Summary summarise(const Body &Statements) { return Summariser(Statements).Result; }

} // namespace acc2cuda::analysis
