// `long double` and `_Complex` for device code, where nvcc misreads the first and drops the second.
// Each has the host's layout, so data is copied as it is.
#ifndef ACC2CUDA_NUMBERS_H
#define ACC2CUDA_NUMBERS_H

#include "acc2cuda/ComplexParts.h"
#include "acc2cuda/Reduction.h"

#include <math.h>

namespace acc2cuda {

/// The x87 format in memory, and a `double` in arithmetic.
class alignas(16) LongDouble {
public:
  LongDouble() = default;

  __host__ __device__ LongDouble(double Value) {
    int Exponent = 0;
    const double Fraction = fabs(frexp(Value, &Exponent));
    const bool IsFinite = Fraction < 1;
    Digits = IsFinite ? static_cast<unsigned long long>(ldexp(Fraction, 64))
                      : (detail::isNan(Value) ? 3ULL : 2ULL) << 62;
    const int Biased = IsFinite ? Exponent + Bias - 1 : Special;
    SignAndExponent = (copysign(1.0, Value) < 0 ? Special + 1 : 0) | (Value == 0 ? 0 : Biased);
  }

  __host__ __device__ operator double() const {
    const int Biased = SignAndExponent & Special;
    double Size = ldexp(static_cast<double>(Digits), Biased - Bias - 63);
    if (Biased == Special && Digits << 1 != 0)
      Size = NAN;
    return SignAndExponent > Special ? -Size : Size;
  }

  __host__ __device__ LongDouble &operator+=(double Other) { return *this = *this + Other; }
  __host__ __device__ LongDouble &operator-=(double Other) { return *this = *this - Other; }
  __host__ __device__ LongDouble &operator*=(double Other) { return *this = *this * Other; }
  __host__ __device__ LongDouble &operator/=(double Other) { return *this = *this / Other; }

private:
  static constexpr int Bias = 16383, Special = 0x7fff;

