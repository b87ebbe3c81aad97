// The races that a loop has although the program calls it independent.
#ifndef ACC2CUDA_ANALYSIS_RACES_H
#define ACC2CUDA_ANALYSIS_RACES_H

#include "Analysis/Rivals.h"

namespace acc2cuda::analysis {

/// Two references through which different iterations of \p Loop use the same element, for any
/// input but a small one.
std::optional<Rivals> findSureRace(ir::Loop &Loop, const Summary &Facts);

/// A variable that a loop reads, and in which all of its iterations write one same place.
struct Overwrite {
  ir::Variable *Var = nullptr;
  /// Otherwise the stores are under conditions, each of which holds in all iterations or in none.
  bool IsSure = false;
  /// If the host can test those conditions, the tests that rule the stores out.
  std::vector<ir::ExprRef> RuledOutBy;
  std::vector<const Reference *> Stores;
};

std::vector<Overwrite> findOverwrites(ir::Loop &Loop, const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
