// Data that the threads of a block bring into shared memory together, or gather there.
#ifndef ACC2CUDA_SCHEMES_STAGING_H
#define ACC2CUDA_SCHEMES_STAGING_H

#include "acc2cuda/AsyncCopy.h"
#include "acc2cuda/Atomic.h"
#include "acc2cuda/Loops.h"
#include "acc2cuda/Storage.h"

namespace acc2cuda {

/// A square of a nest that reads down its columns and writes along its rows, for a block of 256
/// threads.
template <int Side> class Square {
public:
  /// A place in the square.
  struct Spot {
    int Row, Column;
  };

  /// It is padded, so that a column lies in as many banks as a row.
  template <typename T> struct Elements {
    __device__ T &operator[](Spot At) { return Values[At.Row][At.Column]; }
    T Values[Side][Side + 1];
  };

  __device__ Square(long long RowCount, long long ColumnCount) {
    const unsigned Down = (RowCount + Side - 1) / Side, Across = (ColumnCount + Side - 1) / Side;
    Batch = blockIdx.x / (Down * Across);
    Top = static_cast<int>(blockIdx.x / Across % Down) * Side;
    Left = static_cast<int>(blockIdx.x % Across) * Side;
    Height = static_cast<int>(RowCount) - Top;
    Width = static_cast<int>(ColumnCount) - Left;
  }

  /// The position in the other loops of the nest.
  __device__ unsigned batch() const { return Batch; }
  __device__ int row(Spot At) const { return Top + At.Row; }
  __device__ int column(Spot At) const { return Left + At.Column; }

  template <typename Function> __device__ __forceinline__ void downColumns(Function Visit) const {
    walk<true>(Visit);
  }
  template <typename Function> __device__ __forceinline__ void alongRows(Function Visit) const {
    walk<false>(Visit);
  }

private:
  template <bool IsDown, typename Function>
  __device__ __forceinline__ void walk(Function Visit) const {
    const auto SpotOf = [](int Pass) {
      const int Near = static_cast<int>(threadIdx.x % Side);
      const int Far = static_cast<int>(threadIdx.x / Side) + Pass * (256 / Side);
      return IsDown ? Spot{Near, Far} : Spot{Far, Near};
    };
    // With no test between the calls, nvcc issues all of their loads together.
    if (Height >= Side && Width >= Side) {
      ACC2CUDA_UNROLL
      for (int Pass = 0; Pass < Side * Side / 256; ++Pass)
        Visit(SpotOf(Pass));
      return;
    }
    ACC2CUDA_DO_NOT_UNROLL
    for (int Pass = 0; Pass < Side * Side / 256; ++Pass)
      if (const Spot At = SpotOf(Pass); At.Row < Height && At.Column < Width)
        Visit(At);
  }

  unsigned Batch;
  int Top, Left, Height, Width;
};

/// Starts to copy `Array[First:Count]`, as far as it is in \p Valid. The result has the subscripts
/// of \p Array, and holds the data after awaitStaged.
template <typename T, std::size_t Room>
__device__ __forceinline__ const T *stage(T (&Strip)[Room], const T *Array, long long First,
                                          int Count, Bounds Valid) {
  constexpr unsigned Word = alignof(T) < 16 ? alignof(T) : 16;
  const auto Start = reinterpret_cast<std::size_t>(Array + First);
  const auto Within = [&](std::size_t Address) {
    return static_cast<unsigned>(minimum(Address < Start ? 0 : Address - Start, Count * sizeof(T)));
  };
  const auto To = detail::sharedAddress(Strip);
  const unsigned End = Within(Valid.End);
  for (unsigned Byte = Within(Valid.Begin) + threadIdx.x * Word; Byte + Word <= End;
       Byte += blockDim.x * Word)
    detail::startCopy<Word>(To + Byte, reinterpret_cast<const char *>(Array + First) + Byte);
  return rebased(+Strip, First);
}

__device__ __forceinline__ void awaitStaged() {
  detail::commitCopies();
  detail::awaitCopies<0>();
  __syncthreads();
}

/// A block's own copy of an array that the kernel only adds to.
template <typename T> class BlockSums {
  using Number = std::remove_all_extents_t<T>;

public:
  /// \p Whole is the device memory that holds \p Array.
  __device__ BlockSums(T *Array, Bounds Whole, std::size_t Offset)
      : Copy(&inSharedMemory<Number>(Offset)),
        Before(static_cast<long long>(reinterpret_cast<std::size_t>(Array) - Whole.Begin) /
               static_cast<long long>(sizeof(Number))),
        Totals(reinterpret_cast<Number *>(Array) - Before),
        Count((Whole.End - reinterpret_cast<std::size_t>(Totals)) / sizeof(Number)) {
    for (unsigned Position = threadInBlock(); Position < Count; Position += threadsInBlock())
      Copy[Position] = 0;
    __syncthreads();
  }

  __device__ T *get() const { return reinterpret_cast<T *>(Copy + Before); }

  __device__ void addToArray() const {
    __syncthreads();
    for (unsigned Position = threadInBlock(); Position < Count; Position += threadsInBlock())
      if (Copy[Position] != 0)
        atomic::update<atomic::Add>(Totals[Position], Copy[Position]);
  }

private:
  Number *Copy;
  long long Before;
  Number *Totals;
  unsigned Count;
};

/// Stands in for an element that is added to, and makes that atomic.
template <typename T> struct AtomicSum {
  template <typename U> __device__ void operator+=(U Term) const {
    atomic::update<atomic::Add>(Element, Term);
  }
  template <typename U> __device__ void operator-=(U Term) const {
    atomic::update<atomic::Subtract>(Element, Term);
  }
  __device__ void operator++() const { *this += 1; }
  __device__ void operator++(int) const { *this += 1; }
  __device__ void operator--() const { *this -= 1; }
  __device__ void operator--(int) const { *this -= 1; }

  T &Element;
};

template <typename T> __device__ AtomicSum<T> atomically(T &Element) { return {Element}; }

} // namespace acc2cuda

#endif
