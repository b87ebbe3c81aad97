// The iterations of a nest that are far enough from its ends for tests such as `y > 0` and
// `x < n - 1` to have one outcome.
#ifndef ACC2CUDA_TRANSFORMS_LOOPS_INTERIOR_H
#define ACC2CUDA_TRANSFORMS_LOOPS_INTERIOR_H

#include "IR/Stmt.h"

namespace acc2cuda::transforms {

struct Interior {
  /// A copy of the body, in which those tests are decided.
  ir::Body Statements;
  /// For each loop, the iterations at either end for which that does not hold.
  std::vector<unsigned> Margins;
};

/// \p Statements are the body of \p Loops.
Interior interiorOf(llvm::ArrayRef<ir::Loop *> Loops, const ir::Body &Statements);

} // namespace acc2cuda::transforms

#endif
