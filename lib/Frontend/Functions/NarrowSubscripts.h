// Does for the functions that kernels call what the pass shield-subscripts does for kernels.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_NARROWSUBSCRIPTS_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_NARROWSUBSCRIPTS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// \p Edited has the places that other instances of a template have changed already.
void shieldNarrowSubscripts(const clang::FunctionDecl &Definition, Unit &Source,
                            std::set<clang::SourceLocation> &Edited);

} // namespace acc2cuda::frontend

#endif
