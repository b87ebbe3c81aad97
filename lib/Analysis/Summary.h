// What some statements do to memory: each reference with its subscripts as polynomials, and the
// conditions under which it happens. Tracked scalars are substituted away and make no references.
#ifndef ACC2CUDA_ANALYSIS_SUMMARY_H
#define ACC2CUDA_ANALYSIS_SUMMARY_H

#include "Analysis/Polynomial.h"
#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <set>

namespace acc2cuda::analysis {

using LoopSet = std::set<const ir::Stmt *>;

/// Bounds of an integer. They are infinite where none are known.
struct Interval {
  double Least = -HUGE_VAL, Most = HUGE_VAL;

  bool contains(Interval Other) const { return Least <= Other.Least && Other.Most <= Most; }
};

/// \p Number, converted to a type of at most 32 bits that may not hold it.
struct Wrap {
  Polynomial Number;
  ir::Type Ty;
};

/// An integer that is not a polynomial in other symbols. All of 64 bits count as signed.
struct Symbol {
  /// How the host computes it before the statements run, or null.
  ir::ExprRef OnHost;
  /// The loops in which it may change from one iteration to the next.
  LoopSet Varies;
  /// The loop whose iterations it tells apart, or null.
  const ir::Loop *Counts = nullptr;
  /// It is that loop's index, and not the number of the iteration.
  bool IsIndex = false;
  /// That loop's later iterations have lower values of it.
  bool Descends = false;
  /// What is known about its value.
  Condition Definition;
  /// That allows one value, and says all that there is to know.
  bool IsDetermined = false;
  Interval Range;
  /// For a counter: its least and its greatest value.
  std::optional<std::pair<Polynomial, Polynomial>> Ends;
  /// Set unless the host can compute the symbol.
  std::optional<Wrap> Wraps;
  /// It takes part in unsigned arithmetic of 64 bits.
  bool IsInUnsignedSum = false;
};

inline bool isOnHost(const Symbol &Item) { return Item.OnHost != nullptr; }

/// Whether isl gets all that there is to know about it: it is linear in counters and determined
/// symbols, and has only host values besides.
bool isLinear(const Polynomial &Number, const std::vector<Symbol> &Symbols);
bool isLinear(const Condition &Test, const std::vector<Symbol> &Symbols);

/// Whether it has so many cases, with those of the definitions that it rests on, that isl would be
/// slow. Each `if` can multiply them.
bool hasTooManyCases(const Condition &Test, const std::vector<Symbol> &Symbols);

/// A variable, or what it points to when the statements start.
struct Object {
  /// Null if it could be any object.
  ir::Variable *Var = nullptr;
  bool IsTarget = false;

  bool operator==(const Object &Other) const {
    return Var == Other.Var && IsTarget == Other.IsTarget;
  }
};

/// Whether two different objects may share memory.
bool mayOverlap(const Object &First, const Object &Second);

/// An ir::Place with its subscripts evaluated.
struct Element {
  Object Base;
  std::vector<Polynomial> Subscripts;
  std::string Member;
  bool IsInside = false;
  bool IsAnywhere = false;
};

struct Reference : Element {
  ir::Location Where;
  /// The innermost statement that makes it.
  ir::Stmt *Statement = nullptr;
  /// As the program wrote it.
  ir::Place Written;
  bool Reads = false, Writes = false;
  bool IsAtomic = false;
  /// Its statement may run without it.
  bool IsConditional = false;
  /// It is an atomic update with this operator, whose value nothing takes.
  std::optional<ir::ReductionOp> AtomicFold;
  /// The loops round it, outermost first.
  std::vector<const ir::Stmt *> Loops;
  /// It happens only where this holds.
  Condition Domain;
  /// A part of Domain that comes from a test, and the number of loops round that test.
  struct Guard {
    std::size_t Part, Depth;
  };
  std::vector<Guard> Guards;
  /// It happens wherever Domain holds.
  bool IsCertain = true;

  bool isIn(const ir::Stmt &Loop) const { return llvm::is_contained(Loops, &Loop); }
};

/// A test of two 64-bit numbers, which the analysis takes not to have passed 2^63.
struct WideTest {
  Polynomial Left, Right;
  bool IsUnsigned = true;
  /// A loop counts through the numbers from Left up to Right.
  bool IsOfLoop = false;
};

struct Summary {
  std::vector<Symbol> Symbols;
  std::vector<Reference> References;
  std::map<const ir::Stmt *, SymbolId> Counters;
  std::vector<WideTest> WideTests;

  bool areOnHost(llvm::ArrayRef<SymbolId> Ids) const {
    return llvm::all_of(Ids, [&](SymbolId Id) { return isOnHost(Symbols[Id]); });
  }
  /// The references in \p Loop.
  std::vector<const Reference *> within(const ir::Stmt &Loop) const;
  /// Those to objects that are declared outside \p Statements.
  std::vector<const Reference *> outside(const ir::Body &Statements) const;
};

struct CounterRange {
  Polynomial Least, Most;

  Polynomial trips() const { return Most - Least + 1; }
};

/// The range of the counter of each loop round \p Item. Empty unless those all have unit steps and
/// lengths that the host knows, and nothing else limits the reference.
std::map<SymbolId, CounterRange> rectangleRound(const Reference &Item, const Summary &Facts);

Summary summarise(const ir::Body &Statements);

} // namespace acc2cuda::analysis

#endif
