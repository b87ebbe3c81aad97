// Matrix products in double precision on tensor cores. Those fuse each product with its sum, so
// ACC2CUDA_NO_FMA turns them off.
#ifndef ACC2CUDA_TENSORCORES_H
#define ACC2CUDA_TENSORCORES_H

#include "acc2cuda/Cuda.h"

#if __CUDA_ARCH__ >= 800 && !defined(ACC2CUDA_NO_FMA)
#define ACC2CUDA_HAS_TENSOR_CORES

namespace acc2cuda::detail {

/// A warp adds eight steps to its `8 * Each` rows and `4 * Each` columns. Of the eight rows or
/// columns that make a part, lane L gives number `L / 4`, at step `L % 4` of either half.
template <int Each, typename OfRows, typename OfColumns>
__device__ __forceinline__ void multiplyPatches(double (&Sums)[Each][Each], OfRows Row,
                                                OfColumns Column) {
  double B[Each / 2][2];
  ACC2CUDA_UNROLL
  for (int Part = 0; Part < Each; ++Part)
    B[Part / 2][Part % 2] = Column(Part / 2, Part % 2);
  ACC2CUDA_UNROLL
  for (int Y = 0; Y < Each; Y += 2) {
    const double A[4] = {Row(Y, 0), Row(Y + 1, 0), Row(Y, 1), Row(Y + 1, 1)};
    ACC2CUDA_UNROLL
    for (int X = 0; X < Each; X += 2) {
#if __CUDA_ARCH__ >= 900
      asm volatile(
          "mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
          "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+d"(Sums[Y][X]), "+d"(Sums[Y][X + 1]), "+d"(Sums[Y + 1][X]), "+d"(Sums[Y + 1][X + 1])
          : "d"(A[0]), "d"(A[1]), "d"(A[2]), "d"(A[3]), "d"(B[X / 2][0]), "d"(B[X / 2][1]));
#else
      ACC2CUDA_UNROLL
      for (int Part = 0; Part < 4; ++Part)
        asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1}, {%2}, {%3}, {%0, %1};"
                     : "+d"(Sums[Y + Part % 2][X]), "+d"(Sums[Y + Part % 2][X + 1])
                     : "d"(A[Part]), "d"(B[X / 2][Part / 2]));
#endif
    }
  }
}

} // namespace acc2cuda::detail

#endif

#endif
