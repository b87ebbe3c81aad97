// Trip counts, and the ways in which a thread walks its share of a loop.
#ifndef ACC2CUDA_LOOPS_H
#define ACC2CUDA_LOOPS_H

#include "acc2cuda/Cuda.h"

#include <climits>
#include <type_traits>

namespace acc2cuda {

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): they match the standard's.
/// std::min and std::max, for both host and device.
template <typename T> __host__ __device__ constexpr const T &minimum(const T &A, const T &B) {
  return B < A ? B : A;
}

template <typename T> __host__ __device__ constexpr const T &maximum(const T &A, const T &B) {
  return A < B ? B : A;
}
// NOLINTEND(bugprone-return-const-ref-from-parameter)

#ifdef __CUDA_ARCH__
__device__ __forceinline__ long long throughRegister(long long Value) {
  asm("" : "+l"(Value));
  return Value;
}
#endif

/// The same value, of which nvcc's optimiser knows nothing.
__host__ __device__ constexpr long long shielded(long long Offset) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    return throughRegister(Offset);
#endif
  return Offset;
}

__host__ __device__ constexpr long long floorDivide(long long Dividend, long long Divisor) {
  return Dividend / Divisor - (Dividend % Divisor < 0 ? 1 : 0);
}

namespace detail {

/// The trips of a loop that only a `break` can end, or that is never reached.
constexpr long long Endless = 1LL << 48;

/// How many of 0, Step, 2 * Step, ... lie below, or up to, the distance from Low to High.
template <bool Inclusive, typename A, typename B>
__host__ __device__ constexpr long long countSteps(A From, B To, long long Step) {
  using Common = std::common_type_t<A, B>;
  const auto Low = static_cast<Common>(From);
  const auto High = static_cast<Common>(To);
  if (Inclusive ? !(Low <= High) : !(Low < High))
    return 0;
  if (Step < 1)
    return Endless;
  unsigned long long Last = 0;
  if constexpr (std::is_pointer_v<Common>) {
    Last = High - Low - (Inclusive ? 0 : 1);
  } else {
    Last = static_cast<unsigned long long>(High) - static_cast<unsigned long long>(Low) -
           (Inclusive ? 0 : 1);
  }
  // A limit such as SIZE_MAX, for a loop that ends with a `break`.
  if constexpr (std::is_unsigned_v<Common> && sizeof(Common) == sizeof Last)
    Last = Last < LLONG_MAX ? Last : LLONG_MAX - 1;
  return static_cast<long long>(Last / static_cast<unsigned long long>(Step) + 1);
}

} // namespace detail

/// The trips of `for (i = First; i < Limit; i += Step)`.
template <typename A, typename B>
__host__ __device__ constexpr long long tripsBelow(A First, B Limit, long long Step = 1) {
  return detail::countSteps<false>(First, Limit, Step);
}

/// The trips of `for (i = First; i <= Limit; i += Step)`.
template <typename A, typename B>
__host__ __device__ constexpr long long tripsUpTo(A First, B Limit, long long Step = 1) {
  return detail::countSteps<true>(First, Limit, Step);
}

/// The trips of `for (i = First; i > Limit; i -= Step)`.
template <typename A, typename B>
__host__ __device__ constexpr long long tripsAbove(A First, B Limit, long long Step = 1) {
  return detail::countSteps<false>(Limit, First, Step);
}

/// The trips of `for (i = First; i >= Limit; i -= Step)`.
template <typename A, typename B>
__host__ __device__ constexpr long long tripsDownTo(A First, B Limit, long long Step = 1) {
  return detail::countSteps<true>(Limit, First, Step);
}

/// The tests `<`, `<=`, `>` and `>=`, and `!=` with each direction.
enum class Counting : unsigned char { Below, UpTo, Above, DownTo, UpUntil, DownUntil };

