// Recognises a loop whose step `k` changes cells of one matrix, each from itself and from the cells
// of row `k` and column `k` that are level with it.
#ifndef ACC2CUDA_TRANSFORMS_STEPS_ELIMINATION_H
#define ACC2CUDA_TRANSFORMS_STEPS_ELIMINATION_H

#include "Analysis/Summary.h"
#include "IR/Region.h"

namespace acc2cuda::transforms {

struct Elimination {
  /// A row and a column, each the index of a loop. A vector has a null column.
  using Position = std::array<const ir::Loop *, 2>;

  struct Use {
    const analysis::Reference *Item;
    Position At;
  };

  /// A tight nest of up to two loops, in which each iteration stores to one cell.
  struct Stage {
    std::vector<ir::Loop *> Loops;
    /// Holds its statements.
    ir::Stmt *Innermost;
    /// What came before the inner loop, and so saw none of its stores.
    std::set<const ir::Stmt *> Sunk{}; // NOLINT(readability-redundant-member-init): lists omit it.
    /// The outer loop had other parts too.
    bool WasDistributed = false;
    Position Own = {};
    std::vector<Use> Uses{}; // NOLINT(readability-redundant-member-init): likewise.
  };

  ir::Variable *Matrix = nullptr;
  std::vector<Stage> Stages;
  /// The one stage whose cells need not be in row or column `k`, and its store.
  std::size_t Bulk = 0;
  const analysis::Reference *Anchor = nullptr;
  /// The scalars that the host computes at each step.
  ir::Body Definitions;
  /// If the matrix is flattened, the elements from one row to the next.
  ir::ExprRef Pitch;
  std::unique_ptr<analysis::Summary> Facts;
};

/// Puts the stages in place of the kernels of \p Steps.
std::optional<Elimination> matchElimination(ir::Loop &Steps, ir::Region &Code);

} // namespace acc2cuda::transforms

#endif
