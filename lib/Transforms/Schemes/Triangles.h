// A nest whose inner loop starts or ends at the outer index, as in a product that is symmetric.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_TRIANGLES_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_TRIANGLES_H

#include "IR/Stmt.h"

namespace acc2cuda::transforms {

/// An iteration exists if Sign times its inner number less its outer number is at most Offset.
struct Triangle {
  int Sign = 0, Offset = 0;
};

/// Gives the kernel's first two loops the bounds of the least rectangle round their triangle.
/// The caller must then leave out the added iterations.
std::optional<Triangle> squareOff(ir::Launch &Kernel);

} // namespace acc2cuda::transforms

#endif
