// The box of constant size that holds all elements of an array that some statements use.
#ifndef ACC2CUDA_ANALYSIS_TILES_H
#define ACC2CUDA_ANALYSIS_TILES_H

#include "IR/Walk.h"

#include <map>

namespace acc2cuda::analysis {

struct Tile {
  struct Dimension {
    /// Valid before the statements.
    ir::ExprRef First;
    std::int64_t Count = 1;
    /// Not null if the dimension is part of one flattened subscript.
    ir::ExprRef Stride;
  };

  /// Outermost first.
  std::vector<Dimension> Dimensions;
  /// The elements that the statements name, each with its position in each dimension.
  std::vector<std::pair<ir::Place, std::vector<ir::ExprRef>>> Coordinates;

  std::int64_t size() const;
};

/// Empty if the elements that \p Statements use of \p Array fit in no such box.
std::optional<Tile> tileOf(const ir::Body &Statements, ir::Variable *Array);

} // namespace acc2cuda::analysis

#endif
