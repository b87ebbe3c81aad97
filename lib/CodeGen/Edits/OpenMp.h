// Puts OpenMP directives on the loops of the host version that `plan-cores` has chosen.
#ifndef ACC2CUDA_CODEGEN_EDITS_OPENMP_H
#define ACC2CUDA_CODEGEN_EDITS_OPENMP_H

#include "Frontend/Unit.h"
#include "IR/Region.h"

namespace acc2cuda::codegen {

/// \p Instances are the regions of one directive, and \p Statement is the text that they share.
/// Each loop gets a remark.
void addOpenMp(frontend::Unit &Source, const clang::Stmt &Statement,
               const std::vector<ir::Region *> &Instances);

} // namespace acc2cuda::codegen

#endif
