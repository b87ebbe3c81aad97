// Quick bounds on polynomials, which show where arithmetic cannot wrap round, and what remains of
// them if it is taken not to.
#ifndef ACC2CUDA_ANALYSIS_RANGES_H
#define ACC2CUDA_ANALYSIS_RANGES_H

#include "Analysis/Summary.h"

namespace acc2cuda::analysis {

/// The integer type of 8, 16 or 32 bits.
ir::Type narrowType(unsigned Bits, bool IsSigned);
/// Unbounded for any type but an integer of at most 32 bits.
Interval rangeOf(const ir::Type &Ty);
/// These bounds hold, though they may not be the tightest.
Interval rangeOf(const Polynomial &Number, const std::vector<Symbol> &Symbols);
/// The least or the greatest value of \p Number, in symbols that the host knows. Nothing if it has
/// some other symbol that is not bounded.
std::optional<Polynomial> extremeOnHost(const Polynomial &Number, bool IsGreatest,
                                        const std::vector<Symbol> &Symbols);
/// How many times \p Number holds a symbol that may be near 2^63 in a run that ends.
std::uint64_t wideParts(const Polynomial &Number, const std::vector<Symbol> &Symbols);

struct Unwrapped {
  /// It differs from the true value by a multiple of the size of Narrowest.
  Polynomial Number;
  /// Null if it is the true value.
  const ir::Type *Narrowest = nullptr;
};

/// \p Number as if nothing had wrapped round in a type of \p LeastBytes or more.
Unwrapped unwrapped(const Polynomial &Number, const std::vector<Symbol> &Symbols,
                    std::uint64_t LeastBytes = 0);

} // namespace acc2cuda::analysis

#endif
