// What stands for <bit> and for GCC's bit counts in code that may run on a GPU. nvcc compiles some
// of those to nothing.
#ifndef ACC2CUDA_BITS_H
#define ACC2CUDA_BITS_H

#include "acc2cuda/Cuda.h"

namespace acc2cuda::library {

// NOLINTBEGIN(readability-identifier-naming): the names are the library's.

template <typename T> __host__ __device__ constexpr int popcount(T Bits) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    return sizeof(T) > 4 ? __popcll(Bits) : __popc(Bits);
  int Count = 0;
  for (; Bits != 0; Bits &= Bits - 1)
    ++Count;
  return Count;
#else
  return __builtin_popcountll(Bits);
#endif
}

template <typename T> __host__ __device__ constexpr int bit_width(T Bits) {
#ifdef __CUDA_ARCH__
  if (!__builtin_is_constant_evaluated())
    return sizeof(T) > 4 ? 64 - __clzll(Bits) : 32 - __clz(Bits);
  int Width = 0;
  for (; Bits != 0; Bits >>= 1)
    ++Width;
  return Width;
#else
  return Bits == 0 ? 0 : 64 - __builtin_clzll(Bits);
#endif
}

template <typename T> __host__ __device__ constexpr int countl_zero(T Bits) {
  return static_cast<int>(8 * sizeof(T)) - library::bit_width(Bits);
}

template <typename T> __host__ __device__ constexpr int countr_zero(T Bits) {
  return library::popcount(static_cast<T>(~Bits & (Bits - 1U)));
}

template <typename T> __host__ __device__ constexpr int countl_one(T Bits) {
  return library::countl_zero(static_cast<T>(~Bits));
}

template <typename T> __host__ __device__ constexpr int countr_one(T Bits) {
  return library::countr_zero(static_cast<T>(~Bits));
}

template <typename T> __host__ __device__ constexpr bool has_single_bit(T Bits) {
  return library::popcount(Bits) == 1;
}

template <typename T> __host__ __device__ constexpr T bit_floor(T Bits) {
  return Bits == 0 ? 0 : T{1} << (library::bit_width(Bits) - 1);
}

template <typename T> __host__ __device__ constexpr T bit_ceil(T Bits) {
  return Bits < 2 ? 1 : T{1} << library::bit_width(static_cast<T>(Bits - 1));
}

// NOLINTEND(readability-identifier-naming)

template <typename T> __host__ __device__ constexpr int parity(T Bits) {
  return library::popcount(Bits) % 2;
}

template <typename T> __host__ __device__ constexpr int firstSet(T Bits) {
  return Bits == 0 ? 0 : library::countr_zero(Bits) + 1;
}

template <typename T> __host__ __device__ constexpr T byteswap(T Bits) {
  T Swapped = 0;
  for (unsigned Byte = 0; Byte < sizeof(T); ++Byte, Bits >>= 8)
    Swapped = static_cast<T>(Swapped << 8 | (Bits & 0xff));
  return Swapped;
}

} // namespace acc2cuda::library

#endif
