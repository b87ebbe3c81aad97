// Conditions on symbols as isl sets, and the answers as host expressions.
#ifndef ACC2CUDA_ANALYSIS_INTEGERSETS_H
#define ACC2CUDA_ANALYSIS_INTEGERSETS_H

#include "Analysis/Summary.h"

#include <functional>

struct isl_map;
struct isl_set;

namespace acc2cuda::analysis {

/// Null if isl ran out of its budget. Every question then gets the safe answer.
class IntegerSet {
public:
  explicit IntegerSet(isl_set *Owned);

  bool isKnown() const { return Set != nullptr; }
  bool isEmpty() const;
  IntegerSet operator|(const IntegerSet &Other) const;
  IntegerSet operator&(const IntegerSet &Other) const;
  IntegerSet operator-(const IntegerSet &Other) const;
  isl_set *copy() const;

private:
  std::shared_ptr<isl_set> Set;
};

/// Pairs of points that have the same number of coordinates. It may be null like an IntegerSet.
class IntegerRelation {
public:
  explicit IntegerRelation(isl_map *Owned);

  bool isEmpty() const;
  /// The pairs whose first point comes before the second, as words do in a dictionary.
  IntegerRelation forwards() const;
  IntegerRelation reversed() const;
  /// Coordinate `k` of each point is what coordinate `Order[k]` was.
  IntegerRelation permuted(llvm::ArrayRef<unsigned> Order) const;
  /// Bounds of the second point less the first in each coordinate, for any parameters.
  std::vector<Interval> distances() const;
  IntegerRelation operator|(const IntegerRelation &Other) const;

private:
  isl_map *copy() const;

  std::shared_ptr<isl_map> Map;
};

/// Allows isl more work. Returns whether some answer since the last call was cut short.
bool renewBudget();
/// Whether the latest question has been cut short.
bool isOverBudget();

/// Two executions of the statements are told apart by their instance.
enum class Instance : unsigned char { First, Second };

/// Builds isl's sets from conditions that are linear in atoms. Each product of symbols is an atom,
/// once for each instance unless it is shared. Those that the host knows are parameters.
class Formulas {
public:
  struct Bounds {
    ir::ExprRef Least, Most;
  };

  /// \p IsShared says which symbols have the same value in both instances.
  Formulas(const Summary &Facts, std::function<bool(const Symbol &)> IsShared);

  /// These give the same in atoms, which is what the functions below take.
  Polynomial inAtoms(const Polynomial &Number, Instance Which);
  Condition inAtoms(const Condition &Test, Instance Which);

  /// The parameters for which \p Constraint can hold.
  IntegerSet possible(const Condition &Constraint);
  IntegerSet always() { return possible({}); }
  /// The values that \p Number can have under \p Constraint.
  IntegerSet values(const Polynomial &Number, const Condition &Constraint);
  IntegerSet noValues() { return values(0, Condition::any({})); }
  IntegerRelation pairs(const std::vector<Polynomial> &From, const std::vector<Polynomial> &To,
                        const Condition &Constraint);
  /// What the parameters always satisfy.
  IntegerSet invariants();

  /// A host test for \p Wanted, given \p Known. Null if there is none.
  ir::ExprRef test(const IntegerSet &Wanted, const IntegerSet &Known);
  /// The bounds of \p Values where it is not empty. \p Implied is narrowed to the parameters for
  /// which they are in order. Null if they are not finite.
  Bounds bounds(const IntegerSet &Values, IntegerSet &Implied);

  /// Whether some set has more points than it should, since it had too many cases.
  bool isLoose() const { return IsLoose; }

  /// The host expressions of the parameters.
  using Parameters = std::map<std::string, ir::ExprRef>;

private:
  struct Atom {
    /// isl knows a parameter by its name.
    std::string Name;
    Condition Definition;
  };

  SymbolId atom(const Monomial &Product, Instance Which);
  /// The values of \p Point under \p Constraint.
  isl_set *build(llvm::ArrayRef<Polynomial> Point, const Condition &Constraint);

  const Summary &Facts;
  std::function<bool(const Symbol &)> IsShared;
  std::map<std::pair<Monomial, Instance>, SymbolId> Numbers;
  std::vector<Atom> Atoms;
  Parameters OnHost;
  bool IsLoose = false;
};

/// The parameters for which \p Values is not empty.
IntegerSet domainOf(const IntegerSet &Values);

IntegerSet restrictedTo(const IntegerSet &Values, const IntegerSet &Parameters);
/// The greatest distance between two of \p Values, for any parameters, if there is one.
std::optional<std::int64_t> widthOf(const IntegerSet &Values);

} // namespace acc2cuda::analysis

#endif
