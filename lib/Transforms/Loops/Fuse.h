// The fusion of whole kernels, for the passes that bring them together.
#ifndef ACC2CUDA_TRANSFORMS_LOOPS_FUSE_H
#define ACC2CUDA_TRANSFORMS_LOOPS_FUSE_H

#include "IR/Region.h"

namespace acc2cuda::transforms {

/// Null unless it is one tight nest. A nest with further loops inside does enough work for a kernel
/// of its own, and may be tiled.
ir::Launch *asSimpleLaunch(const ir::StmtRef &Node, const ir::Region &Code);

/// Adds the work of \p Next to \p Fused, if that is right when their arrays do not overlap and
/// \p Tests hold. It adds to those.
bool fuseInto(ir::Region &Code, ir::Stmt &Fused, const ir::Stmt &Next,
              std::vector<ir::ExprRef> &Tests);

} // namespace acc2cuda::transforms

#endif
