// The part of a stencil's nest that one thread takes: some rows of neighbouring iterations.
#ifndef ACC2CUDA_SCHEMES_PATCH_H
#define ACC2CUDA_SCHEMES_PATCH_H

#include "acc2cuda/Packet.h"

#include <cstdint>
#include <initializer_list>

namespace acc2cuda {

constexpr int PatchAlignment = 16;

/// Elements that start at such an address, and that the kernel only reads.
template <typename T> struct AlignedRow {
  /// It loads all 16 bytes round the element, and nvcc keeps them for the neighbours.
  __device__ __forceinline__ T operator[](long long Position) const {
#ifdef __CUDACC__
    constexpr int Size = PatchAlignment / sizeof(T);
    const int Lane = static_cast<int>(Position & (Size - 1));
    // nvcc would split a plain load, and repeat __ldg for each lane.
    unsigned Words[4];
    asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
        : "=r"(Words[0]), "=r"(Words[1]), "=r"(Words[2]), "=r"(Words[3])
        : "l"(__cvta_generic_to_global(Start + (Position - Lane))));
    T Values[Size];
    memcpy(Values, Words, sizeof Words);
    return Values[Lane];
#else
    if (!isAligned<PatchAlignment>(Start))
      __builtin_trap();
    return Start[Position];
#endif
  }

  const T *Start;
};

template <typename T> __device__ __forceinline__ AlignedRow<T> aligned(const T *Start) {
  return {Start};
}

/// The lanes from First up to End, in one row of a patch.
template <int Size> struct PatchLanes {
  template <typename Function> __device__ __forceinline__ void forEach(Function Visit) const {
    ACC2CUDA_UNROLL
    for (int Lane = 0; Lane < Size; ++Lane)
      if (Lane >= First && Lane < End)
        Visit(Lane);
  }

  template <typename T>
  __device__ __forceinline__ void load(Packet<T, Size> &Into, const T *Start) const {
    if (First <= 0 && End >= Size)
      Into = Packet<T, Size>::at(Start);
    else
      forEach([&](int Lane) { Into[Lane] = Start[Lane]; });
  }

  template <typename T>
  __device__ __forceinline__ void store(Packet<T, Size> &From, T *Start) const {
#ifdef __CUDACC__
    if (First <= 0 && End >= Size) {
      *reinterpret_cast<Packet<T, Size> *>(Start) = From;
      return;
    }
#endif
    forEach([&](int Lane) { Start[Lane] = From[Lane]; });
  }

  int First, End;
};

inline bool areAligned(std::initializer_list<const void *> Arrays) {
  std::uintptr_t Bits = 0;
  for (const void *Start : Arrays)
    Bits |= reinterpret_cast<std::uintptr_t>(Start);
  return Bits % PatchAlignment == 0;
}

/// A block has 8 warps, one below the other. A row's first patch starts \p Lead iterations early,
/// where the stores are aligned.
template <int Rows, int Lanes> class Patch {
public:
  static bool suits(long long Batches, long long RowCount, long long Columns, int Lead) {
    constexpr long long Most = 1 << 30, Fewest = 8, LongRow = 1024;
    // A warp with a part of a patch takes twice as long.
    return Batches > 0 && Batches < Most && RowCount >= Fewest && RowCount < Most &&
           Columns >= 16LL * Lanes && Columns < Most &&
           (Columns >= LongRow || (Lead == 0 && Columns % Lanes == 0)) &&
           blocks(RowCount, Columns, Lead) < Most / Batches;
  }

  static long long blocks(long long RowCount, long long Columns, int Lead) {
    return 1LL * down(RowCount) * across(Columns + Lead);
  }

  __device__ Patch(long long RowCount, long long Columns, int Lead) {
    const unsigned Down = down(RowCount), Across = across(Columns + Lead);
    Batch = blockIdx.x / (Down * Across);
    Top = static_cast<int>(blockIdx.x / Across % Down * 8 + threadIdx.x / 32) * Rows;
    Left = static_cast<int>(blockIdx.x % Across * 32 + threadIdx.x % 32) * Lanes - Lead;
    Height = static_cast<int>(RowCount) - Top;
    Width = static_cast<int>(Columns) - Left;
  }

  /// The position in the other loops of the nest.
  __device__ unsigned batch() const { return Batch; }
  /// The iteration of its first lane, which may be negative.
  __device__ int left() const { return Left; }

  /// Calls \p Visit with the iteration and the lanes of each row.
  template <typename Function> __device__ __forceinline__ void forEachRow(Function Visit) const {
    if (Height >= Rows && Left >= 0 && Width >= Lanes) {
      ACC2CUDA_UNROLL
      for (long long Row = 0; Row < Rows; ++Row)
        Visit(Top + Row, PatchLanes<Lanes>{0, Lanes});
      return;
    }
    ACC2CUDA_DO_NOT_UNROLL
    for (long long Row = 0; Row < Rows && Row < Height && Width > 0; ++Row)
      Visit(Top + Row, PatchLanes<Lanes>{-Left, Width});
  }

private:
  __host__ __device__ static unsigned down(long long Count) {
    return static_cast<unsigned>((Count + 8LL * Rows - 1) / (8LL * Rows));
  }
  __host__ __device__ static unsigned across(long long Count) {
    return static_cast<unsigned>((Count + 32LL * Lanes - 1) / (32LL * Lanes));
  }

  unsigned Batch;
  int Top, Left, Height, Width;
};

} // namespace acc2cuda

#endif
