// The `atomic` construct, for host and device. Operations have relaxed order, as the standard says.
#ifndef ACC2CUDA_ATOMIC_H
#define ACC2CUDA_ATOMIC_H

#include "acc2cuda/Cuda.h"

#include <cstddef>
#include <cstring>
#include <type_traits>

namespace acc2cuda::atomic {

#define ACC2CUDA_OPERATOR(Name, Sign)                                                              \
  struct Name {                                                                                    \
    template <typename T, typename U> __host__ __device__ static auto apply(T Old, U Operand) {    \
      return Old Sign Operand;                                                                     \
    }                                                                                              \
  };
ACC2CUDA_OPERATOR(Add, +)
ACC2CUDA_OPERATOR(Subtract, -)
ACC2CUDA_OPERATOR(Multiply, *)
ACC2CUDA_OPERATOR(Divide, /)
ACC2CUDA_OPERATOR(And, &)
ACC2CUDA_OPERATOR(Or, |)
ACC2CUDA_OPERATOR(Xor, ^)
ACC2CUDA_OPERATOR(ShiftLeft, <<)
ACC2CUDA_OPERATOR(ShiftRight, >>)
#undef ACC2CUDA_OPERATOR

struct Replace {
  template <typename T, typename U> __host__ __device__ static U apply(T /*Old*/, U Operand) {
    return Operand;
  }
};

/// As in `x = e - x`.
template <typename Op> struct Reversed {
  template <typename T, typename U> __host__ __device__ static auto apply(T Old, U Operand) {
    return Op::apply(Operand, Old);
  }
};

template <typename T> struct Change {
  T Before, After;
};

namespace detail {

template <typename T> constexpr bool FitsWord = sizeof(T) <= 8 && alignof(T) == sizeof(T);

template <typename T>
using WordOf = std::conditional_t<
    sizeof(T) == 1, unsigned char,
    std::conditional_t<sizeof(T) == 2, unsigned short,
                       std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>>;

template <typename To, typename From> __host__ __device__ To withBits(From Value) {
  To Result;
  memcpy(static_cast<void *>(&Result), &Value, sizeof Result);
  return Result;
}

/// Returns what was there.
template <typename Word>
__host__ __device__ Word compareAndSwap(Word *Place, Word Expected, Word New) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof(Word) >= 4) {
    return atomicCAS(Place, Expected, New);
  } else {
    const auto Address = reinterpret_cast<std::size_t>(Place);
    auto *Whole = reinterpret_cast<unsigned *>(Address & ~std::size_t{3});
    const unsigned Shift = Address % 4 * 8;
    for (unsigned Seen = *static_cast<volatile unsigned *>(Whole);;) {
      if (static_cast<Word>(Seen >> Shift) != Expected)
        return static_cast<Word>(Seen >> Shift);
      const unsigned Found =
          atomicCAS(Whole, Seen, Seen ^ static_cast<unsigned>(Expected ^ New) << Shift);
      if (Found == Seen)
        return Expected;
      Seen = Found;
    }
  }
#else
  __atomic_compare_exchange_n(Place, &Expected, New, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return Expected;
#endif
}

#ifdef __CUDACC__
static __device__ unsigned DeviceLocks[64];
#endif

/// For values that no instruction can swap.
template <typename Op, typename T, typename U>
__host__ __device__ Change<T> underLock(T *Place, U Operand) {
#ifdef __CUDA_ARCH__
  unsigned *Lock = &DeviceLocks[reinterpret_cast<std::size_t>(Place) / sizeof(T) % 64];
  while (atomicCAS(Lock, 0, 1) != 0)
    __nanosleep(64);
  __threadfence();
#else
  static bool Lock;
  while (__atomic_test_and_set(&Lock, __ATOMIC_ACQUIRE)) {
  }
#endif
  const Change<T> Result{*Place, static_cast<T>(Op::apply(*Place, Operand))};
  *Place = Result.After;
#ifdef __CUDA_ARCH__
  __threadfence();
  atomicExch(Lock, 0);
#else
  __atomic_clear(&Lock, __ATOMIC_RELEASE);
#endif
  return Result;
}

#ifdef __CUDA_ARCH__
/// Does the update with one instruction if there is one for it.
template <typename Op, typename T, typename U>
__device__ bool byInstruction(T *Place, U Operand, T &Before) {
  if constexpr (sizeof(T) >= 4 && std::is_arithmetic_v<T> && std::is_arithmetic_v<U>) {
    using Word = WordOf<T>;
    constexpr bool Adds = std::is_same_v<Op, Add> || std::is_same_v<Op, Subtract>;
    auto *Bits = reinterpret_cast<Word *>(Place);
    const auto Value = static_cast<T>(Operand);
    if constexpr (std::is_same_v<Op, Replace>) {
      Before = withBits<T>(atomicExch(Bits, withBits<Word>(Value)));
      return true;
    } else if constexpr (std::is_floating_point_v<T> && Adds) {
      // Rounding a wider operand first could change the sum.
      if (sizeof(Value + Operand) > sizeof(T) && Value != Operand)
        return false;
      Before = atomicAdd(Place, std::is_same_v<Op, Add> ? Value : -Value);
      return true;
    } else if constexpr (std::is_integral_v<T> && std::is_integral_v<U>) {
      const auto Mask = static_cast<Word>(Value);
      if (Adds)
        Before = atomicAdd(Bits, std::is_same_v<Op, Add> ? Mask : 0 - Mask);
      else if (std::is_same_v<Op, And>)
        Before = atomicAnd(Bits, Mask);
      else if (std::is_same_v<Op, Or>)
        Before = atomicOr(Bits, Mask);
      else if (std::is_same_v<Op, Xor>)
        Before = atomicXor(Bits, Mask);
      else
        return false;
      return true;
    }
  }
  return false;
}
#endif

} // namespace detail

