// Reductions over a worker, a block and a grid. Values are combined in an order that depends only
// on the launch shape, so a program gives the same bits on every run.
#ifndef ACC2CUDA_REDUCTION_H
#define ACC2CUDA_REDUCTION_H

#include "acc2cuda/Launch.h"
#include "acc2cuda/Threads.h"

#include <limits>

namespace acc2cuda {

namespace detail {
// NOLINTNEXTLINE(misc-redundant-expression)
template <typename T> __host__ __device__ bool isNan(T Value) { return Value != Value; }
} // namespace detail

/// The numbers that arithmetic on \p T works with. A class stands for a wide or a complex number.
template <typename T> using PlainNumber = std::conditional_t<std::is_class_v<T>, double, T>;

template <typename T> struct Sum {
  // Adding -0.0 changes no value, not even -0.0.
  static constexpr auto Identity = static_cast<PlainNumber<T>>(-0.0);
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A + B); }
};

template <typename T> struct Product {
  static constexpr PlainNumber<T> Identity = 1;
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A * B); }
};

template <typename T> struct Maximum {
  using Limits = std::numeric_limits<PlainNumber<T>>;
  static constexpr PlainNumber<T> Identity =
      Limits::has_infinity ? -Limits::infinity() : Limits::lowest();
  // As in fmax, a number wins over a NaN.
  __host__ __device__ static T combine(T A, T B) { return B > A || detail::isNan(A) ? B : A; }
};

template <typename T> struct Minimum {
  using Limits = std::numeric_limits<PlainNumber<T>>;
  static constexpr PlainNumber<T> Identity =
      Limits::has_infinity ? Limits::infinity() : (Limits::max)();
  __host__ __device__ static T combine(T A, T B) { return B < A || detail::isNan(A) ? B : A; }
};

/// As a loop over `fmax` or `fmin`: if no value is a number, the variable stays as it is.
template <typename Extreme> struct OfNumbers : Extreme {
#if !__FINITE_MATH_ONLY__
  static constexpr auto Identity = Extreme::Limits::quiet_NaN();
#endif
};
template <typename T> using MaximumNumber = OfNumbers<Maximum<T>>;
template <typename T> using MinimumNumber = OfNumbers<Minimum<T>>;

// NOLINTBEGIN(bugprone-macro-parentheses): Extreme is a template.
/// As a loop whose one comparison chooses between the old value A and the new value B.
#define ACC2CUDA_CHOICE(Name, Extreme, Chosen)                                                     \
  template <typename T> struct Name {                                                              \
    static constexpr PlainNumber<T> Identity = Extreme<T>::Identity;                               \
    __host__ __device__ static T combine(T A, T B) { return Chosen; }                              \
  };
// NOLINTEND(bugprone-macro-parentheses)
ACC2CUDA_CHOICE(NewIfGreater, Maximum, B > A ? B : A)
ACC2CUDA_CHOICE(NewIfGreaterOrEqual, Maximum, B >= A ? B : A)
ACC2CUDA_CHOICE(NewIfLess, Minimum, B < A ? B : A)
ACC2CUDA_CHOICE(NewIfLessOrEqual, Minimum, B <= A ? B : A)
ACC2CUDA_CHOICE(OldIfGreater, Maximum, A > B ? A : B)
ACC2CUDA_CHOICE(OldIfGreaterOrEqual, Maximum, A >= B ? A : B)
ACC2CUDA_CHOICE(OldIfLess, Minimum, A < B ? A : B)
ACC2CUDA_CHOICE(OldIfLessOrEqual, Minimum, A <= B ? A : B)
#undef ACC2CUDA_CHOICE

template <typename T> struct BitAnd {
  static constexpr T Identity = static_cast<T>(~0ULL);
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A & B); }
};

template <typename T> struct BitOr {
  static constexpr T Identity = 0;
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A | B); }
};

template <typename T> struct BitXor {
  static constexpr T Identity = 0;
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A ^ B); }
};

template <typename T> struct LogicalAnd {
  static constexpr PlainNumber<T> Identity = 1;
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A && B); }
};

template <typename T> struct LogicalOr {
  static constexpr PlainNumber<T> Identity = 0;
  __host__ __device__ static T combine(T A, T B) { return static_cast<T>(A || B); }
};

