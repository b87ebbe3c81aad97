// Whether the iterations of a loop may run in any order.
#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_H

#include "Analysis/IntegerSets.h"

namespace acc2cuda::analysis {

struct Independence {
  /// Why they may not. Empty if they may.
  std::string Obstacle;
  /// What the host must still check before the summarised statements.
  ir::LaunchTest Needs;
};

/// What orders the iterations of \p Loop beside its memory, or nothing.
std::string obstacleIn(ir::Loop &Loop);
/// \p Facts summarises statements that hold \p Loop.
Independence testIndependence(ir::Loop &Loop, const Summary &Facts);

/// The iterations of a nest that must keep their order, for the sake of two references.
struct Dependence {
  const Reference *Write, *Other;
  /// From the earlier iteration to the later. It may have more pairs than the program needs.
  IntegerRelation Iterations;

  /// Whether they keep it if the loop at depth `k` is the one that was at depth `Order[k]`.
  bool allows(llvm::ArrayRef<unsigned> Order) const {
    return Iterations.permuted(Order).reversed().forwards().isEmpty();
  }
};

/// For a tight nest, outermost first. Nothing if more than these orders its iterations, or if they
/// would hold only after a test at launch.
std::optional<std::vector<Dependence>> dependencesOf(llvm::ArrayRef<ir::Loop *> Nest,
                                                     const Summary &Facts);

/// The tracked scalars that \p Loop changes, and that are not its own, reduced or settled.
ir::VariableSet sharedScalars(ir::Loop &Loop);

/// Whether different iterations of \p Loop may make \p Item name different elements.
bool varies(const Reference &Item, const ir::Loop &Loop, const Summary &Facts);
/// Those of \p References whose object may overlap another one, with one of the two written.
std::vector<const Reference *> mayBeAliased(const std::vector<const Reference *> &References);

} // namespace acc2cuda::analysis

#endif
