#include "Analysis/Ranges.h"

#include "llvm/Support/MathExtras.h"

namespace acc2cuda::analysis {

ir::Type narrowType(unsigned Bits, bool IsSigned) {
  static constexpr const char *Names[2][3] = {{"unsigned char", "unsigned short", "unsigned"},
                                              {"signed char", "short", "int"}};
  return ir::Type::integer(Names[IsSigned][Bits / 16], Bits / 8, IsSigned);
}

Interval rangeOf(const ir::Type &Ty) {
  if (Ty.Kind != ir::Type::Integer || Ty.Size > 4)
    return {};
  const double Size = std::ldexp(1, static_cast<int>(8 * Ty.Size));
  return Ty.IsSigned ? Interval{-Size / 2, Size / 2 - 1} : Interval{0, Size - 1};
}

static Interval product(Interval Left, Interval Right) {
  const auto Times = [](double A, double B) { return A == 0 || B == 0 ? 0 : A * B; };
  const auto [Least, Most] =
      std::minmax({Times(Left.Least, Right.Least), Times(Left.Least, Right.Most),
                   Times(Left.Most, Right.Least), Times(Left.Most, Right.Most)});
  return {Least, Most};
}

/// Takes each symbol by itself.
static Interval termwise(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  // Beyond this a double rounds.
  constexpr double Exact = 0x1p52;
  Interval Sum{0, 0};
  for (const auto &[Product, Coefficient] : Number.terms()) {
    Interval Term{static_cast<double>(Coefficient), static_cast<double>(Coefficient)};
    for (const SymbolId Id : Product)
      Term = product(Term, Symbols[Id].Range);
    Sum.Least += Term.Least < -Exact ? -HUGE_VAL : std::min(Term.Least, Exact);
    Sum.Most += Term.Most > Exact ? HUGE_VAL : std::max(Term.Most, -Exact);
  }
  return Number.isUnwieldy() ? Interval() : Sum;
}

/// Puts the innermost counter at its end, which shows that `n - 1 - i` is not negative.
static double leastOf(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  const double Least = termwise(Number, Symbols).Least;
  std::vector<SymbolId> Ids = Number.symbols();
  llvm::sort(Ids, std::greater());
  for (const SymbolId Id : Ids) {
    const auto &Ends = Symbols[Id].Ends;
    if (!Ends)
      continue;
    const Polynomial Rest = Number.with(Id, 0);
    const Polynomial Slope = Number.with(Id, 1) - Rest;
    const Interval Sign = termwise(Slope, Symbols);
    if (Rest + Slope * Polynomial::symbol(Id) == Number && (Sign.Least >= 0 || Sign.Most <= 0))
      return std::max(
          Least, leastOf(Rest + Slope * (Sign.Least >= 0 ? Ends->first : Ends->second), Symbols));
  }
  return Least;
}

Interval rangeOf(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  return {leastOf(Number, Symbols), -leastOf(Number * -1, Symbols)};
}

std::optional<Polynomial> extremeOnHost(const Polynomial &Number, bool IsGreatest,
                                        const std::vector<Symbol> &Symbols) {
  std::vector<SymbolId> Ids = Number.symbols();
  llvm::erase_if(Ids, [&](SymbolId Id) { return isOnHost(Symbols[Id]); });
  if (Number.isUnwieldy() || Ids.empty())
    return Number.isUnwieldy() ? std::nullopt : std::optional(Number);
  const SymbolId Id = *llvm::max_element(Ids);
  const Symbol &Inner = Symbols[Id];
  const Polynomial Rest = Number.with(Id, 0);
  const Polynomial Slope = Number.with(Id, 1) - Rest;
  if (!(Rest + Slope * Polynomial::symbol(Id) == Number))
    return std::nullopt;
  const bool TakesMost = IsGreatest == (termwise(Slope, Symbols).Most > 0);
  if (Inner.Ends)
    return extremeOnHost(Rest + Slope * (TakesMost ? Inner.Ends->second : Inner.Ends->first),
                         IsGreatest, Symbols);
  const double End = TakesMost ? Inner.Range.Most : Inner.Range.Least;
  if (std::isinf(End))
    return std::nullopt;
  return extremeOnHost(Rest + Slope * static_cast<std::int64_t>(End), IsGreatest, Symbols);
}

static bool isWide(const Symbol &Item, const std::vector<Symbol> &Symbols) {
  constexpr double Near = 0x1p48;
  if (Interval{-Near, Near}.contains(Item.Range))
    return false;
  // No loop gets far from its start, nor from its limit unless it has a `break`.
  if (Item.Ends)
    return wideParts(Item.Ends->first, Symbols) != 0 && wideParts(Item.Ends->second, Symbols) != 0;
  return true;
}

std::uint64_t wideParts(const Polynomial &Number, const std::vector<Symbol> &Symbols) {
  std::uint64_t Count = 0;
  for (const auto &[Product, Coefficient] : Number.terms()) {
    const bool IsWide =
        Product.empty()
            ? !llvm::isInt<48>(Coefficient)
            : llvm::any_of(Product, [&](SymbolId Id) { return isWide(Symbols[Id], Symbols); });
    if (IsWide)
      Count += Product.empty() || Coefficient == 1 || Coefficient == -1 ? 1 : 2;
  }
  return Count;
}

Unwrapped unwrapped(const Polynomial &Number, const std::vector<Symbol> &Symbols,
                    std::uint64_t LeastBytes) {
  for (const SymbolId Id : Number.symbols()) {
    const std::optional<Wrap> &Inner = Symbols[Id].Wraps;
    if (!Inner || Inner->Ty.Size < LeastBytes)
      continue;
    const Polynomial Plainer = Number.with(Id, Inner->Number);
    if (Plainer.isUnwieldy())
      break;
    Unwrapped Result = unwrapped(Plainer, Symbols, LeastBytes);
    if (!Result.Narrowest || Inner->Ty.Size < Result.Narrowest->Size)
      Result.Narrowest = &Inner->Ty;
    return Result;
  }
  return {Number};
}

} // namespace acc2cuda::analysis
