// Finds the steps of a contraction that tensor cores can take, such as `s -= alpha * a[i][k] *
// b[k][j]`.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_FACTORS_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_FACTORS_H

#include "IR/Walk.h"

namespace acc2cuda::transforms {

/// The first has the sign of a subtraction.
struct Factors {
  ir::ExprRef OfRow, OfColumn;
};

/// Nothing unless \p Step only adds to \p Sum a product in double precision, of arithmetic on
/// \p Row and arithmetic on \p Column. That may use scalars that are not \p Changed.
std::optional<Factors> findFactors(ir::Stmt &Step, const ir::Variable *Sum, const ir::Place &Row,
                                   const ir::Place &Column, const ir::VariableSet &Changed);

} // namespace acc2cuda::transforms

#endif
