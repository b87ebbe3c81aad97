// C's functions without prototypes, which C++ does not have: `int f();`, definitions in the style
// of K&R, and calls to functions that were never declared.
#ifndef ACC2CUDA_FRONTEND_LOWERFUNCTIONS_H
#define ACC2CUDA_FRONTEND_LOWERFUNCTIONS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Gives the declaration or definition a list of parameter types.
void addPrototype(const clang::FunctionDecl &Function, Unit &Source);
/// Declares, before \p Caller, a function that it calls and that has no declaration yet.
void declareImplicit(const clang::CallExpr &Call, const clang::FunctionDecl &Caller, Unit &Source);

} // namespace acc2cuda::frontend

#endif
