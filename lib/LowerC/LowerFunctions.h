// C's functions without prototypes, which C++ does not have: `int f();`, definitions in the style
// of K&R, and calls to functions that were never declared.
#ifndef ACC2CUDA_LOWERC_LOWERFUNCTIONS_H
#define ACC2CUDA_LOWERC_LOWERFUNCTIONS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Gives the declaration or definition a list of parameter types.
void addPrototype(const clang::FunctionDecl &Function, Unit &Source);
/// C lets a function end with no value if nobody uses that, and C++ does not.
void addFinalReturn(const clang::FunctionDecl &Function, Unit &Source);
/// The types with which the function is called, if any declaration in the file shows them.
std::optional<std::vector<clang::QualType>> parameterTypes(const clang::FunctionDecl &Function);
/// Declares, before \p Caller, a function that it calls and that has no declaration yet.
void declareImplicit(const clang::CallExpr &Call, const clang::FunctionDecl &Caller, Unit &Source);

} // namespace acc2cuda::frontend

#endif
