// Reads the arguments of clauses. They are evaluated on the host, where the directive stands.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_CLAUSES_H
#define ACC2CUDA_FRONTEND_CLAUSES_CLAUSES_H

#include "Frontend/Readers/Variables.h"

namespace acc2cuda::frontend {

/// Such as `p[0:n][0:m]`, where each `p[i]` is a pointer.
bool hasRowPointers(const DataItem &Item, const ir::Variable &Var);

class ClauseReader {
public:
  ClauseReader(Unit &Source, Variables &Names, ir::Region &Code)
      : Source(Source), Names(Names), Code(Code) {}

  ir::ExprRef expression(const Operand &Written) const;
  ir::ExprRef integer(const Operand &Written);
  /// An integer that the host evaluates before the region, wherever its directive stands.
  ir::ExprRef hostValue(const Operand &Written, const char *Purpose);
  /// \p Written, which must be positive.
  ir::ExprRef size(const Operand &Written, llvm::StringRef ClauseName);
  /// The argument of \p Given as a size, or null if there is no such clause or argument.
  ir::ExprRef size(const Clause *Given);
  /// The variable that \p Item names, or null after an error.
  const clang::VarDecl *variable(const DataItem &Item);
  /// The host's variable that \p Item names, or one whose name is the text of a member. Null after
  /// an error.
  ir::Variable *subject(const DataItem &Item);
  /// Gives an acc2cuda::Section. Null for a pointer with no section, or after an error.
  ir::ExprRef section(const DataItem &Item, ir::Variable &Var);
  /// The first element and the length of the first dimension. Nulls after an error.
  std::pair<ir::ExprRef, ir::ExprRef> rows(const DataItem &Item, const ir::Variable &Var);
  /// The first dimension of the section, if it is constant.
  std::optional<ir::Window> constantWindow(const DataItem &Item) const;
  /// An uninitialised variable to hide the one that \p Item names. Null after an error.
  ir::Variable *privateCopy(const DataItem &Item);

private:
  std::pair<ir::ExprRef, ir::ExprRef> bounds(const DataItem &Item, const DataItem::Dimension &Part,
                                             const ir::Variable &Var, const ir::Type &Ty,
                                             const std::string &Element);

  Unit &Source;
  Variables &Names;
  ir::Region &Code;
};

} // namespace acc2cuda::frontend

#endif
