// Reads the `reduction` clauses of one directive. An element or a member gets a scalar that stands
// in for it while this object lives.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_REDUCTIONCLAUSES_H
#define ACC2CUDA_FRONTEND_CLAUSES_REDUCTIONCLAUSES_H

#include "Frontend/Clauses/Clauses.h"
#include "Frontend/Readers/ExprReader.h"

namespace acc2cuda::frontend {

class ReductionClauses {
public:
  ReductionClauses(const Directive &Written, Unit &Source, ir::Region &Code, Variables &Names,
                   ExprReader &Expressions, ClauseReader &Clauses);
  ReductionClauses(const ReductionClauses &) = delete;
  ReductionClauses &operator=(const ReductionClauses &) = delete;
  ~ReductionClauses() { Names.StandIns.resize(Earlier); }

  const std::vector<ir::Reduction> &list() const { return Found; }
  /// \p Statements between the loads and the stores of the stand-ins.
  ir::Body around(ir::Body Statements) const;

private:
  void read(const DataItem &Item, ir::ReductionOp Op);
  ir::Variable *standIn(const DataItem &Item);
  std::string describeNumbers(clang::QualType Ty, ir::Reduction &Into) const;
  void copySection(const DataItem &Item, const ir::Reduction &New);

  const Directive &Written;
  Unit &Source;
  ir::Region &Code;
  Variables &Names;
  ExprReader &Expressions;
  ClauseReader &Clauses;
  std::size_t Earlier;
  std::vector<ir::Reduction> Found;
  ir::Body Loads, Stores;
};

} // namespace acc2cuda::frontend

#endif
