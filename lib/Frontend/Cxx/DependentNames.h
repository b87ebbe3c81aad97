// A late type is a template parameter of its kernels, so names that depend on it need the keywords
// `typename` and `template` there.
#ifndef ACC2CUDA_FRONTEND_CXX_DEPENDENTNAMES_H
#define ACC2CUDA_FRONTEND_CXX_DEPENDENTNAMES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Adds them to the names in \p Code that follow `::`, `.` or `->`. The host's copy may have them
/// too.
void markDependentNames(const clang::Stmt &Code, Unit &Source);

} // namespace acc2cuda::frontend

#endif
