// Conditions on symbols as isl sets, and the answers as host expressions.
#ifndef ACC2CUDA_ANALYSIS_INTEGERSETS_H
#define ACC2CUDA_ANALYSIS_INTEGERSETS_H

#include "Analysis/Summary.h"

#include <functional>

struct isl_set;

namespace acc2cuda::analysis {

/// Null if isl ran out of its budget. Every question then gets the safe answer.
class IntegerSet {
public:
  explicit IntegerSet(isl_set *Owned);

  bool isEmpty() const;
  IntegerSet operator|(const IntegerSet &Other) const;
  IntegerSet operator&(const IntegerSet &Other) const;
  IntegerSet operator-(const IntegerSet &Other) const;
  isl_set *copy() const;

private:
  std::shared_ptr<isl_set> Set;
};

/// Allows isl more work. Returns whether some answer since the last call was cut short.
bool renewBudget();

/// Two executions of the statements are told apart by their instance.
enum class Instance : char { First = 'a', Second = 'b' };

/// Writes isl's notation. What the host knows becomes a parameter, and a product of symbols
/// becomes an unknown of its own.
class Formulas {
public:
  struct Bounds {
    ir::ExprRef Least, Most;
  };

  /// \p IsShared says which symbols have the same value in both instances.
  Formulas(const Summary &Facts, std::function<bool(const Symbol &)> IsShared);

  std::string text(const Polynomial &Number, Instance Which);
  std::string text(const Condition &Test, Instance Which);

  /// The parameters for which \p Constraint can hold.
  IntegerSet possible(const std::string &Constraint);
  /// The values that `value` can have under \p Constraint.
  IntegerSet values(const std::string &Constraint);
  /// What the parameters always satisfy.
  IntegerSet invariants();

  /// A host test for \p Wanted, given \p Known. Null if there is none.
  ir::ExprRef test(const IntegerSet &Wanted, const IntegerSet &Known);
  /// The bounds of \p Values where it is not empty. \p Implied is narrowed to the parameters for
  /// which they are in order. Null if they are not finite.
  Bounds bounds(const IntegerSet &Values, IntegerSet &Implied);

  /// The host expressions of the parameters.
  using Parameters = std::map<std::string, ir::ExprRef>;

private:
  std::string atom(const Monomial &Product, Instance Which);
  IntegerSet read(const std::string &Constraint, const std::string &Kept);

  const Summary &Facts;
  std::function<bool(const Symbol &)> IsShared;
  std::map<Monomial, unsigned> Numbers;
  Parameters OnHost;
  /// By the name of the symbol that each defines.
  std::map<std::string, std::string> Definitions;
};

/// The parameters for which \p Values is not empty.
IntegerSet domainOf(const IntegerSet &Values);

IntegerSet restrictedTo(const IntegerSet &Values, const IntegerSet &Parameters);
/// The greatest distance between two of \p Values, for any parameters, if there is one.
std::optional<std::int64_t> widthOf(const IntegerSet &Values);

} // namespace acc2cuda::analysis

#endif
