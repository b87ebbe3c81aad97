// An object that comes from the host holds the address of the host's table of virtual functions,
// so device code can make a virtual call only if its target is known.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_VIRTUALCALLS_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_VIRTUALCALLS_H

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

/// Whether the call is sure to reach the member function that it names, with or without a
/// qualifier.
bool reachesNamedFunction(const clang::CallExpr &Call);

/// The functions that directly override \p Method or that it overrides. nvcc wants them
/// all on the device if one is.
std::vector<const clang::CXXMethodDecl *> relativesOf(const clang::CXXMethodDecl &Method);

} // namespace acc2cuda::frontend

#endif
