// Which statements of a loop with barriers all its threads must run alike.
//
// A barrier is one. So is a statement that holds one, a jump that could skip one, and whatever
// computes a value on which those depend. If that takes in the loop's index, threads could part
// ways.
#ifndef ACC2CUDA_ANALYSIS_UNIFORMITY_H
#define ACC2CUDA_ANALYSIS_UNIFORMITY_H

#include "IR/Walk.h"

#include <set>

namespace acc2cuda::analysis {

/// Tightly nested loops that share their barriers, outermost first.
using BarrierNest = std::vector<ir::Loop *>;

/// Inner nests come before those round them.
std::vector<BarrierNest> barrierNests(const ir::Body &Statements);
/// The nest's barriers, without those of the nests inside it.
std::vector<ir::Barrier *> ownBarriers(const BarrierNest &Nest);

struct Uniformity {
  std::set<const ir::Stmt *> Collective;
  /// Why some threads might miss a barrier. Empty if none can.
  std::string Divergence;
};

Uniformity uniformityFor(const BarrierNest &Nest, const std::vector<ir::Barrier *> &Barriers);

} // namespace acc2cuda::analysis

#endif
