// Integer polynomials over numbered symbols, and conditions on them.
#ifndef ACC2CUDA_ANALYSIS_POLYNOMIAL_H
#define ACC2CUDA_ANALYSIS_POLYNOMIAL_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace acc2cuda::analysis {

using SymbolId = unsigned;
/// A product of symbols, sorted. The empty one is 1.
using Monomial = std::vector<SymbolId>;

/// \p Whole over \p Part, if it divides.
std::optional<Monomial> quotient(const Monomial &Whole, const Monomial &Part);

class Polynomial {
public:
  Polynomial() = default;
  Polynomial(std::int64_t Coefficient, const Monomial &Product = {}) { add(Coefficient, Product); }
  static Polynomial symbol(SymbolId Id) { return {1, {Id}}; }

  const std::map<Monomial, std::int64_t> &terms() const { return Terms; }
  std::optional<std::int64_t> constant() const;
  std::vector<SymbolId> symbols() const;
  /// With \p Value in place of a symbol.
  Polynomial with(SymbolId Id, const Polynomial &Value) const;
  /// A coefficient has overflowed, or there are too many terms to be worth keeping.
  bool isUnwieldy() const { return HasOverflowed || Terms.size() > 32; }
  /// The same for equal polynomials, and different otherwise.
  std::string key() const;

  friend Polynomial operator+(Polynomial Left, const Polynomial &Right);
  friend Polynomial operator*(const Polynomial &Left, const Polynomial &Right);
  friend Polynomial operator-(Polynomial Left, const Polynomial &Right);
  bool operator==(const Polynomial &Other) const { return Terms == Other.Terms; }

private:
  void add(std::int64_t Coefficient, const Monomial &Product);

  std::map<Monomial, std::int64_t> Terms;
  bool HasOverflowed = false;
};

/// The default one is true.
struct Condition {
  enum Form : unsigned char { All, Any, NonNegative, Zero, Multiple };

  Form Kind = All;
  Polynomial Value;
  std::int64_t Factor = 1;
  std::vector<Condition> Parts;

  static Condition all(std::vector<Condition> Parts) { return {All, {}, 1, std::move(Parts)}; }
  static Condition any(std::vector<Condition> Parts) { return {Any, {}, 1, std::move(Parts)}; }
  static Condition multiple(const Polynomial &Value, std::int64_t Factor) {
    return {Multiple, Value, Factor, {}};
  }
  static Condition atMost(const Polynomial &Low, const Polynomial &High) {
    return {NonNegative, High - Low, 1, {}};
  }
  static Condition less(const Polynomial &Low, const Polynomial &High) {
    return atMost(Low + 1, High);
  }
  static Condition equal(const Polynomial &Left, const Polynomial &Right) {
    return {Zero, Left - Right, 1, {}};
  }
  static Condition unequal(const Polynomial &Left, const Polynomial &Right) {
    return any({less(Left, Right), less(Right, Left)});
  }

  std::vector<SymbolId> symbols() const;
  /// How many alternatives it has when it is multiplied out.
  double cases() const;
  /// Whether its constants alone show that.
  bool isNeverTrue() const;
  std::string key() const;
  bool operator==(const Condition &Other) const {
    return Kind == Other.Kind && Value == Other.Value && Factor == Other.Factor &&
           Parts == Other.Parts;
  }
};

} // namespace acc2cuda::analysis

#endif
