// Calls of functions that are one compute construct each, so that one kernel might serve several.
#ifndef ACC2CUDA_FRONTEND_HOST_CALLSINROW_H
#define ACC2CUDA_FRONTEND_HOST_CALLSINROW_H

#include "Frontend/Unit.h"
#include "IR/Module.h"

namespace acc2cuda::frontend {

/// Takes the statements of a block in their order.
class CallsInRow {
public:
  explicit CallsInRow(const Unit &Source) : Source(Source) {}

  /// \p Read is what has become of \p Node. If that is a call that can be joined, it says so.
  void add(const clang::Stmt &Node, ir::HostStmt &Read);

private:
  unsigned numberOf(const clang::Expr &Argument);

  const Unit &Source;
  llvm::SetVector<const clang::FunctionDecl *> Earlier;
  std::vector<const clang::Expr *> Arguments;
};

} // namespace acc2cuda::frontend

#endif
