// The product and the quotient of complex numbers as C's Annex G gives them, which is what the
// host's compiler does: an infinite operand gives an infinite result, though a part is NaN.
#ifndef ACC2CUDA_COMPLEXPARTS_H
#define ACC2CUDA_COMPLEXPARTS_H

#include "acc2cuda/Cuda.h"

#include <math.h>

namespace acc2cuda::detail {

// As on the host, fast math takes the plain formula for a product.
#if defined(__FAST_MATH__) || defined(ACC2CUDA_FAST_MATH)
constexpr bool RecoversInfinities = false;
#else
constexpr bool RecoversInfinities = true;
#endif

template <typename T> struct ComplexParts {
  T Re, Im;

  // NOLINTNEXTLINE(misc-redundant-expression)
  __host__ __device__ constexpr bool isLost() const { return Re != Re && Im != Im; }
  __host__ __device__ bool isInfinite() const { return isInfinite(Re) || isInfinite(Im); }
  __host__ __device__ bool isFinite() const { return Re - Re == 0 && Im - Im == 0; }

  /// If it is infinite, its direction in parts of 0 and 1. Otherwise itself, with 0 for a NaN.
  __host__ __device__ ComplexParts tamed() const { return {tamed(Re), tamed(Im)}; }
  __host__ __device__ constexpr ComplexParts times(ComplexParts Other) const {
    return {Re * Other.Re - Im * Other.Im, Re * Other.Im + Im * Other.Re};
  }
  __host__ __device__ constexpr ComplexParts conjugate() const { return {Re, -Im}; }
  __host__ __device__ ComplexParts scaled(T Factor) const { return {Factor * Re, Factor * Im}; }

  __host__ __device__ static bool isInfinite(T Part) { return fabs(double(Part)) == INFINITY; }

private:
  __host__ __device__ T tamed(T Part) const {
    if (!isInfinite() && fabs(double(Part)) < INFINITY)
      return Part;
    return T(copysign(isInfinite(Part) ? 1.0 : 0.0, double(Part)));
  }
};

/// A copy at each product would make kernels several times as long.
template <typename T>
__attribute__((noinline, cold, const)) __host__ __device__ ComplexParts<T>
lostProduct(ComplexParts<T> X, ComplexParts<T> Y) {
  const bool Overflows = ComplexParts<T>{X.Re * Y.Re, X.Im * Y.Im}.isInfinite() ||
                         ComplexParts<T>{X.Re * Y.Im, X.Im * Y.Re}.isInfinite();
  if (X.isInfinite() || Y.isInfinite() || Overflows)
    return X.tamed().times(Y.tamed()).scaled(INFINITY);
  return X.times(Y);
}

template <typename T>
__host__ __device__ constexpr ComplexParts<T> product(ComplexParts<T> X, ComplexParts<T> Y) {
  const ComplexParts<T> Plain = X.times(Y);
  return RecoversInfinities && Plain.isLost() ? lostProduct(X, Y) : Plain;
}

/// Smith's method, which squares neither part.
template <typename T>
__host__ __device__ ComplexParts<T> quotient(ComplexParts<T> Top, ComplexParts<T> Low) {
  const bool IsWide = fabs(Low.Re) >= fabs(Low.Im);
  const T Ratio = IsWide ? Low.Im / Low.Re : Low.Re / Low.Im;
  const T Scale = IsWide ? Low.Re + Low.Im * Ratio : Low.Re * Ratio + Low.Im;
  const ComplexParts<T> Plain =
      IsWide
          ? ComplexParts<T>{(Top.Re + Top.Im * Ratio) / Scale, (Top.Im - Top.Re * Ratio) / Scale}
          : ComplexParts<T>{(Top.Re * Ratio + Top.Im) / Scale, (Top.Im * Ratio - Top.Re) / Scale};
  if (!Plain.isLost())
    return Plain;
  if (Low.Re == 0 && Low.Im == 0)
    return Top.scaled(T(copysign(double(INFINITY), double(Low.Re))));
  if (Top.isInfinite() && Low.isFinite())
    return Top.tamed().times(Low.conjugate()).scaled(INFINITY);
  // A GPU does not turn the sign of a NaN, so that must become a zero first.
  return Low.isInfinite() && Top.isFinite() ? Top.times(Low.tamed().conjugate()).scaled(0) : Plain;
}

} // namespace acc2cuda::detail

#endif
