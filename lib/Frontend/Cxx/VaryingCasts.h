// GCC's C++ lets `float (*u)[n] = (float (*)[n])p;` stand. To Clang the two lengths make two types,
// so the program is read again with a cast to the variable's own.
#ifndef ACC2CUDA_FRONTEND_CXX_VARYINGCASTS_H
#define ACC2CUDA_FRONTEND_CXX_VARYINGCASTS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Runs \p Parse, and turns Clang's errors about such initialisers into that request.
void allowVaryingCasts(Unit &Source, llvm::function_ref<void()> Parse);

} // namespace acc2cuda::frontend

#endif
