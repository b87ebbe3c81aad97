// Parameters whose shape depends on other parameters, which C++ does not have.
#ifndef ACC2CUDA_LOWERC_LOWERARRAYS_H
#define ACC2CUDA_LOWERC_LOWERARRAYS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

void lowerArrayParameters(const clang::FunctionDecl &Function, Unit &Source);
/// The constant that holds the outer bound of a parameter such as `a[n]`, in a function that has
/// directives. Empty if it has no such bound.
std::string lengthOfParameter(const clang::ParmVarDecl &Parameter, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
