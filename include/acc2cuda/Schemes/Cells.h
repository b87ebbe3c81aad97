// An array whose elements stand for the iterations of two loops.
#ifndef ACC2CUDA_SCHEMES_CELLS_H
#define ACC2CUDA_SCHEMES_CELLS_H

#include "acc2cuda/Loops.h"
#include "acc2cuda/Storage.h"

namespace acc2cuda {

template <typename T> struct Cells {
  __device__ T *at(int Row, int Column) const { return Origin + (Row * Down + Column * Across); }

  /// Zero for a cell that is not mapped, which no iteration uses.
  __device__ Plain<T> valueAt(int Row, int Column) const {
    return Memory.holds(*at(Row, Column)) ? *at(Row, Column) : T();
  }

  T *Origin;
  long long Down, Across;
  Bounds Memory;
};

/// \p At gives the address for a row and a column, and is affine. The program's own subscripts may
/// wrap round outside its loops, so it is asked only about the first cells.
template <typename Address> __device__ __forceinline__ auto cellsOf(Address At, Bounds Memory) {
  return Cells<std::remove_reference_t<decltype(*At(0, 0))>>{At(0, 0), At(1, 0) - At(0, 0),
                                                             At(0, 1) - At(0, 0), Memory};
}

} // namespace acc2cuda

#endif
