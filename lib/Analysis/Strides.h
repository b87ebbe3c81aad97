// Splits a flattened subscript such as `i * n + j` into its dimensions, and judges how well
// neighbouring iterations of a loop use memory.
#ifndef ACC2CUDA_ANALYSIS_STRIDES_H
#define ACC2CUDA_ANALYSIS_STRIDES_H

#include "Analysis/Summary.h"

#include <functional>

namespace acc2cuda::analysis {

using SymbolTest = std::function<bool(const Symbol &)>;

struct Stride {
  std::int64_t Factor = 1;
  Monomial Product;

  Polynomial value() const { return {Factor, Product}; }
};

/// The strides by which the symbols that are not fixed move \p Subscripts, from 1 upwards.
std::vector<Stride> stridesOf(const std::vector<Polynomial> &Subscripts, const Summary &Facts,
                              const SymbolTest &IsFixed);
/// One coordinate for each stride, such that their weighted sum is \p Subscript.
std::vector<Polynomial> coordinates(const Polynomial &Subscript,
                                    const std::vector<Stride> &Strides);

/// A relative count of the memory transactions that \p References need when the lanes of a warp
/// take neighbouring iterations of \p Loop.
unsigned memoryCost(const ir::Loop &Loop, const std::vector<const Reference *> &References,
                    const Summary &Facts);

} // namespace acc2cuda::analysis

#endif
