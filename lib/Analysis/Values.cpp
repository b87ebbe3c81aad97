#include "Analysis/Values.h"

#include "Analysis/Ranges.h"

#include "llvm/Support/MathExtras.h"

#include <climits>

namespace acc2cuda::analysis {

using namespace ir;

static bool isPointerLike(const Variable *Var) {
  return Var->Ty.Kind == Type::Pointer || Var->Ty.Kind == Type::Reference;
}

static ExprRef widened(const ExprRef &Code) { return code("(long long){p}", {Code}, Expr::Factor); }

ExprRef initialValue(Variable *Var) { return Var->Ty.IsSigned ? name(Var) : widened(name(Var)); }

ExprRef onHost(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  ExprRef Sum = constant(0);
  for (const auto &[Product, Coefficient] : llvm::reverse(Number.terms())) {
    ExprRef Term = constant(std::abs(Coefficient));
    for (const SymbolId Id : Product) {
      const ExprRef &Factor = Symbols[Id].OnHost;
      const bool Starts =
          Term->constant() == 1 &&
          (Product.size() > 1 || (Sum->constant() == 0 && Number.terms().size() > 1));
      const bool Scales = Term->constant() > 1;
      Term = multiply(Term,
                      (Starts || Scales) && Factor->Kind == Expr::Load ? widened(Factor) : Factor);
    }
    Sum = Coefficient < 0 ? subtract(Sum, Term) : add(Sum, Term);
  }
  return Sum;
}

Values::Values(const Body &Root, std::vector<Symbol> &Symbols) : Symbols(Symbols) {
  const VariableSet Free = freeVariables(Root);
  for (Variable *Var : Free) {
    if (!Var->isTracked())
      continue;
    Symbol Start;
    Start.OnHost = initialValue(Var);
    Start.Range = rangeOf(Var->Ty);
    Current[Var].Number = Polynomial::symbol(addSymbol(Start));
    if (isPointerLike(Var))
      Current[Var].Target = {{Var, true}, {0}, "", false, false};
  }
  Initial = Current;
  const VariableSet Moved = writtenVariables(Root);
  forEachAccess(Root, [&](const Access &Item) {
    Variable *Var = Item.What.Var;
    if (!Item.Writes || (Var && !Item.What.IsTarget && Var->isTracked()))
      return;
    WritesIndirectly |=
        !Var || (Item.What.IsTarget && (!Free.contains(Var) || Moved.contains(Var)));
    WrittenBases.insert(Var);
  });
}

SymbolId Values::addSymbol(Symbol New) {
  Symbols.push_back(std::move(New));
  return Symbols.size() - 1;
}

LoopSet Values::variation(const std::vector<SymbolId> &Ids) const {
  LoopSet Found;
  for (const SymbolId Id : Ids)
    Found.insert(Symbols[Id].Varies.begin(), Symbols[Id].Varies.end());
  return Found;
}

Polynomial Values::unknown(Interval Range) {
  Symbol New;
  New.Range = Range;
  New.Varies.insert(Loops.begin(), Loops.end());
  return Polynomial::symbol(addSymbol(New));
}

/// The host may compute \p Code where no context asks for its conversion.
static ExprRef withConversionSpelled(const ExprRef &Code) {
  if ((Code->Kind != Expr::Convert && Code->Kind != Expr::Truth) ||
      Code->Text != Code->Operands.front()->Text)
    return Code;
  return operation(Code->Kind, Code->Ty, Code->Operands);
}

/// The same operations on the same inputs give the same symbol.
Polynomial Values::opaque(const ExprRef &Code) {
  if (Code->HasEffects)
    return unknown();
  std::string Key;
  std::vector<SymbolId> Inputs;
  bool IsOnHost = true;
  for (const Access &Item : Code->Accesses) {
    Variable *Var = Item.What.Var;
    if (Item.Writes || !Var)
      return unknown();
    if (!Item.Reads)
      continue;
    Key += "|" + std::to_string(reinterpret_cast<std::uintptr_t>(Var));
    if (Item.What.isWholeVariable() && Var->isTracked()) {
      if (!Current.contains(Var))
        return unknown();
      const Polynomial &Input = Current[Var].Number;
      Key += Input.key();
      llvm::append_range(Inputs, Input.symbols());
      IsOnHost &= Initial.contains(Var) && Initial[Var].Number == Input;
      continue;
    }
    Variable *Base = element(Item.What).Base.Var;
    if (!Base || WritesIndirectly || WrittenBases.contains(Base))
      return unknown();
    IsOnHost = false;
  }
  std::vector<std::pair<ExprRef, SymbolId>> &Alike = Computed[Key];
  for (const auto &[Earlier, Id] : Alike)
    if (areSame(Earlier, Code))
      return Polynomial::symbol(Id);
  Symbol New;
  New.OnHost = IsOnHost ? widened(speculated(withConversionSpelled(Code))) : nullptr;
  New.Varies = variation(Inputs);
  return Polynomial::symbol(Alike.emplace_back(Code, addSymbol(New)).second);
}

/// Defines a symbol as one of two numbers, of which the two outcomes of a test pick one each.
void Values::choose(SymbolId Id, const Consequence &First, const Polynomial &IfFirst,
                    const Consequence &Second, const Polynomial &IfSecond) {
  using C = Condition;
  const Polynomial Result = Polynomial::symbol(Id);
  const Interval One = rangeOf(IfFirst, Symbols);
  const Interval Other = rangeOf(IfSecond, Symbols);
  Symbol &Chosen = Symbols[Id];
  Chosen.Range = {std::max(Chosen.Range.Least, std::min(One.Least, Other.Least)),
                  std::min(Chosen.Range.Most, std::max(One.Most, Other.Most))};
  Chosen.Definition = C::any({C::all({First.Holds, C::equal(Result, IfFirst)}),
                              C::all({Second.Holds, C::equal(Result, IfSecond)})});
  Chosen.IsDetermined = First.IsExact && Second.IsExact && isLinear(First.Holds, Symbols) &&
                        isLinear(IfFirst, Symbols) && isLinear(IfSecond, Symbols);
  if (Chosen.IsDetermined) {
    Chosen.Varies = variation(First.Holds.symbols());
    Chosen.Varies.merge(variation(IfFirst.symbols()));
    Chosen.Varies.merge(variation(IfSecond.symbols()));
  }
  if (const Condition Full = std::exchange(Chosen.Definition, {});
      !hasTooManyCases(Full, Symbols)) {
    Chosen.Definition = Full;
    return;
  }
  Chosen.IsDetermined = false;
  // The ends of a type are no useful bounds.
  if (Chosen.Range.Least > INT_MIN && Chosen.Range.Most < INT_MAX)
    Chosen.Definition = C::all({C::atMost(std::llround(Chosen.Range.Least), Result),
                                C::atMost(Result, std::llround(Chosen.Range.Most))});
}

static bool writes(const ExprRef &Code) {
  return llvm::any_of(Code->Accesses, std::mem_fn(&Access::Writes));
}

/// A symbol for `?:`, a minimum or a maximum, with what is known about it.
Polynomial Values::choice(const ExprRef &Code) {
  const Polynomial Result = opaque(Code);
  if (writes(Code))
    return Result;
  const Polynomial Left = number(Code->Operands[Code->Operands.size() - 2]);
  const Polynomial Right = number(Code->Operands.back());
  const auto Test = [&](bool Outcome) {
    if (Code->Kind == Expr::Select)
      return test(Code->Operands.front(), Outcome);
    return comparison(Code->Kind == Expr::Minimum ? Expr::Less : Expr::Greater, *Code, Outcome);
  };
  const Consequence Taken = Test(true);
  choose(Result.symbols().front(), Taken, Left, Test(false), Right);
  return Result;
}

/// Likewise for a quotient or a remainder.
Polynomial Values::quotientOrRest(const ExprRef &Code) {
  const Polynomial Result = opaque(Code);
  if (writes(Code))
    return Result;
  const Polynomial Left = number(Code->Operands.front());
  const Polynomial Right = number(Code->Operands.back());
  const SymbolId Id = Result.symbols().front();
  const bool IsQuotient = Code->Kind == Expr::Divide;
  const std::int64_t Divisor = Right.constant().value_or(0);
  const bool IsHuge =
      Code->Ty.isUnsigned() && !isNonNegative(Right) && Code->Operands.back()->Accesses.empty();
  if ((IsQuotient && (Divisor < 1 || (Code->Ty.isUnsigned() && wideParts(Left, Symbols) > 1))) ||
      IsHuge)
    return Result;

  const Interval OfLeft = rangeOf(Left, Symbols);
  const Interval OfRight = rangeOf(Right, Symbols);
  Symbol &Defined = Symbols[Id];
  if (OfLeft.Least >= 0)
    Defined.Range = {0, IsQuotient ? OfLeft.Most / static_cast<double>(Divisor) : OfLeft.Most};
  if (!IsQuotient && OfRight.Least >= 0 && (Code->Ty.isUnsigned() || OfLeft.Least >= 0))
    Defined.Range = {0, std::min(Defined.Range.Most, OfRight.Most)};
  using C = Condition;
  const Polynomial Rest = IsQuotient ? Left - Result * Divisor : Result;
  const C Positive = C::all({C::atMost(0, Rest), C::less(Rest, Right)});
  // An unsigned dividend that counts as negative is huge. The facts have to hold even where a test
  // keeps the program from dividing by zero.
  if (Code->Ty.isUnsigned() && IsQuotient)
    Defined.Definition = C::any({C::less(Left, 0), Positive});
  else if (Code->Ty.isUnsigned())
    Defined.Definition = C::any({Positive, C::all({C::less(Right, 1), C::equal(Result, 0)})});
  else
    Defined.Definition =
        C::any({C::all({C::atMost(0, Left), Positive}),
                C::all({C::less(Left, 0), C::atMost(Rest, 0), C::less(Right * -1, Rest)}),
                C::all({C::atMost(Right, Rest), C::atMost(Rest, Right * -1)})});
  Defined.IsDetermined =
      IsQuotient && isLinear(Left, Symbols) && (!Code->Ty.isUnsigned() || OfLeft.Least >= 0);
  return Result;
}

/// Keeps a stride such as `n + 2` whole, so that subscripts can be split at it.
Polynomial Values::asOneSymbol(const Polynomial &Number) {
  const std::vector<SymbolId> Ids = Number.symbols();
  if (Number.terms().size() < 2 || !variation(Ids).empty())
    return Number;
  const auto [Entry, IsNew] = Known.try_emplace(Number.key(), Symbols.size());
  const Polynomial Result = Polynomial::symbol(Entry->second);
  if (IsNew) {
    const bool IsOnHost = llvm::all_of(Ids, [&](SymbolId Id) { return Symbols[Id].OnHost; });
    Symbol New;
    New.OnHost = IsOnHost ? onHost(Number, Symbols) : nullptr;
    New.Definition = Condition::equal(Result, Number);
    New.Range = rangeOf(Number, Symbols);
    addSymbol(New);
  }
  return Result;
}

bool Values::isNonNegative(const Polynomial &Number) const {
  return rangeOf(Number, Symbols).Least >= 0;
}

/// \p Number, with each coefficient as near to zero as its low \p Bits allow.
static Polynomial reduced(const Polynomial &Number, unsigned Bits) {
  Polynomial Result;
  for (const auto &[Product, Coefficient] : Number.terms())
    Result = Result + Polynomial(llvm::SignExtend64(Coefficient, Bits), Product);
  return Result;
}

Polynomial Values::converted(const Polynomial &Number, const Type &Ty) {
  const Interval Room = rangeOf(Ty);
  if (Room.contains(rangeOf(Number, Symbols)))
    return Number;
  const Polynomial Inner = reduced(unwrapped(Number, Symbols, Ty.Size).Number, 8 * Ty.Size);
  const Interval Range = rangeOf(Inner, Symbols);
  if (Room.contains(Range))
    return Inner;
  if (const std::optional<std::int64_t> Value = Inner.constant())
    return ir::converted(constant(*Value), Ty)->Value;
  const Type Plain = narrowType(8 * Ty.Size, Ty.IsSigned);
  const auto [Entry, IsNew] = Known.try_emplace(Plain.Name + Inner.key(), Symbols.size());
  const Polynomial Result = Polynomial::symbol(Entry->second);
  if (!IsNew)
    return Result;

  const std::vector<SymbolId> Ids = Inner.symbols();
  Symbol New;
  New.Varies = variation(Ids);
  New.Range = Room;
  if (llvm::all_of(Ids, [&](SymbolId Id) { return Symbols[Id].OnHost; }))
    New.OnHost = widened(ir::converted(onHost(Inner, Symbols), Plain));
  else
    New.Wraps = {Inner, Plain};
  // The range of its type is no useful bound for a number that the program has loaded.
  if (llvm::all_of(Ids, [&](SymbolId Id) {
        return Symbols[Id].OnHost || Symbols[Id].Counts || !Symbols[Id].Definition.Parts.empty();
      })) {
    using C = Condition;
    const auto Least = static_cast<std::int64_t>(Room.Least);
    const auto Most = static_cast<std::int64_t>(Room.Most);
    C Cases = C::any({C::equal(Result, Inner)});
    if (Range.Least < Room.Least)
      Cases.Parts.push_back(C::less(Inner, Least));
    if (Range.Most > Room.Most)
      Cases.Parts.push_back(C::less(Most, Inner));
    New.Definition = C::all({C::atMost(Least, Result), C::atMost(Result, Most), Cases});
  }
  addSymbol(New);
  return Result;
}

/// Whether the low bits of the result are a polynomial in those of integer operands.
static bool isPolynomial(const Expr &Code) {
  if (!Code.Ty.isInteger())
    return false;
  if (Code.Kind == Expr::ShiftLeft)
    return Code.Operands.back()->constant() >= 0 && Code.Operands.back()->constant() < 31;
  if (Code.Kind == Expr::Convert) {
    const ValueType From = Code.Operands.front()->resultType();
    return From.isInteger() || From.Kind == ValueType::Unknown;
  }
  return llvm::is_contained({Expr::Add, Expr::Subtract, Expr::Multiply, Expr::Negate}, Code.Kind);
}

/// A polynomial with the same low \p Bits as \p Code, or with 64 its value unless that overflows.
Polynomial Values::residue(const ExprRef &Code, unsigned Bits) {
  const auto Operand = [&](std::size_t Position) {
    const ExprRef Part = meaningOf(Code->Operands[Position]);
    return isPolynomial(*Part) && Bits < 64 && Part->Ty.Bits >= Bits ? residue(Part, Bits)
                                                                     : number(Part);
  };
  Polynomial Result = Operand(0);
  if (Code->Kind == Expr::Add) {
    Result = Result + Operand(1);
  } else if (Code->Kind == Expr::Subtract) {
    Result = Result - Operand(1);
  } else if (Code->Kind == Expr::Negate) {
    Result = Result * -1;
  } else if (Code->Kind == Expr::ShiftLeft) {
    Result = Result * (std::int64_t{1} << Code->Operands.back()->Value);
  } else if (Code->Kind == Expr::Multiply) {
    const Polynomial Right = Operand(1);
    Result = Result.constant() || Right.constant() ? Result * Right
                                                   : asOneSymbol(Result) * asOneSymbol(Right);
  }
  if (Code->Ty.isUnsigned() && Code->Ty.Bits == 64)
    for (const SymbolId Id : Result.symbols())
      Symbols[Id].IsInUnsignedSum = true;
  // A hash, whose constants are large, is meant to overflow. `check-sums` watches the other sums.
  const bool IsHash = Code->Ty.isUnsigned() && Bits == 64 &&
                      llvm::any_of(llvm::make_second_range(Result.terms()),
                                   [](std::int64_t Factor) { return !llvm::isInt<33>(Factor); });
  return Result.isUnwieldy() || IsHash ? opaque(Code) : Result;
}

Polynomial Values::number(const ExprRef &Written) {
  const ExprRef Code = meaningOf(Written);
  const ValueType Ty = Code->Ty;
  if (Code->Kind == Expr::Constant)
    return Code->Value;
  if (Variable *Var = Code->loadedVariable(); Ty.isInteger() && Current.contains(Var))
    return Current[Var].Number;
  if (isPolynomial(*Code)) {
    if (Ty.Bits == 0 || Ty.Bits == 64 || (!Ty.isUnsigned() && Code->Kind != Expr::Convert))
      return residue(Code, 64);
    return converted(residue(Code, Ty.Bits), narrowType(Ty.Bits, !Ty.isUnsigned()));
  }
  if (Ty.isInteger() && (Code->Kind == Expr::Divide || Code->Kind == Expr::Remainder))
    return quotientOrRest(Code);
  if (Ty.isInteger() &&
      llvm::is_contained({Expr::Select, Expr::Minimum, Expr::Maximum}, Code->Kind))
    return choice(Code);
  // The nodes round a pointer say what becomes of its address.
  return opaque(Ty.isInteger() ? Code : Written);
}

Element Values::element(const Place &What) {
  Element Result;
  auto Subscript = What.Subscripts.begin();
  if (!What.IsTarget) {
    Result.Base.Var = What.Var;
  } else if (Current.contains(What.Var)) {
    Result = Current[What.Var].Target;
    if (Subscript != What.Subscripts.end()) {
      const Polynomial Offset = number(*Subscript++);
      if (!Result.Subscripts.empty() && !Result.IsInside)
        Result.Subscripts.back() = Result.Subscripts.back() + Offset;
    }
  }
  if (!Result.IsInside) {
    for (; Subscript != What.Subscripts.end(); ++Subscript)
      Result.Subscripts.push_back(number(*Subscript));
    Result.Member = What.Member;
    Result.IsInside = What.IsInsideElement;
  }
  Result.IsAnywhere |= What.IsAnywhere || !Result.Base.Var;
  return Result;
}

Element Values::target(const ExprRef &Code) {
  return element(Code ? Code->Target.value_or(Place()) : Place());
}

/// With \p AreHuge, numbers that count as negative are greater than all others.
Condition Values::isBelow(const Polynomial &Low, const Polynomial &High, bool OrEqual,
                          bool AreHuge) const {
  using C = Condition;
  C Plain = OrEqual ? C::atMost(Low, High) : C::less(Low, High);
  const bool IsLowSmall = !AreHuge || isNonNegative(Low);
  const bool IsHighSmall = !AreHuge || isNonNegative(High);
  if (IsLowSmall)
    return IsHighSmall ? Plain : C::any({Plain, C::less(High, 0)});
  C BothSmall = C::all({C::atMost(0, Low), Plain});
  return IsHighSmall
             ? BothSmall
             : C::any({BothSmall, C::all({C::less(High, 0), C::any({C::atMost(0, Low), Plain})})});
}

/// Compares the two operands of \p Code, in its type.
Consequence Values::comparison(Expr::Operator Kind, const Expr &Code, bool Outcome) {
  const bool IsReversed = Kind == Expr::Greater || Kind == Expr::GreaterOrEqual;
  const Polynomial Left = number(Code.Operands[IsReversed ? 1 : 0]);
  const Polynomial Right = number(Code.Operands[IsReversed ? 0 : 1]);
  if (Code.Ty.Bits != 32)
    WideTests.push_back({Left, Right, Code.Ty.isUnsigned()});
  if (Kind == Expr::Equal || Kind == Expr::NotEqual)
    return {Outcome == (Kind == Expr::Equal) ? Condition::equal(Left, Right)
                                             : Condition::unequal(Left, Right)};
  const bool OrEqual = Kind == Expr::LessOrEqual || Kind == Expr::GreaterOrEqual;
  const bool AreHuge = Code.Ty.isUnsigned() && Code.Ty.Bits != 32;
  return {Outcome ? isBelow(Left, Right, OrEqual, AreHuge)
                  : isBelow(Right, Left, !OrEqual, AreHuge)};
}

Consequence Values::test(const ExprRef &Written, bool Outcome) {
  if (writes(Written))
    return {{}, false};
  const ExprRef Code = meaningOf(Written);
  if (Code->Kind == Expr::Not || Code->Kind == Expr::Truth)
    return test(Code->Operands[0], Outcome == (Code->Kind == Expr::Truth));
  if (Code->Kind == Expr::And || Code->Kind == Expr::Or) {
    const Consequence Left = test(Code->Operands[0], Outcome);
    const Consequence Right = test(Code->Operands[1], Outcome);
    const auto Combine = (Code->Kind == Expr::And) == Outcome ? Condition::all : Condition::any;
    return {Combine({Left.Holds, Right.Holds}), Left.IsExact && Right.IsExact};
  }
  if (Code->isComparison() && Code->Ty.isInteger())
    return comparison(Code->Kind, *Code, Outcome);
  const bool IsUnderstood =
      Code->Ty.isInteger() && (Code->loadedVariable() || isPolynomial(*Code) ||
                               llvm::is_contained({Expr::Constant, Expr::Divide, Expr::Remainder,
                                                   Expr::Select, Expr::Minimum, Expr::Maximum},
                                                  Code->Kind));
  if (!IsUnderstood)
    return {{}, false};
  return {Outcome ? Condition::unequal(number(Code), 0) : Condition::equal(number(Code), 0)};
}

void Values::assign(Variable *Var, const ExprRef &Stored) {
  Value New;
  New.Number = Stored ? number(Stored) : unknown(rangeOf(Var->Ty));
  if (isPointerLike(Var))
    New.Target = target(Stored);
  Current[Var] = New;
}

void Values::forgetChanges(const Body &Statements) {
  forEachAccess(Statements, [&](const Access &Item) {
    Variable *Var = Item.What.Var;
    if (!Item.Writes || Item.What.IsTarget || !Current.contains(Var))
      return;
    const bool StaysInObject = Item.Value && Item.Value->Target && Item.Value->Target->Var == Var;
    Value &Old = Current[Var];
    Old.Number = unknown(rangeOf(Var->Ty));
    Old.Target = {StaysInObject ? Old.Target.Base : Object(), {}, "", false, true};
  });
}

void Values::merge(const Consequence &Here, const State &Other, const Consequence &There) {
  for (auto &[Var, Mine] : Current) {
    const auto *Found = Other.find(Var);
    if (Found != Other.end() && Found->second.Number == Mine.Number)
      continue;
    const Polynomial Joined = unknown(rangeOf(Var->Ty));
    const bool IsKnown = Found != Other.end();
    if (IsKnown && Var->Ty.Kind == Type::Integer)
      choose(Symbols.size() - 1, Here, Mine.Number, There, Found->second.Number);
    const bool HasOneBase = IsKnown && Found->second.Target.Base == Mine.Target.Base;
    Mine = {Joined, {HasOneBase ? Mine.Target.Base : Object(), {}, "", false, true}};
  }
}

} // namespace acc2cuda::analysis
