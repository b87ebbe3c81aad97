// Matrix products in double precision on tensor cores. Those fuse each product with its sum, so
// ACC2CUDA_NO_FMA turns them off.
#ifndef ACC2CUDA_SCHEMES_TENSORCORES_H
#define ACC2CUDA_SCHEMES_TENSORCORES_H

#include "acc2cuda/Cuda.h"

#if __CUDA_ARCH__ >= 800 && !defined(ACC2CUDA_NO_FMA)
#define ACC2CUDA_HAS_TENSOR_CORES

namespace acc2cuda::detail {

/// A thread's share of four steps, of a warp's `8 * Each` rows and `4 * Each` columns. Of the
/// eight rows or columns that make a part, lane L has number `L / 4`, at step `L % 4`.
template <int Each> struct Patches {
  __device__ __forceinline__ void addTo(double (&Sums)[Each][Each]) const {
    ACC2CUDA_UNROLL
    for (int Y = 0; Y < Each; Y += 2) {
      ACC2CUDA_UNROLL
      for (int X = 0; X < Each; X += 2) {
#if __CUDA_ARCH__ >= 900
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(Sums[Y][X]), "+d"(Sums[Y][X + 1]), "+d"(Sums[Y + 1][X]),
                       "+d"(Sums[Y + 1][X + 1])
                     : "d"(Rows[Y]), "d"(Rows[Y + 1]), "d"(Columns[X / 2]));
#else
        ACC2CUDA_UNROLL
        for (int Part = 0; Part < 2; ++Part)
          asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 "
                       "{%0, %1}, {%2}, {%3}, {%0, %1};"
                       : "+d"(Sums[Y + Part][X]), "+d"(Sums[Y + Part][X + 1])
                       : "d"(Rows[Y + Part]), "d"(Columns[X / 2]));
#endif
      }
    }
  }

  double Rows[Each], Columns[Each / 2];
};

} // namespace acc2cuda::detail

#endif

#endif
