// Virtual calls and calls through pointers. An object or a pointer from the host holds addresses of
// host code. Where Dispatch.h cannot translate those, device code may make such a call only on what
// it has made itself.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_INDIRECTCALLS_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_INDIRECTCALLS_H

#include "Frontend/Unit.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

struct IndirectCall {
  clang::SourceLocation Where;
  /// Null for a call through a pointer.
  const clang::CXXRecordDecl *Class = nullptr;
};

/// Whether the call is sure to reach the member function that it names, with or without a
/// qualifier.
bool reachesNamedFunction(const clang::CallExpr &Call);

/// The functions that directly override \p Method or that it overrides. nvcc wants them
/// all on the device if one is.
std::vector<const clang::CXXMethodDecl *> relativesOf(const clang::CXXMethodDecl &Method);
/// \p Method and all that override it.
std::vector<const clang::CXXMethodDecl *> targetsOf(const clang::CXXMethodDecl &Method);

/// Reports each of \p Calls whose target may come from the host. Device code starts at \p Root, and
/// gets \p Inputs from outside.
void checkIndirectCalls(llvm::ArrayRef<IndirectCall> Calls, const clang::Stmt &Root,
                        llvm::ArrayRef<const clang::VarDecl *> Inputs, Unit &Source);

} // namespace acc2cuda::frontend

#endif
