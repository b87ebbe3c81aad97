// Text that moves to where the kernels stand must mean there what it meant in its own place.
#ifndef ACC2CUDA_FRONTEND_NAMES_MOVEDTEXT_H
#define ACC2CUDA_FRONTEND_NAMES_MOVEDTEXT_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Writes out what \p Code takes from its place: macros that differ where the kernels of
/// \p Construct stand, the line, the function's name and the packing of types.
void prepareToMove(Unit &Source, const Directive &Construct, const clang::Stmt &Code);

/// \p Text, for the place of those kernels, safe from the macros that moved code uses as words.
std::string withoutHiddenMacros(const Unit &Source, const Directive &Construct,
                                const std::string &Text);

} // namespace acc2cuda::frontend

#endif