  unsigned long long Digits;
  unsigned short SignAndExponent;
};

template <typename T> struct Complex {
  using Real = std::conditional_t<std::is_class_v<T>, double, T>;

  Complex() = default;
  __host__ __device__ constexpr Complex(Real X, Real Y = 0) : Re(X), Im(Y) {}
  template <typename U>
  __host__ __device__ constexpr Complex(const Complex<U> &Other)
      : Re(static_cast<Real>(Other.Re)), Im(static_cast<Real>(Other.Im)) {}

  __host__ __device__ explicit operator bool() const { return Re != 0 || Im != 0; }
  __host__ __device__ Complex operator+() const { return *this; }
  __host__ __device__ Complex operator-() const { return {-Re, -Im}; }
  __host__ __device__ Complex operator~() const { return {+Re, -Im}; }
  template <typename U> __host__ __device__ Complex &operator+=(U Other) {
    return *this = *this + Other;
  }
  template <typename U> __host__ __device__ Complex &operator-=(U Other) {
    return *this = *this - Other;
  }
  template <typename U> __host__ __device__ Complex &operator*=(U Other) {
    return *this = *this * Other;
  }
  template <typename U> __host__ __device__ Complex &operator/=(U Other) {
    return *this = *this / Other;
  }

  T Re, Im;
};

template <typename T> __host__ __device__ auto realPart(T Value) { return +Value; }
template <typename T> __host__ __device__ auto realPart(Complex<T> Value) { return +Value.Re; }
template <typename T> __host__ __device__ auto imaginaryPart(T Value) { return decltype(+Value){}; }
template <typename T> __host__ __device__ auto imaginaryPart(Complex<T> Value) { return +Value.Im; }

namespace detail {

template <typename T> constexpr bool IsComplex = false;
template <typename T> inline constexpr bool IsComplex<Complex<T>> = true;

/// The type of an operation that has a complex operand.
template <typename A, typename B, typename = std::enable_if_t<IsComplex<A> || IsComplex<B>>>
using Mixed = Complex<decltype(realPart(A()) + realPart(B()))>;

/// The parts of an operand, in the precision of the operation.
template <typename Result, typename T> __host__ __device__ auto partsFor(T Value) {
  using Real = typename Result::Real;
  return ComplexParts<Real>{static_cast<Real>(realPart(Value)),
                            static_cast<Real>(imaginaryPart(Value))};
}

} // namespace detail

// A real operand has no imaginary part. One of zero would turn an infinity into a NaN, and -0.0
// into +0.0.
template <typename A, typename B, typename Result = detail::Mixed<A, B>>
__host__ __device__ Result operator+(A X, B Y) {
  const auto Left = detail::partsFor<Result>(X);
  const auto Right = detail::partsFor<Result>(Y);
  if constexpr (detail::IsComplex<A> && detail::IsComplex<B>)
    return {Left.Re + Right.Re, Left.Im + Right.Im};
  else
    return {Left.Re + Right.Re, detail::IsComplex<A> ? Left.Im : Right.Im};
}

template <typename A, typename B, typename Result = detail::Mixed<A, B>>
__host__ __device__ Result operator-(A X, B Y) {
  const auto Left = detail::partsFor<Result>(X);
  const auto Right = detail::partsFor<Result>(Y);
  if constexpr (detail::IsComplex<A> && detail::IsComplex<B>)
    return {Left.Re - Right.Re, Left.Im - Right.Im};
  else
    return {Left.Re - Right.Re, detail::IsComplex<A> ? Left.Im : -Right.Im};
}

template <typename A, typename B, typename Result = detail::Mixed<A, B>>
__host__ __device__ Result operator*(A X, B Y) {
  auto Left = detail::partsFor<Result>(X);
  const auto Right = detail::partsFor<Result>(Y);
  if constexpr (detail::IsComplex<A> && detail::IsComplex<B>)
    Left = detail::product(Left, Right);
  else
    Left = detail::IsComplex<A> ? Left.scaled(Right.Re) : Right.scaled(Left.Re);
  return {Left.Re, Left.Im};
}

template <typename A, typename B, typename Result = detail::Mixed<A, B>>
__host__ __device__ Result operator/(A X, B Y) {
  auto Left = detail::partsFor<Result>(X);
  const auto Right = detail::partsFor<Result>(Y);
  if constexpr (detail::IsComplex<B>)
    Left = detail::quotient(Left, Right);
  else
    Left = {Left.Re / Right.Re, Left.Im / Right.Re};
  return {Left.Re, Left.Im};
}

template <typename A, typename B, typename = detail::Mixed<A, B>>
__host__ __device__ bool operator==(A X, B Y) {
  return realPart(X) == realPart(Y) && imaginaryPart(X) == imaginaryPart(Y);
}

template <typename A, typename B, typename = detail::Mixed<A, B>>
__host__ __device__ bool operator!=(A X, B Y) {
  return !(X == Y);
}

#if defined(_OPENMP) && !defined(__CUDACC__)
#pragma omp declare reduction(+ : Complex<float>, Complex<double> : omp_out += omp_in)             \
    initializer(omp_priv = 0)
#pragma omp declare reduction(* : Complex<float>, Complex<double> : omp_out *= omp_in)             \
    initializer(omp_priv = 1)
#endif

template <typename T> __host__ __device__ Complex<T> conjugate(Complex<T> Value) {
  return {+Value.Re, -Value.Im};
}
template <typename T> __host__ __device__ auto magnitude(Complex<T> Value) {
  return hypot(+Value.Re, +Value.Im);
}
template <typename T> __host__ __device__ auto phase(Complex<T> Value) {
  return atan2(+Value.Im, +Value.Re);
}

template <typename T> __host__ __device__ Complex<T> exponential(Complex<T> Value) {
  if (Value.Im == 0)
    return {exp(+Value.Re), +Value.Im};
  return {exp(+Value.Re) * cos(+Value.Im), exp(+Value.Re) * sin(+Value.Im)};
}

/// The functions of `<complex.h>`.
template <typename T> struct ComplexMath {
  using Z = Complex<T>;

  __host__ __device__ static T creal(Z Value) { return Value.Re; }
  __host__ __device__ static T cimag(Z Value) { return Value.Im; }
  __host__ __device__ static Z conj(Z Value) { return conjugate(Value); }
  __host__ __device__ static T cabs(Z Value) { return magnitude(Value); }
  __host__ __device__ static T carg(Z Value) { return phase(Value); }
  __host__ __device__ static Z cexp(Z Value) { return exponential(Value); }
  __host__ __device__ static Z clog(Z Value) { return {log(cabs(Value)), carg(Value)}; }

  __host__ __device__ static Z csqrt(Z Value) {
    const T Larger = sqrt(fabs(Value.Re) / 2 + cabs(Value) / 2);
    if (Larger == 0 || fabs(Value.Im) == INFINITY)
      return {Larger, Value.Im};
    const T Smaller = fabs(Value.Im) / (2 * Larger);
    return Value.Re >= 0 ? Z(Larger, copysign(Smaller, Value.Im))
                         : Z(Smaller, copysign(Larger, Value.Im));
  }

  __host__ __device__ static Z cpow(Z Base, Z Power) {
    return !Base && Power.Re >= 0 ? Z(Power ? 0 : 1) : cexp(Power * clog(Base));
  }

  __host__ __device__ static Z csinh(Z Value) {
    return {sinh(Value.Re) * cos(Value.Im), cosh(Value.Re) * sin(Value.Im)};
  }
  __host__ __device__ static Z ccosh(Z Value) {
    return {cosh(Value.Re) * cos(Value.Im), sinh(Value.Re) * sin(Value.Im)};
  }
  /// Kahan's form, which does not overflow.
  __host__ __device__ static Z ctanh(Z Value) {
    const T Tangent = tan(Value.Im);
    const T Level = tanh(Value.Re);
    const T Secant = 1 / cosh(Value.Re);
    const T Scale = 1 + Tangent * Tangent * Level * Level;
    return {Level * (1 + Tangent * Tangent) / Scale, Tangent * Secant * Secant / Scale};
  }

  __host__ __device__ static Z csin(Z Value) { return turnedBack(csinh(turned(Value))); }
  __host__ __device__ static Z ccos(Z Value) { return ccosh(turned(Value)); }
  __host__ __device__ static Z ctan(Z Value) { return turnedBack(ctanh(turned(Value))); }

private:
  __host__ __device__ static Z turned(Z Value) { return {-Value.Im, Value.Re}; }
  __host__ __device__ static Z turnedBack(Z Value) { return {Value.Im, -Value.Re}; }
};

/// On the host, a literal such as `2.0i`.
#define ACC2CUDA_IMAGINARY(Real)                                                                   \
  inline __complex__ Real imaginary(Real Part) {                                                   \
    __complex__ Real Result = 0;                                                                   \
    __imag__ Result = Part;                                                                        \
    return Result;                                                                                 \
  }
ACC2CUDA_IMAGINARY(float)
ACC2CUDA_IMAGINARY(double)
ACC2CUDA_IMAGINARY(long double)
#undef ACC2CUDA_IMAGINARY

/// The host's variable as the type that device code has for it.
template <typename To, typename From> To &asOnDevice(From &Variable) {
  static_assert(sizeof(To) == sizeof(From));
  void *Bytes = const_cast<std::remove_const_t<From> *>(&Variable);
  // The compiler must not assume that the two types name different objects.
  asm volatile("" : "+r"(Bytes) : : "memory");
  return *static_cast<To *>(Bytes);
}

} // namespace acc2cuda

#endif
