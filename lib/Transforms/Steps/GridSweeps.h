// The kernels of a time loop: one that computes a new grid from an old one, and one that copies it
// back.
#ifndef ACC2CUDA_TRANSFORMS_STEPS_GRIDSWEEPS_H
#define ACC2CUDA_TRANSFORMS_STEPS_GRIDSWEEPS_H

#include "Analysis/Summary.h"
#include "Transforms/Mapping/LevelPolicy.h"

namespace acc2cuda::transforms {

/// A rectangular tight nest, each of whose iterations is sure to store its own cell of a grid. It
/// reads nothing else of that grid.
struct GridSweep {
  Chain Loops;
  std::unique_ptr<analysis::Summary> Facts;
  const analysis::Reference *Store = nullptr;

  const ir::Body &statements() const { return Loops.back()->Inner; }
  ir::Variable *grid() const { return Store->Base.Var; }
};

/// \p Grid may be null if the kernel stores to only one array.
std::optional<GridSweep> matchSweep(ir::Launch &Kernel, const ir::Variable *Grid = nullptr);
/// The array that \p Kernel only copies from, or null.
ir::Variable *sourceOfCopy(const ir::Launch &Kernel);
/// The grid into which \p Copy copies the very cells that \p Sweep has stored, or null. Both grids
/// then have one type.
ir::Variable *targetOfCopy(const ir::StmtRef &Sweep, const ir::StmtRef &Copy);
/// Whether the kernels do the same, apart from the names of their own variables.
bool areAlike(const ir::StmtRef &First, const ir::StmtRef &Second);
/// A copy of \p Kernel in which the two arrays have changed places, or null.
ir::StmtRef withRolesSwapped(const ir::StmtRef &Kernel, ir::Variable *One, ir::Variable *Other,
                             ir::Region &Code);

} // namespace acc2cuda::transforms

#endif
