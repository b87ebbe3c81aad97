// What stands for the parts of <algorithm>, <numeric> and <utility> that nvcc cannot call, since
// C++17 does not make them `constexpr`. One thread runs each.
#ifndef ACC2CUDA_ALGORITHMS_H
#define ACC2CUDA_ALGORITHMS_H

#include "acc2cuda/Cuda.h"

#include <cstddef>
#include <type_traits>

namespace acc2cuda::library {

// NOLINTBEGIN(readability-identifier-naming): the names are the library's.

template <typename T> __host__ __device__ constexpr void swap(T &First, T &Second) noexcept {
  T Kept = static_cast<T &&>(First);
  First = static_cast<T &&>(Second);
  Second = static_cast<T &&>(Kept);
}

template <typename T, std::size_t Length>
__host__ __device__ constexpr void swap(T (&First)[Length], T (&Second)[Length]) noexcept {
  for (std::size_t At = 0; At < Length; ++At)
    library::swap(First[At], Second[At]);
}

template <typename I, typename T>
__host__ __device__ constexpr void fill(I First, I Last, const T &Value) {
  for (; First != Last; ++First)
    *First = Value;
}

template <typename I, typename N, typename T>
__host__ __device__ constexpr I fill_n(I First, N Count, const T &Value) {
  for (; Count > 0; --Count, ++First)
    *First = Value;
  return First;
}

template <typename I, typename T>
__host__ __device__ constexpr void iota(I First, I Last, T Value) {
  for (; First != Last; ++First, ++Value)
    *First = Value;
}

template <typename I, typename O> __host__ __device__ constexpr O copy(I First, I Last, O To) {
  for (; First != Last; ++First, ++To)
    *To = *First;
  return To;
}

template <typename I, typename N, typename O>
__host__ __device__ constexpr O copy_n(I First, N Count, O To) {
  for (; Count > 0; --Count, ++First, ++To)
    *To = *First;
  return To;
}

template <typename I> __host__ __device__ constexpr void reverse(I First, I Last) {
  while (Last - First > 1)
    library::swap(*First++, *--Last);
}

template <typename I, typename T>
__host__ __device__ constexpr I find(I First, I Last, const T &Value) {
  while (First != Last && !(*First == Value))
    ++First;
  return First;
}

template <typename I, typename T>
__host__ __device__ constexpr std::ptrdiff_t count(I First, I Last, const T &Value) {
  std::ptrdiff_t Count = 0;
  for (; First != Last; ++First)
    Count += *First == Value ? 1 : 0;
  return Count;
}

template <typename I, typename J>
__host__ __device__ constexpr bool equal(I First, I Last, J Other) {
  for (; First != Last; ++First, ++Other)
    if (!(*First == *Other))
      return false;
  return true;
}

/// The first element for which \p IsBefore does not hold.
template <typename I, typename Test>
__host__ __device__ constexpr I bisect(I First, I Last, Test IsBefore) {
  while (First != Last) {
    const I Middle = First + (Last - First) / 2;
    if (IsBefore(*Middle))
      First = Middle + 1;
    else
      Last = Middle;
  }
  return First;
}

template <typename I, typename T>
__host__ __device__ constexpr I lower_bound(I First, I Last, const T &Value) {
  return library::bisect(First, Last, [&](const auto &Item) { return Item < Value; });
}

template <typename I, typename T>
__host__ __device__ constexpr I upper_bound(I First, I Last, const T &Value) {
  return library::bisect(First, Last, [&](const auto &Item) { return !(Value < Item); });
}

template <typename I, typename T>
__host__ __device__ constexpr bool binary_search(I First, I Last, const T &Value) {
  const I Found = library::lower_bound(First, Last, Value);
  return Found != Last && !(Value < *Found);
}

/// A heap sort, which needs no stack.
template <typename I> __host__ __device__ constexpr void sort(I First, I Last) {
  for (std::ptrdiff_t Size = Last - First, Unbuilt = Size / 2; Size > 1;) {
    if (Unbuilt > 0)
      --Unbuilt;
    else
      library::swap(First[0], First[--Size]);
    for (std::ptrdiff_t Parent = Unbuilt, Child = 0; (Child = 2 * Parent + 1) < Size;
         Parent = Child) {
      Child += Child + 1 < Size && First[Child] < First[Child + 1] ? 1 : 0;
      if (!(First[Parent] < First[Child]))
        break;
      library::swap(First[Parent], First[Child]);
    }
  }
}

template <typename I, typename T>
__host__ __device__ constexpr T accumulate(I First, I Last, T Sum) {
  for (; First != Last; ++First)
    Sum = Sum + *First;
  return Sum;
}

template <typename I, typename J, typename T>
__host__ __device__ constexpr T inner_product(I First, I Last, J Other, T Sum) {
  for (; First != Last; ++First, ++Other)
    Sum = Sum + *First * *Other;
  return Sum;
}

template <typename M, typename N, typename T = std::common_type_t<M, N>>
__host__ __device__ constexpr T gcd(M First, N Second) {
  T Larger = First > 0 ? First : 0 - First;
  for (T Smaller = Second > 0 ? Second : 0 - Second; Smaller != 0; library::swap(Larger, Smaller))
    Larger %= Smaller;
  return Larger;
}

template <typename M, typename N, typename T = std::common_type_t<M, N>>
__host__ __device__ constexpr T lcm(M First, N Second) {
  if (First == 0 || Second == 0)
    return 0;
  return library::gcd(First, T{0}) / library::gcd(First, Second) * library::gcd(Second, T{0});
}

// NOLINTEND(readability-identifier-naming)

} // namespace acc2cuda::library

#endif
