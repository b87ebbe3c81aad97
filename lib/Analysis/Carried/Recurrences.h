// The elements that a sequential loop uses in one iteration, and again in the next.
#ifndef ACC2CUDA_ANALYSIS_CARRIED_RECURRENCES_H
#define ACC2CUDA_ANALYSIS_CARRIED_RECURRENCES_H

#include "Analysis/Summary.h"

namespace acc2cuda::analysis {

/// Elements of an array that lie along the loop's way, such as `x[j][i - 1]` and `x[j][i]`. The
/// loop reaches them through no other reference to that array.
struct Line {
  ir::Variable *Array = nullptr;
  /// What is at offset `d + 1` in one iteration is at `d` in the next. The uses of each are in
  /// their order, and the first of them and all stores happen in every iteration.
  std::map<std::int64_t, std::vector<const Reference *>> Uses;
  /// Unless this is null, different offsets are different elements only if the host finds it true.
  ir::ExprRef Moves;
};

/// The lines of the arrays that \p Loop writes. It must have no `break` or `continue`.
std::vector<Line> findLines(ir::Loop &Loop, const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
