#include "Analysis/Values.h"

namespace acc2cuda::analysis {

using namespace ir;

static bool isPointerLike(const Variable *Var) {
  return Var->Ty.Kind == Type::Pointer || Var->Ty.Kind == Type::Reference;
}

static ExprRef widened(const ExprRef &Code) { return code("(long long){p}", {Code}, Expr::Factor); }

ExprRef onHost(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  ExprRef Sum = constant(0);
  for (const auto &[Product, Coefficient] : llvm::reverse(Number.terms())) {
    ExprRef Term = constant(std::abs(Coefficient));
    for (const SymbolId Id : Product) {
      const bool Starts = Term->constant() == 1 && Product.size() > 1;
      const bool Scales = Term->constant() > 1;
      Term = multiply(Term, Starts || Scales ? widened(Symbols[Id].OnHost) : Symbols[Id].OnHost);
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
    Start.OnHost = Var->Ty.IsSigned ? name(Var) : widened(name(Var));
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

Polynomial Values::unknown() {
  Symbol New;
  New.Varies.insert(Loops.begin(), Loops.end());
  return Polynomial::symbol(addSymbol(New));
}

/// The same text on the same inputs gives the same symbol.
Polynomial Values::opaque(const ExprRef &Code) {
  if (Code->HasEffects)
    return unknown();
  std::string Key = Code->Text;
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
  const auto [Entry, IsNew] = Known.try_emplace(Key, Symbols.size());
  if (IsNew)
    addSymbol({IsOnHost ? widened(Code) : nullptr, variation(Inputs), nullptr, {}});
  return Polynomial::symbol(Entry->second);
}

/// A symbol for a quotient, a remainder or a choice, with what is known about it.
Polynomial Values::defined(const ExprRef &Code) {
  const Polynomial Result = opaque(Code);
  if (llvm::any_of(Code->Accesses, std::mem_fn(&Access::Writes)))
    return Result;
  const std::size_t Count = Code->Operands.size();
  const Polynomial Left = number(Code->Operands[Count - 2]);
  const Polynomial Right = number(Code->Operands[Count - 1]);
  using C = Condition;
  Condition Facts;
  if (Code->Kind == Expr::Select) {
    Facts = C::any({C::all({test(Code->Operands[0], true).Holds, C::equal(Result, Left)}),
                    C::all({test(Code->Operands[0], false).Holds, C::equal(Result, Right)})});
  } else {
    const bool IsQuotient = Code->Kind == Expr::Divide;
    const std::int64_t Divisor = Right.constant().value_or(0);
    if (IsQuotient && Divisor < 1)
      return Result;
    const Polynomial Rest = IsQuotient ? Left - Result * Divisor : Result;
    const Condition Positive = C::all({C::atMost(0, Rest), C::less(Rest, Right)});
    // What an unsigned dividend wraps round to is not known.
    if (Code->IsUnsigned)
      Facts = IsQuotient ? C::any({C::less(Left, 0), Positive}) : Positive;
    else
      Facts = C::any({C::all({C::atMost(0, Left), Positive}),
                      C::all({C::less(Left, 0), C::atMost(Rest, 0), C::less(Right * -1, Rest)}),
                      C::less(Right, 1)});
  }
  Symbols[Result.symbols().front()].Definition = Facts;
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
    addSymbol({IsOnHost ? onHost(Number, Symbols) : nullptr,
               {},
               nullptr,
               Condition::equal(Result, Number)});
  }
  return Result;
}

Polynomial Values::number(const ExprRef &Code) {
  Polynomial Result;
  switch (Code->Kind) {
  case Expr::Constant:
    return Code->Value;
  case Expr::Name:
    return Current.contains(Code->Target.Var) ? Current[Code->Target.Var].Number : opaque(Code);
  case Expr::Add:
    Result = number(Code->Operands[0]) + number(Code->Operands[1]);
    break;
  case Expr::Subtract:
    Result = number(Code->Operands[0]) - number(Code->Operands[1]);
    break;
  case Expr::Multiply: {
    const Polynomial Left = number(Code->Operands[0]);
    const Polynomial Right = number(Code->Operands[1]);
    Result =
        Left.constant() || Right.constant() ? Left * Right : asOneSymbol(Left) * asOneSymbol(Right);
    break;
  }
  case Expr::Divide:
  case Expr::Remainder:
  case Expr::Select:
    return defined(Code);
  default:
    return opaque(Code);
  }
  return Result.isUnwieldy() ? opaque(Code) : Result;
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
  return element(Code && Code->Kind == Expr::Address ? Code->Target : Place());
}

Consequence Values::comparison(const ExprRef &Code, bool Outcome) {
  const Polynomial Left = number(Code->Operands[0]);
  const Polynomial Right = number(Code->Operands[1]);
  // As in `(unsigned)(i - 1) < n`.
  const auto MayWrap = [&](const Polynomial &Side) {
    return !variation(Side.symbols()).empty() &&
           llvm::any_of(Side.terms(), [](const auto &Term) { return Term.second < 0; });
  };
  if (Code->IsUnsigned && (MayWrap(Left) || MayWrap(Right)))
    return {{}, false};
  if (Code->Kind == Expr::Equal)
    return {Outcome ? Condition::equal(Left, Right) : Condition::unequal(Left, Right)};
  if (Code->Kind == Expr::Less)
    return {Outcome ? Condition::less(Left, Right) : Condition::atMost(Right, Left)};
  return {Outcome ? Condition::atMost(Left, Right) : Condition::less(Right, Left)};
}

Consequence Values::test(const ExprRef &Code, bool Outcome) {
  if (llvm::any_of(Code->Accesses, std::mem_fn(&Access::Writes)))
    return {{}, false};
  switch (Code->Kind) {
  case Expr::Not:
    return test(Code->Operands[0], !Outcome);
  case Expr::And:
  case Expr::Or: {
    const Consequence Left = test(Code->Operands[0], Outcome);
    const Consequence Right = test(Code->Operands[1], Outcome);
    const auto Combine = (Code->Kind == Expr::And) == Outcome ? Condition::all : Condition::any;
    return {Combine({Left.Holds, Right.Holds}), Left.IsExact && Right.IsExact};
  }
  case Expr::Less:
  case Expr::LessOrEqual:
  case Expr::Equal:
    return comparison(Code, Outcome);
  case Expr::Opaque:
  case Expr::Address:
    return {{}, false};
  default:
    return {Outcome ? Condition::unequal(number(Code), 0) : Condition::equal(number(Code), 0)};
  }
}

void Values::assign(Variable *Var, const ExprRef &Stored) {
  Value New;
  New.Number = Stored ? number(Stored) : unknown();
  if (isPointerLike(Var))
    New.Target = target(Stored);
  Current[Var] = New;
}

void Values::forgetChanges(const Body &Statements) {
  forEachAccess(Statements, [&](const Access &Item) {
    Variable *Var = Item.What.Var;
    if (!Item.Writes || Item.What.IsTarget || !Current.contains(Var))
      return;
    const bool StaysInObject =
        Item.Value && Item.Value->Kind == Expr::Address && Item.Value->Target.Var == Var;
    Value &Old = Current[Var];
    Old.Number = unknown();
    Old.Target = {StaysInObject ? Old.Target.Base : Object(), {}, "", false, true};
  });
}

void Values::merge(const Condition &Here, const State &Other, const Condition &There) {
  for (auto &[Var, Mine] : Current) {
    const auto *Found = Other.find(Var);
    if (Found != Other.end() && Found->second.Number == Mine.Number)
      continue;
    const Polynomial Joined = unknown();
    const bool IsKnown = Found != Other.end();
    if (IsKnown && Var->Ty.Kind == Type::Integer)
      Symbols.back().Definition =
          Condition::any({Condition::all({Here, Condition::equal(Joined, Mine.Number)}),
                          Condition::all({There, Condition::equal(Joined, Found->second.Number)})});
    const bool HasOneBase = IsKnown && Found->second.Target.Base == Mine.Target.Base;
    Mine = {Joined, {HasOneBase ? Mine.Target.Base : Object(), {}, "", false, true}};
  }
}

} // namespace acc2cuda::analysis
