#include "Analysis/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace acc2cuda::analysis {

std::optional<Monomial> quotient(const Monomial &Whole, const Monomial &Part) {
  if (!std::includes(Whole.begin(), Whole.end(), Part.begin(), Part.end()))
    return std::nullopt;
  Monomial Rest;
  std::set_difference(Whole.begin(), Whole.end(), Part.begin(), Part.end(),
                      std::back_inserter(Rest));
  return Rest;
}

void Polynomial::add(std::int64_t Coefficient, const Monomial &Product) {
  std::int64_t &Sum = Terms[Product];
  HasOverflowed |= llvm::AddOverflow(Sum, Coefficient, Sum) != 0;
  if (Sum == 0)
    Terms.erase(Product);
}

std::optional<std::int64_t> Polynomial::constant() const {
  if (Terms.empty())
    return 0;
  if (Terms.size() == 1 && Terms.begin()->first.empty())
    return Terms.begin()->second;
  return std::nullopt;
}

std::vector<SymbolId> Polynomial::symbols() const {
  std::vector<SymbolId> Found;
  for (const auto &[Product, Coefficient] : Terms)
    llvm::append_range(Found, Product);
  return Found;
}

Polynomial Polynomial::with(SymbolId Id, const Polynomial &Value) const {
  Polynomial Sum;
  for (const auto &[Product, Coefficient] : Terms) {
    Polynomial Term = Coefficient;
    for (const SymbolId Factor : Product)
      Term = Term * (Factor == Id ? Value : symbol(Factor));
    Sum = Sum + Term;
  }
  return Sum;
}

std::string Polynomial::key() const {
  std::string Key;
  for (const auto &[Product, Coefficient] : Terms) {
    Key += "+" + std::to_string(Coefficient);
    for (const SymbolId Id : Product)
      Key += "*" + std::to_string(Id);
  }
  return Key;
}

Polynomial operator+(Polynomial Left, const Polynomial &Right) {
  for (const auto &[Product, Coefficient] : Right.Terms)
    Left.add(Coefficient, Product);
  Left.HasOverflowed |= Right.HasOverflowed;
  return Left;
}

Polynomial operator-(Polynomial Left, const Polynomial &Right) {
  for (const auto &[Product, Coefficient] : Right.Terms) {
    std::int64_t &Rest = Left.Terms[Product];
    Left.HasOverflowed |= llvm::SubOverflow(Rest, Coefficient, Rest) != 0;
    if (Rest == 0)
      Left.Terms.erase(Product);
  }
  Left.HasOverflowed |= Right.HasOverflowed;
  return Left;
}

Polynomial operator*(const Polynomial &Left, const Polynomial &Right) {
  Polynomial Result;
  Result.HasOverflowed = Left.HasOverflowed || Right.HasOverflowed;
  for (const auto &[LeftProduct, LeftCoefficient] : Left.Terms) {
    for (const auto &[RightProduct, RightCoefficient] : Right.Terms) {
      Monomial Product = LeftProduct;
      llvm::append_range(Product, RightProduct);
      llvm::sort(Product);
      std::int64_t Coefficient = 0;
      Result.HasOverflowed |=
          llvm::MulOverflow(LeftCoefficient, RightCoefficient, Coefficient) != 0;
      Result.add(Coefficient, Product);
    }
  }
  return Result;
}

std::string Condition::key() const {
  std::string Key = "(" + std::to_string(Kind) + Value.key() + "%" + std::to_string(Factor);
  for (const Condition &Part : Parts)
    Key += Part.key();
  return Key + ")";
}

double Condition::cases() const {
  double Count = Kind == Any ? 0 : 1;
  for (const Condition &Part : Parts)
    Count = Kind == Any ? Count + Part.cases() : Count * Part.cases();
  return std::max(Count, 1.0);
}

bool Condition::isNeverTrue() const {
  if (Kind == All || Kind == Any) {
    const auto IsFalse = std::mem_fn(&Condition::isNeverTrue);
    return Kind == All ? llvm::any_of(Parts, IsFalse) : llvm::all_of(Parts, IsFalse);
  }
  const std::int64_t Known = Value.constant().value_or(0);
  return Kind == NonNegative ? Known < 0 : (Kind == Zero ? Known : Known % Factor) != 0;
}

std::vector<SymbolId> Condition::symbols() const {
  std::vector<SymbolId> Found = Value.symbols();
  for (const Condition &Part : Parts)
    llvm::append_range(Found, Part.symbols());
  return Found;
}

} // namespace acc2cuda::analysis
