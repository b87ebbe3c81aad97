// Finds the loads that an optimiser may merge into one load from a chosen address.
#ifndef ACC2CUDA_ANALYSIS_MERGEDLOADS_H
#define ACC2CUDA_ANALYSIS_MERGEDLOADS_H

#include "IR/Walk.h"

namespace acc2cuda::analysis {

/// The variables of which a load may be the alternative to a load of one of \p Changed, as in
/// `m ? a[i] : changed[j]`. The answer may hold too many.
ir::VariableSet loadedInPlaceOf(const ir::VariableSet &Changed, const ir::Body &Statements);

} // namespace acc2cuda::analysis

#endif
