// Where the value of a scalar still matters.
#ifndef ACC2CUDA_ANALYSIS_LIVENESS_H
#define ACC2CUDA_ANALYSIS_LIVENESS_H

#include "IR/Region.h"

namespace acc2cuda::analysis {

/// Whether the statements may read the value that \p Var has before them.
bool readsOldValue(const ir::Body &Statements, const ir::Variable *Var);
/// Whether they give it a value on every path through them.
bool alwaysAssigns(const ir::Body &Statements, const ir::Variable *Var);

/// Whether the value that \p Var has after \p Node may be read, in the region or after it. Values
/// do not flow between the iterations of an independent loop.
bool isLiveAfter(const ir::Region &Code, const ir::Stmt &Node, const ir::Variable *Var);

} // namespace acc2cuda::analysis

#endif
