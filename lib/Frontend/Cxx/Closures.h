// Lambdas that are passed to a template with a region. The region is read with the lambda's body in
// place of its call, and with the captured variables as variables of its own.
#ifndef ACC2CUDA_FRONTEND_CXX_CLOSURES_H
#define ACC2CUDA_FRONTEND_CXX_CLOSURES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// The lambda of this type, if it comes from outside the function of \p Construct.
const clang::CXXRecordDecl *passedLambda(clang::QualType Ty, const Directive &Construct);
/// Whether the local variable is of another function, and so reaches the region as a capture.
bool isCaptured(const clang::VarDecl &Var, const clang::FunctionDecl &Home);
bool isCopiedInto(const clang::CXXRecordDecl &Lambda, const clang::VarDecl &Var);

/// Turns the lambda into an acc2cuda::closure, and returns its number. Returns 0 if the captures
/// cannot be taken a second time.
unsigned exposeClosure(const clang::CXXRecordDecl &Lambda, Unit &Source);
/// In the order of acc2cuda::captured. Members stand in place of `this`.
std::vector<const clang::VarDecl *> capturesOf(const clang::CXXRecordDecl &Lambda);

} // namespace acc2cuda::frontend

#endif
