// Reads the arguments of clauses. They are evaluated on the host, where the directive stands.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_H
#define ACC2CUDA_FRONTEND_CLAUSES_H

#include "Frontend/Variables.h"

namespace acc2cuda::frontend {

class ClauseReader {
public:
  ClauseReader(Unit &Source, Variables &Names, ir::Region &Code)
      : Source(Source), Names(Names), Code(Code) {}

  ir::ExprRef expression(const Operand &Written) const;
  /// The positive argument of \p Given, or null if there is no such clause or argument.
  ir::ExprRef size(const Clause *Given);
  /// The variable that \p Item names, or null after an error.
  const clang::VarDecl *variable(const DataItem &Item);
  /// Gives an acc2cuda::Section. Null for a pointer with no section, or after an error.
  ir::ExprRef section(const DataItem &Item, ir::Variable &Var);
  /// The first dimension of the section, if it is constant.
  std::optional<ir::Window> constantWindow(const DataItem &Item) const;
  /// An uninitialised variable to hide the one that \p Item names. Null after an error.
  ir::Variable *privateCopy(const DataItem &Item);
  std::vector<ir::Reduction> reductions(const Directive &Written);

private:
  ir::ExprRef integer(const Operand &Written);

  Unit &Source;
  Variables &Names;
  ir::Region &Code;
};

} // namespace acc2cuda::frontend

#endif
