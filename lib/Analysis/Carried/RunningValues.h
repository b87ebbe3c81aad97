// A scalar into which each iteration of a loop folds a share, and whose value so far it may use.
#ifndef ACC2CUDA_ANALYSIS_CARRIED_RUNNINGVALUES_H
#define ACC2CUDA_ANALYSIS_CARRIED_RUNNINGVALUES_H

#include "Analysis/Summary.h"

namespace acc2cuda::analysis {

struct Share {
  ir::ReductionOp Op = ir::ReductionOp::Sum;
  /// They fold the share into the variable, and change nothing else but their own scalars.
  ir::Body Statements;
};

/// A copy of the part of \p Iteration that changes \p Running. Nothing if the share depends on the
/// value so far. The caller must see that it reads nothing that the other part has stored.
std::optional<Share> shareOf(const ir::Body &Iteration, ir::Variable *Running);

/// Whether \p Node reaches \p Base only at places that it takes by counting \p Running on, as in
/// `out[count++] = x`. No two iterations then have the same.
bool takesOwnSlots(ir::Loop &Node, const Object &Base, ir::Variable *Running, const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