template <typename Op, typename Target, typename U>
__host__ __device__ Change<std::remove_cv_t<Target>> update(Target &Variable, U Operand) {
  using T = std::remove_cv_t<Target>;
  T *Place = const_cast<T *>(&Variable);
  const auto From = [&](T Before) {
    return Change<T>{Before, static_cast<T>(Op::apply(Before, Operand))};
  };
#ifdef __CUDA_ARCH__
  // A thread's own memory has no atomic instructions, and needs none.
  if (!__isGlobal(Place) && !__isShared(Place)) {
    const Change<T> Result = From(*Place);
    *Place = Result.After;
    return Result;
  }
  if (T Before; detail::byInstruction<Op>(Place, Operand, Before))
    return From(Before);
#endif
  if constexpr (detail::FitsWord<T>) {
    using Word = detail::WordOf<T>;
    auto *Bits = reinterpret_cast<Word *>(Place);
    for (Word Seen = *static_cast<volatile Word *>(Bits);;) {
      const Change<T> Result = From(detail::withBits<T>(Seen));
      const Word Found = detail::compareAndSwap(Bits, Seen, detail::withBits<Word>(Result.After));
      if (Found == Seen)
        return Result;
      Seen = Found;
    }
  } else {
    return detail::underLock<Op>(Place, Operand);
  }
}

template <typename Target> __host__ __device__ std::remove_cv_t<Target> read(Target &Variable) {
  using T = std::remove_cv_t<Target>;
  if constexpr (std::is_scalar_v<T> && detail::FitsWord<T>)
    return *static_cast<const volatile T *>(&Variable);
  else
    return update<Reversed<Replace>>(Variable, 0).Before;
}

template <typename Target>
__host__ __device__ void write(Target &Variable, std::common_type_t<Target> Value) {
  using T = std::remove_cv_t<Target>;
  if constexpr (std::is_scalar_v<T> && detail::FitsWord<T>)
    *static_cast<volatile T *>(&Variable) = Value;
  else
    update<Replace>(Variable, Value);
}

