// Cuts the body of a loop with barriers into phases: the runs of statements, between the collective
// ones, in which each thread goes its own way.
#ifndef ACC2CUDA_TRANSFORMS_LOWERING_PHASES_H
#define ACC2CUDA_TRANSFORMS_LOWERING_PHASES_H

#include "Analysis/Uniformity.h"
#include "IR/Region.h"

namespace acc2cuda::transforms {

struct PhaseRules {
  /// Declares a variable that outlives its phase. It gets the declaration, with no initialiser.
  std::function<ir::StmtRef(const ir::StmtRef &)> Keep;
  /// Makes the threads run one phase.
  std::function<ir::Body(ir::Body)> Run;
};

void rewritePhases(ir::Region &Code, ir::Loop &Innermost, const analysis::Uniformity &Uniform,
                   const PhaseRules &Rules);

} // namespace acc2cuda::transforms

#endif
