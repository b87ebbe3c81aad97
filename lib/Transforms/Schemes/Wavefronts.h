// What tile-diagonals takes from find-wavefronts.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_WAVEFRONTS_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_WAVEFRONTS_H

#include "IR/Region.h"

namespace acc2cuda::transforms {

/// Completes \p Plan and gives it to \p Kernel, which is two loops in row order. Returns the tests
/// for it, beside the one that the arrays do not overlap.
std::optional<std::vector<ir::ExprRef>> matchWavefront(ir::Region &Code, ir::Launch &Kernel,
                                                       ir::Wavefront Plan = {});
/// The host's loop round that launch.
ir::Body inWaves(const ir::StmtRef &Node);

} // namespace acc2cuda::transforms

#endif
