// The symbolic values of tracked scalars at one point of a walk over statements.
#ifndef ACC2CUDA_ANALYSIS_VALUES_H
#define ACC2CUDA_ANALYSIS_VALUES_H

#include "Analysis/Summary.h"

#include "llvm/ADT/MapVector.h"

namespace acc2cuda::analysis {

/// A condition that follows from a test. It is equivalent to the test if IsExact.
struct Consequence {
  Condition Holds;
  bool IsExact = true;
};

class Values {
public:
  struct Value {
    Polynomial Number;
    /// For a pointer or a reference.
    Element Target;
  };
  using State = llvm::MapVector<ir::Variable *, Value>;

  /// Starts at the beginning of \p Root, and adds the symbols that it makes to \p Symbols.
  Values(const ir::Body &Root, std::vector<Symbol> &Symbols);

  Polynomial number(const ir::ExprRef &Written);
  Element element(const ir::Place &What);
  /// Where the pointer \p Code points.
  Element target(const ir::ExprRef &Code);
  Consequence test(const ir::ExprRef &Written, bool Outcome);

  /// \p Number as the integer type \p Ty.
  Polynomial converted(const Polynomial &Number, const ir::Type &Ty);
  bool isNonNegative(const Polynomial &Number) const;

  /// \p Stored is null if the value is not known.
  void assign(ir::Variable *Var, const ir::ExprRef &Stored);
  /// Forgets the values of all that \p Statements may change.
  void forgetChanges(const ir::Body &Statements);
  /// Joins the current state, reached if \p Here holds, with \p Other, reached if \p There does.
  void merge(const Consequence &Here, const State &Other, const Consequence &There);

  SymbolId addSymbol(Symbol New);
  LoopSet variation(const std::vector<SymbolId> &Ids) const;

  State Current;
  /// The loops round the current point, outermost first.
  std::vector<const ir::Stmt *> Loops;
  std::vector<WideTest> WideTests;

private:
  Polynomial unknown(Interval Range = {});
  Polynomial residue(const ir::ExprRef &Code, unsigned Bits);
  Condition isBelow(const Polynomial &Low, const Polynomial &High, bool OrEqual,
                    bool AreHuge) const;
  Polynomial opaque(const ir::ExprRef &Code);
  void choose(SymbolId Id, const Consequence &First, const Polynomial &IfFirst,
              const Consequence &Second, const Polynomial &IfSecond);
  Polynomial choice(const ir::ExprRef &Code);
  Polynomial quotientOrRest(const ir::ExprRef &Code);
  Polynomial asOneSymbol(const Polynomial &Number);
  Consequence comparison(ir::Expr::Operator Kind, const ir::Expr &Code, bool Outcome);

  std::vector<Symbol> &Symbols;
  State Initial;
  std::map<std::string, SymbolId> Known;
  /// The symbols of the expressions that are not understood, by the values of their variables.
  std::map<std::string, std::vector<std::pair<ir::ExprRef, SymbolId>>> Computed;
  /// The variables through which the statements change memory.
  ir::VariableSet WrittenBases;
  bool WritesIndirectly = false;
};

/// \p Number as a host expression in `long long` arithmetic. Its symbols must all be on the host.
ir::ExprRef onHost(const Polynomial &Number, const std::vector<Symbol> &Symbols);
/// Symbol::OnHost for the value that a scalar has when the statements start.
ir::ExprRef initialValue(ir::Variable *Var);

} // namespace acc2cuda::analysis

#endif