namespace detail {

template <typename Op, typename = void> constexpr bool IsMemberwise = true;
template <typename Op> inline constexpr bool IsMemberwise<Op, decltype(void(Op::Identity))> = false;

/// Device code cannot name a constant struct, so an operator on one has a function instead.
template <typename Op, typename T> __device__ T identity() {
  if constexpr (IsMemberwise<Op>)
    return Op::identity();
  else
    return Op::Identity;
}

/// Leaves the total of \p Count neighbouring lanes in the one whose \p Position is 0.
template <typename Op, typename T>
__device__ __forceinline__ T reduceLanes(T Value, unsigned Mask, unsigned Position,
                                         unsigned Count) {
  for (unsigned Delta = WarpLanes / 2; Delta > 0; Delta /= 2) {
    if (Delta >= Count)
      continue;
    T Other = Value;
    shuffleWords(Other, [=](unsigned Word) { return __shfl_down_sync(Mask, Word, Delta); });
    if (Position + Delta < Count)
      Value = Op::combine(Value, Other);
  }
  return Value;
}

/// The lanes of a warp that exist, when \p Threads of the block are in or after that warp.
template <typename Op, typename T>
__device__ __forceinline__ T reduceWarp(T Value, unsigned Threads) {
  const unsigned Lane = threadInBlock() % WarpLanes;
  if (Threads >= WarpLanes)
    return reduceLanes<Op>(Value, ~0U, 0, WarpLanes);
  return reduceLanes<Op>(Value, lowLanes(Threads), Lane, Threads);
}

/// Leaves the block's total in its first thread.
template <typename Op, typename T> __device__ __forceinline__ T reduceToFirstThread(T Value) {
  alignas(T) __shared__ unsigned char Bytes[WarpLanes * sizeof(T)];
  T *WarpTotals = reinterpret_cast<T *>(Bytes);
  const unsigned Thread = threadInBlock();
  const unsigned Threads = threadsInBlock();
  Value = reduceWarp<Op>(Value, Threads - Thread / WarpLanes * WarpLanes);
  if (Threads <= WarpLanes)
    return Value;
  if (Thread % WarpLanes == 0)
    WarpTotals[Thread / WarpLanes] = Value;
  __syncthreads();
  if (Thread < WarpLanes)
    Value = reduceWarp<Op>(Thread * WarpLanes < Threads ? WarpTotals[Thread] : identity<Op, T>(),
                           WarpLanes);
  return Value;
}

/// Counts this block as finished and publishes its stores. The last block's call returns true and
/// resets the count. Unlike __threadfence, a release does not empty the L1 cache.
__device__ inline bool isLastToFinish(unsigned *Finished, unsigned Blocks) {
  unsigned Before = 0;
#ifdef __CUDACC__
  asm volatile("atom.release.gpu.global.inc.u32 %0, [%1], %2;"
               : "=r"(Before)
               : "l"(Finished), "r"(Blocks - 1)
               : "memory");
  if (Before == Blocks - 1)
    __threadfence();
#else
  Before = *Finished;
  *Finished = (Before + 1) % Blocks;
#endif
  return Before == Blocks - 1;
}

template <typename T> __device__ void post(T Value, const Reduction<T> &Into) {
  if (Into.Kept)
    *Into.Kept = Value;
  Mailbox &Box = *Into.ForHost;
  unsigned Halves[2] = {};
  // A larger total always has a place on the device.
  if constexpr (sizeof Value <= sizeof Halves)
    memcpy(Halves, &Value, sizeof Value);
  Box.Words[0] = Mailbox::Mark | Halves[0];
  Box.Words[1] = Mailbox::Mark | Halves[1];
}

} // namespace detail

/// Returns the total of the worker's lanes to each of them.
template <template <typename> class Op, typename T> __device__ T reduceWorker(T Value) {
#ifdef __CUDACC__
  // A shuffle is several times faster if its mask is constant.
  if (__activemask() == ~0U) {
    Value = detail::reduceLanes<Op<T>>(Value, ~0U, threadIdx.x, blockDim.x);
    detail::shuffleWords(Value,
                         [](unsigned Word) { return __shfl_sync(~0U, Word, 0, blockDim.x); });
    return Value;
  }
#endif
  Value = detail::reduceLanes<Op<T>>(Value, detail::lanesOfWorker(), threadIdx.x, blockDim.x);
  broadcastInWorker(Value);
  return Value;
}

/// Returns the total of the block's threads to each of them.
template <template <typename> class Op, typename T> __device__ T reduceBlock(T Value) {
  Value = detail::reduceToFirstThread<Op<T>>(Value);
  broadcastInBlock(Value);
  return Value;
}

/// Folds the values of all threads into the target. The last block to finish does the final step.
template <template <typename> class Op, typename T>
__device__ __forceinline__ void reduceGrid(T Value, Reduction<T> Into) {
  __shared__ bool IsLast;
  const unsigned Thread = threadInBlock();
  const unsigned Blocks = gridDim.x * gridDim.y * gridDim.z;
  Value = detail::reduceToFirstThread<Op<T>>(Value);
  if (Thread == 0) {
    Into.BlockTotals[blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)] = Value;
    IsLast = detail::isLastToFinish(Into.FinishedBlocks, Blocks);
  }
  __syncthreads();
  if (IsLast) {
    Value = detail::identity<Op<T>, T>();
#ifdef __CUDACC__
#pragma unroll 8
#endif
    for (unsigned Block = Thread; Block < Blocks; Block += threadsInBlock())
      Value = Op<T>::combine(Value, Into.BlockTotals[Block]);
    Value = detail::reduceToFirstThread<Op<T>>(Value);
    if (Thread == 0 && Into.OnDevice)
      *Into.OnDevice = Op<T>::combine(*Into.OnDevice, Value);
    else if (Thread == 0)
      detail::post(Op<T>::combine(Into.Initial, Value), Into);
  }
  __syncthreads();
}

} // namespace acc2cuda

#endif
