// Reductions on arrays and structs. Each thread has a whole copy, and the copies are combined one
// element at a time, in a fixed order.
#ifndef ACC2CUDA_ARRAYREDUCTION_H
#define ACC2CUDA_ARRAYREDUCTION_H

#include "acc2cuda/Reduction.h"

namespace acc2cuda {

/// \p Count numbers in a struct.
template <typename T, std::size_t Offset, std::size_t Count> struct Field {
  template <template <typename> class Op> __device__ static void reset(char *Object) {
    for (std::size_t Position = 0; Position < Count; ++Position)
      reinterpret_cast<T *>(Object + Offset)[Position] = Op<T>::Identity;
  }

  template <template <typename> class Op>
  __device__ static void fold(char *Into, const char *From) {
    for (std::size_t Position = 0; Position < Count; ++Position) {
      T &Own = reinterpret_cast<T *>(Into + Offset)[Position];
      Own = Op<T>::combine(Own, reinterpret_cast<const T *>(From + Offset)[Position]);
    }
  }
};

/// Applies an operator to each field of a struct.
template <template <typename> class Op, typename T, typename... Fields> struct Memberwise {
  __device__ static T identity() {
    T Result{};
    (Fields::template reset<Op>(reinterpret_cast<char *>(&Result)), ...);
    return Result;
  }

  __device__ static T combine(T A, T B) {
    (Fields::template fold<Op>(reinterpret_cast<char *>(&A), reinterpret_cast<const char *>(&B)),
     ...);
    return A;
  }
};

/// A run of elements of type \p T, with the operator \p Op.
template <typename Op, typename T> struct Elements {
  __device__ Elements(const volatile void *Start, long long Count)
      : First(static_cast<T *>(const_cast<void *>(Start))), Count(Count) {}

  __device__ void reset() const {
    for (long long Position = 0; Position < Count; ++Position)
      First[Position] = detail::identity<Op, T>();
  }

  /// Leaves the totals of the worker's lanes in the copy of its first.
  __device__ void reduceWorker() const {
    for (long long Position = 0; Position < Count; ++Position)
      First[Position] = detail::reduceLanes<Op>(First[Position], detail::lanesOfWorker(),
                                                threadIdx.x, blockDim.x);
  }

  /// Leaves the totals of the block's threads in the copy of its first.
  __device__ void reduceBlock() const {
    for (long long Position = 0; Position < Count; ++Position) {
      First[Position] = detail::reduceToFirstThread<Op>(First[Position]);
      __syncthreads();
    }
  }

  __device__ void foldInto(volatile void *Target) const {
    T *Totals = static_cast<T *>(const_cast<void *>(Target));
    for (long long Position = 0; Position < Count; ++Position)
      Totals[Position] = Op::combine(Totals[Position], First[Position]);
  }

  /// Folds the copies of all threads into \p Target. The last block to finish does the final step.
  __device__ void reduceGrid(volatile void *Target, ArrayReduction Space) const {
    __shared__ bool IsLast;
    T *Totals = static_cast<T *>(Space.BlockTotals);
    const unsigned Thread = threadInBlock();
    const unsigned Blocks = gridDim.x * gridDim.y * gridDim.z;
    reduceBlock();
    if (Thread == 0) {
      for (long long Position = 0; Position < Count; ++Position)
        Totals[blockInGrid() * Count + Position] = First[Position];
      IsLast = detail::isLastToFinish(Space.FinishedBlocks, Blocks);
    }
    __syncthreads();
    if (IsLast) {
      reset();
      for (unsigned Block = Thread; Block < Blocks; Block += threadsInBlock())
        Elements(Totals + Block * Count, Count).foldInto(First);
      reduceBlock();
      if (Thread == 0)
        foldInto(Target);
    }
    __syncthreads();
  }

  T *First;
  long long Count;
};

} // namespace acc2cuda

#endif