/// The trips of a loop whose Index, of at most 32 bits, may wrap round. They are huge if the test
/// never fails.
template <typename Index, Counting Test, typename B>
__host__ __device__ constexpr long long wrappingTrips(Index First, B Limit, long long Step = 1) {
  constexpr long long Size = 1LL << (CHAR_BIT * sizeof(Index));
  if constexpr (Test >= Counting::UpUntil) {
    const long long Distance = static_cast<long long>(static_cast<Index>(Limit)) - First;
    using Common = decltype(First + Limit);
    if (static_cast<Common>(static_cast<Index>(Limit)) != static_cast<Common>(Limit))
      return detail::Endless;
    return ((Test == Counting::UpUntil ? Distance : -Distance) + Size) % Size;
  } else {
    constexpr bool IsDown = Test >= Counting::Above;
    constexpr bool Inclusive = Test == Counting::UpTo || Test == Counting::DownTo;
    constexpr long long Least = static_cast<Index>(-1) < Index() ? -Size / 2 : 0;
    // Each lap starts within a step of one end, so they soon repeat. An unsigned test may cut
    // a lap in two at zero.
    long long Trips = 0;
    for (long long Lap = 0; Lap <= 2 * minimum(Step, 1LL << 20) + 2 || Lap == 0; ++Lap) {
      const long long ToLimit = IsDown ? detail::countSteps<Inclusive>(Limit, +First, Step)
                                       : detail::countSteps<Inclusive>(+First, Limit, Step);
      if (ToLimit == 0 || Step < 1)
        return Trips + ToLimit;
      const long long ToEnd = (IsDown ? First - Least : Least + Size - 1 - First) / Step + 1;
      const long long Steps = minimum(ToLimit, ToEnd);
      First = static_cast<Index>(First + (IsDown ? -Steps : Steps) * Step);
      Trips += Steps;
    }
    return detail::Endless;
  }
}

/// A floating-point limit, which is already whole, as an integer. No index passes a NaN.
__host__ __device__ constexpr long long wholeLimit(double Limit, bool CountsDown) {
  constexpr long long Far = 1LL << 62;
  if (Limit > -Far && Limit < Far)
    return static_cast<long long>(Limit);
  return Limit > 0 || (CountsDown && !(Limit < 0)) ? Far : -Far;
}

/// Calls Body for First, First + Stride, ..., at most Count times and below Positions. A full set
/// has no test between its calls, which lets nvcc issue all of their loads together.
template <int Count, typename Counter, typename Function>
__device__ __forceinline__ void unrolled(Counter First, unsigned Stride, long long Positions,
                                         Function Body) {
  using Signed = std::make_signed_t<Counter>;
  const auto Limit = static_cast<Counter>(Positions);
  if (First + (Count - 1) * static_cast<Counter>(Stride) < Limit) {
    ACC2CUDA_UNROLL
    for (int Step = 0; Step < Count; ++Step)
      Body(static_cast<Signed>(First) + Step * static_cast<Signed>(Stride));
  } else {
    ACC2CUDA_DO_NOT_UNROLL
    for (Counter At = First; At < Limit; At += Stride)
      Body(static_cast<Signed>(At));
  }
}

/// Likewise where most sets are not full. nvcc turns the tests into predicates.
template <int Count, typename Counter, typename Function>
__device__ __forceinline__ void unrolledInRow(Counter First, unsigned Stride, long long Positions,
                                              Function Body) {
  using Signed = std::make_signed_t<Counter>;
  const auto Left = static_cast<unsigned>(minimum<long long>(Positions - First, Count * Stride));
  ACC2CUDA_UNROLL
  for (unsigned Step = 0; Step < Count; ++Step)
    if (Step == 0 || Step * Stride < Left)
      Body(static_cast<Signed>(First) + static_cast<Signed>(Step * Stride));
}

/// Whether \p Count iterations from number \p First on lie at least \p Margin from both ends.
__device__ inline bool areInside(long long First, int Count, int Margin, long long Trips) {
  return First >= Margin && First + Count + Margin <= Trips;
}

/// Walks collapsed loops from position Start in steps of Stride. Only the constructor divides.
template <typename Counter, int Depth> class Odometer {
public:
  template <typename... Trips>
  __device__ Odometer(Counter Start, Counter Stride, Trips... OutermostFirst)
      : Limits{static_cast<Counter>(OutermostFirst)...} {
    for (int Loop = Depth - 1; Loop > 0; --Loop) {
      const Counter Limit = Limits[Loop] == 0 ? 1 : Limits[Loop];
      Limits[0] = Limits[Loop] == 0 ? 0 : Limits[0];
      Digits[Loop] = Start % Limit;
      Steps[Loop] = Stride % Limit;
      Start /= Limit;
      Stride /= Limit;
    }
    Digits[0] = Start;
    Steps[0] = Stride;
  }

  __device__ bool running() const { return Digits[0] < Limits[0]; }
  __device__ Counter operator[](int Loop) const { return Digits[Loop]; }

  __device__ void advance() {
    Counter Carry = 0;
    for (int Loop = Depth - 1; Loop > 0; --Loop) {
      Digits[Loop] += Steps[Loop] + Carry;
      Carry = Digits[Loop] >= Limits[Loop] ? 1 : 0;
      Digits[Loop] -= Carry * Limits[Loop];
    }
    Digits[0] += Steps[0] + Carry;
  }

private:
  Counter Limits[Depth];
  Counter Digits[Depth] = {};
  Counter Steps[Depth] = {};
};

} // namespace acc2cuda

#endif
