// References of a nest that differ only by a few iterations, as `a[i - 1][j]` does from `a[i][j]`.
#ifndef ACC2CUDA_ANALYSIS_CARRIED_NEIGHBOURS_H
#define ACC2CUDA_ANALYSIS_CARRIED_NEIGHBOURS_H

#include "Analysis/Summary.h"

namespace acc2cuda::analysis {

/// In iterations of the two outermost loops, whose steps are 1 in either direction.
struct Shift {
  int Down = 0, Across = 0;
};

/// How much later \p Anchor has the subscripts that \p Item has now. A flattened subscript may
/// allow other answers too.
std::optional<Shift> shiftFrom(const Reference &Anchor, const Reference &Item,
                               const Summary &Facts);

struct UniformDependences {
  /// From the earlier iteration to the later.
  std::vector<Shift> Distances;
  /// What the host must find true for these to be all, beside that the objects do not overlap.
  std::vector<ir::ExprRef> Tests;
};

/// For the two loops of \p Nest, which \p Facts summarises, if each has \p LeastTrips iterations.
/// The distances are the differences of the shifts from each object's first store. Nothing if there
/// may be others.
std::optional<UniformDependences> uniformDependencesOf(llvm::ArrayRef<ir::Loop *> Nest,
                                                       int LeastTrips, const Summary &Facts);

/// Null if there is none.
const Reference *firstStoreTo(const Object &Base, const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
