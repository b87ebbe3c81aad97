// For the passes that put a loop in order after `split` has made it a kernel.
#ifndef ACC2CUDA_TRANSFORMS_NORMALISE_SPLIT_H
#define ACC2CUDA_TRANSFORMS_NORMALISE_SPLIT_H

#include "IR/Diagnostics.h"
#include "IR/Region.h"

namespace acc2cuda::transforms {

/// If all of the launch \p Node is a sequential loop, it goes to the host, so that the parallel
/// loops in it get the whole device. None of them may need a test yet. \p Report may be null.
ir::Body splitAgain(ir::Region &Code, const ir::StmtRef &Node, ir::Diagnostics *Report);

/// Gives each of \p Loops a launch of its own, as far as the host can run what is round them in the
/// launch \p Node, which has no parallel loop.
ir::Body splitRound(ir::Region &Code, const ir::StmtRef &Node, llvm::ArrayRef<ir::Loop *> Loops,
                    ir::Diagnostics &Report);

} // namespace acc2cuda::transforms

#endif
