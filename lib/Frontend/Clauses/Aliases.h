// Kernels take a scalar by value, which would part it from any other name for the same memory.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_ALIASES_H
#define ACC2CUDA_FRONTEND_CLAUSES_ALIASES_H

#include "Frontend/Readers/Variables.h"

namespace acc2cuda::frontend {

/// Leaves a scalar in device memory if \p Statements may use it under two names, and they change
/// it. The declaration of a reference may show that, and a reference parameter may name anything.
void keepAliasesTogether(const Unit &Source, const Directive &Construct, const Variables &Names,
                         const ir::Body &Statements, ir::Region &Code);

} // namespace acc2cuda::frontend

#endif