/// A bit-field of type \p T that starts \p Offset bits into its object. Each operation swaps the
/// whole word.
template <typename T, int Offset, int Width> struct BitField {
  using Word = detail::WordOf<T>;
  using Promoted = std::conditional_t<(Width < 32), int, T>;
  static constexpr int Size = 8 * sizeof(T), Shift = Offset % Size;

  __host__ __device__ explicit BitField(const volatile void *Object)
      : Place(static_cast<Word *>(const_cast<void *>(Object)) + Offset / Size) {}
  /// Only for the type of an expression.
  __host__ __device__ operator Promoted() const;

  __host__ __device__ static Promoted valueIn(Word Whole) {
    using Wide = std::conditional_t<std::is_signed_v<T>, long long, unsigned long long>;
    return static_cast<Wide>(static_cast<unsigned long long>(Whole) << (64 - Shift - Width)) >>
           (64 - Width);
  }

  template <typename Op> struct Within {
    template <typename U> __host__ __device__ static Word apply(Word Old, U Operand) {
      constexpr unsigned long long Mask = ~0ULL >> (64 - Width) << Shift;
      const auto New = static_cast<Word>(static_cast<T>(Op::apply(valueIn(Old), Operand)));
      return (Old & ~Mask) | (static_cast<unsigned long long>(New) << Shift & Mask);
    }
  };

  Word *Place;
};

template <typename Op, typename T, int Offset, int Width, typename U>
__host__ __device__ auto update(BitField<T, Offset, Width> &&Field, U Operand) {
  using Bits = BitField<T, Offset, Width>;
  const auto Whole = update<typename Bits::template Within<Op>>(*Field.Place, Operand);
  return Change<typename Bits::Promoted>{Bits::valueIn(Whole.Before), Bits::valueIn(Whole.After)};
}

template <typename T, int Offset, int Width>
__host__ __device__ auto read(BitField<T, Offset, Width> &&Field) {
  return Field.valueIn(read(*Field.Place));
}

template <typename T, int Offset, int Width>
__host__ __device__ void write(BitField<T, Offset, Width> &&Field, std::common_type_t<T> Value) {
  update<Replace>(BitField<T, Offset, Width>(Field), Value);
}

#define ACC2CUDA_CHOICE(Name, Value)                                                               \
  struct Name {                                                                                    \
    template <typename T> __host__ __device__ static T apply(T Old, T Operand) { return Value; }   \
  };
ACC2CUDA_CHOICE(Least, Operand < Old ? Operand : Old)
ACC2CUDA_CHOICE(Greatest, Operand > Old ? Operand : Old)
ACC2CUDA_CHOICE(CountUp, Old >= Operand ? 0 : Old + 1)
ACC2CUDA_CHOICE(CountDown, Old == 0 || Old > Operand ? Operand : Old - 1)
#undef ACC2CUDA_CHOICE

template <typename T> struct ReplaceIfEqual {
  __host__ __device__ static T apply(T Old, Change<T> Wanted) {
    return Old == Wanted.Before ? Wanted.After : Old;
  }
};

} // namespace acc2cuda::atomic

/// CUDA's atomic functions, for both sides.
namespace acc2cuda::library {

#define ACC2CUDA_ATOMIC(Name, Op)                                                                  \
  template <typename T> __host__ __device__ T Name(T *Place, std::common_type_t<T> Operand) {      \
    return atomic::update<atomic::Op>(*Place, Operand).Before;                                     \
  }
ACC2CUDA_ATOMIC(atomicAdd, Add)
ACC2CUDA_ATOMIC(atomicSub, Subtract)
ACC2CUDA_ATOMIC(atomicExch, Replace)
ACC2CUDA_ATOMIC(atomicMin, Least)
ACC2CUDA_ATOMIC(atomicMax, Greatest)
ACC2CUDA_ATOMIC(atomicInc, CountUp)
ACC2CUDA_ATOMIC(atomicDec, CountDown)
ACC2CUDA_ATOMIC(atomicAnd, And)
ACC2CUDA_ATOMIC(atomicOr, Or)
ACC2CUDA_ATOMIC(atomicXor, Xor)
#undef ACC2CUDA_ATOMIC

template <typename T>
__host__ __device__ T atomicCAS(T *Place, std::common_type_t<T> Expected,
                                std::common_type_t<T> New) {
  return atomic::update<atomic::ReplaceIfEqual<T>>(*Place, atomic::Change<T>{Expected, New}).Before;
}

} // namespace acc2cuda::library

#endif
