// The operands of a tiled contraction, on their way through shared memory to a thread's registers.
#ifndef ACC2CUDA_SCHEMES_PANELS_H
#define ACC2CUDA_SCHEMES_PANELS_H

#include "acc2cuda/AsyncCopy.h"
#include "acc2cuda/Packet.h"
#include "acc2cuda/Storage.h"

namespace acc2cuda {

/// The direction in which an operand's elements are neighbours in memory.
enum class Layout : unsigned char { AlongSweep, AcrossSweep };

/// One of a thread's cells.
struct Cell {
  int Row, Column;
};

namespace detail {

/// One side of a tile. Sixteen threads share it, each in runs of \p Neighbours that start \p Apart.
template <int Cells, int Neighbours, int Apart> struct TileSide {
  static constexpr int Each = Cells, Run = Neighbours, Stride = Apart, Width = 16 * Each;

  __device__ int offset(int Own) const { return Own / Run * Stride + Start + Own % Run; }
  __device__ bool has(int Own) const { return offset(Own) < Count; }
  /// A cell past the end repeats the last one, so that it computes with real data.
  __device__ int position(int Own) const { return First + (has(Own) ? offset(Own) : Count - 1); }

  int First, Count, Start;
};

template <typename T, int Each, bool IsOfRows> struct Fragment {
  __device__ T operator[](Cell At) const { return Values[IsOfRows ? At.Row : At.Column]; }
  T Values[Each];
};

/// The fragments of one step, from each of the panels.
template <typename... Parts> struct Fragments {
  template <typename Function, typename... Values>
  __device__ __forceinline__ void pass(Cell /*At*/, Function Use, Values... Earlier) const {
    Use(Earlier...);
  }
};

template <typename First, typename... Others> struct Fragments<First, Others...> {
  __device__ explicit Fragments(const First &Head, const Others &...Tail)
      : Head(Head), Tail{Tail...} {}

  /// Calls \p Use with the cell's value from each.
  template <typename Function, typename... Values>
  __device__ __forceinline__ void pass(Cell At, Function Use, Values... Earlier) const {
    Tail.pass(At, Use, Earlier..., Head[At]);
  }

  First Head;
  Fragments<Others...> Tail;
};

/// What is known about a copy. Each test that it needs takes time from the arithmetic.
enum class Fetch : unsigned char {
  SomeSteps,
  AllSteps,
  /// Likewise, for a panel that isRegular.
  Regular
};

/// The bytes of \p Padding spread the steps of one row over the banks.
template <typename T, typename Sides, int Depth, int Padding, Layout Order, bool IsOfRows>
class Panel {
  static constexpr int Each = Sides::Each, Run = Sides::Run, Width = Sides::Width;
  static constexpr int Threads = 256, Wide = 16 / sizeof(T), Pitch = Width + Padding / sizeof(T);

  static constexpr bool IsAlong = Order == Layout::AlongSweep;
  /// Along the sweep, some threads copy neighbours, so a pass of the block takes several rows.
  static constexpr int InRow = 8, RowsAtOnce = Threads / InRow;

public:
  static constexpr std::size_t StageBytes = sizeof(T) * Depth * Pitch;

  template <typename Address>
  __device__ Panel(std::size_t Offset, const Sides &Side, Address At)
      : Values(&inSharedMemory<T>(Offset)), Own(Values + Side.offset(0)),
        Across(At(1, 0) - At(0, 0)), Along(IsAlong ? 1 : At(0, 1) - At(0, 0)),
        IsWide(!IsAlong && Across == 1 && Along % Wide == 0 && Side.Count % Wide == 0 &&
               isAligned<16>(At(Side.First, 0))),
        IsFull(Side.Count == Width) {
    const int Thread = static_cast<int>(threadIdx.x);
    int Place = IsWide ? Thread * Wide % Width : Thread % Width;
    FirstStep = IsWide ? Thread * Wide / Width : Thread / Width;
    if constexpr (IsAlong) {
      Place = Thread / InRow;
      FirstStep = Thread % InRow;
    }
    RowsLeft = Side.Count - Place;
    To = sharedAddress(&inSharedMemory<T>(Offset) + FirstStep * Pitch + Place);
    // Past the end, any row of the operand will do.
    From = At(Side.First + (RowsLeft > 0 ? Place : 0), 0) + FirstStep * Along;
  }

  __device__ bool isRegular() const { return IsAlong ? IsFull : IsWide; }

  /// Starts to copy the next steps. If they are the last, \p Left says how many there are.
  template <Fetch Kind> __device__ __forceinline__ void fetch(int Stage, int Left) {
    constexpr bool IsWhole = Kind != Fetch::SomeSteps, IsRegular = Kind == Fetch::Regular;
    const auto Start = To + Stage * Depth * Pitch * static_cast<int>(sizeof(T));
    if constexpr (IsAlong) {
      const T *Row = From;
      ACC2CUDA_UNROLL
      for (int Place = 0; Place < Width; Place += RowsAtOnce) {
        Row += Place > 0 && (IsRegular || Place < RowsLeft) ? RowsAtOnce * Across : 0;
        copy<1, InRow, IsWhole>(Start + Place * static_cast<int>(sizeof(T)), Row, 1, Left);
      }
    } else if (IsRegular || IsWide) {
      copy<Wide, Threads * Wide / Width, IsWhole>(Start, From, Along, Left);
    } else {
      copy<1, Threads / Width, IsWhole>(Start, From, Along, Left);
    }
    From += Depth * (IsAlong ? 1 : Along);
  }

  __device__ __forceinline__ Fragment<T, Each, IsOfRows> fragment(int Stage, int Step) const {
    Fragment<T, Each, IsOfRows> Result;
    ACC2CUDA_UNROLL
    for (int Part = 0; Part < Each / Run; ++Part) {
      const auto Loaded =
          Packet<T, Run>::at(Own + (Stage * Depth + Step) * Pitch + Part * Sides::Stride);
      ACC2CUDA_UNROLL
      for (int Lane = 0; Lane < Run; ++Lane)
        Result.Values[Part * Run + Lane] = Loaded.Values[Lane];
    }
    return Result;
  }

  /// At \p Place and \p Eights times eight more.
  __device__ T at(int Stage, int Step, int Place, int Eights) const {
    return Values[(Stage * Depth + Step) * Pitch + Place + 8 * Eights];
  }

private:
  using SharedAddress = decltype(sharedAddress(nullptr));

  /// The block copies \p StepsAtOnce steps in a pass, and each thread \p Size elements.
  template <int Size, int StepsAtOnce, bool IsWhole>
  __device__ __forceinline__ void copy(SharedAddress Target, const T *Source, long long Stride,
                                       int Left) const {
    ACC2CUDA_UNROLL
    for (int Step = 0; Step < Depth; Step += StepsAtOnce, Source += StepsAtOnce * Stride)
      if ((IsWhole || FirstStep + Step < Left) && (StepsAtOnce <= Depth || FirstStep < Depth))
        startCopy<Size * sizeof(T)>(Target + Step * Pitch * static_cast<int>(sizeof(T)), Source);
  }

  const T *Values, *Own, *From;
  SharedAddress To;
  long long Across, Along;
  bool IsWide, IsFull;
  int FirstStep, RowsLeft;
};

/// For tensor cores, whose lanes read along the sweep, so that the rows can stay as they are in
/// memory. Runs of four steps change places within a row, which spreads the rows over the banks.
template <typename Sides, int Depth, bool IsOfRows> class PanelOfRows {
  static constexpr int Width = Sides::Width, PerRow = Depth / 2, RowsAtOnce = 256 / PerRow;
  static constexpr int Bytes = sizeof(double);

public:
  static constexpr std::size_t StageBytes = sizeof(double) * Depth * Width;

  template <typename Address>
  __device__ PanelOfRows(std::size_t Offset, const Sides &Side, Address At)
      : Side(Side), Values(&inSharedMemory<double>(Offset)), Across(At(1, 0) - At(0, 0)),
        IsWide(Across % 2 == 0 && isAligned<16>(At(Side.First, 0))),
        FirstStep(static_cast<int>(threadIdx.x) % PerRow * 2) {
    const int Place = static_cast<int>(threadIdx.x) / PerRow;
    RowsLeft = Side.Count - Place;
    To = sharedAddress(Values + indexOf(FirstStep, Place));
    From = At(Side.First + (RowsLeft > 0 ? Place : 0), 0) + FirstStep;
  }

  __device__ bool isRegular() const { return IsWide && Side.Count == Width; }

  template <Fetch Kind> __device__ __forceinline__ void fetch(int Stage, int Left) {
    constexpr bool IsWhole = Kind != Fetch::SomeSteps, IsRegular = Kind == Fetch::Regular;
    const double *Row = From;
    ACC2CUDA_UNROLL
    for (int Place = 0; Place < Width; Place += RowsAtOnce) {
      const auto Target = To + (Stage * Width + Place) * Depth * Bytes;
      Row += Place > 0 && (IsRegular || Place < RowsLeft) ? RowsAtOnce * Across : 0;
      if (IsRegular || (IsWhole && IsWide)) {
        startCopy<2 * Bytes>(Target, Row);
        continue;
      }
      if (IsWhole || FirstStep < Left)
        startCopy<Bytes>(Target, Row);
      if (IsWhole || FirstStep + 1 < Left)
        startCopy<Bytes>(Target + Bytes, Row + 1);
    }
    From += Depth;
  }

  __device__ __forceinline__ auto fragment(int Stage, int Step) const {
    Fragment<double, Sides::Each, IsOfRows> Result;
    ACC2CUDA_UNROLL
    for (int Own = 0; Own < Sides::Each; ++Own)
      Result.Values[Own] = at(Stage, Step, Side.offset(Own), 0);
    return Result;
  }

  __device__ double at(int Stage, int Step, int Place, int Eights) const {
    return Values[(Stage * Width + 8 * Eights) * Depth + indexOf(Step, Place)];
  }

private:
  __device__ static int indexOf(int Step, int Place) {
    return Place * Depth + (Step ^ (Depth < 16 ? (Place & 2) * 2 : (Place & 3) * 4));
  }

  Sides Side;
  double *Values;
  const double *From;
  decltype(sharedAddress(nullptr)) To;
  long long Across;
  bool IsWide;
  int FirstStep, RowsLeft;
};

template <typename T, typename = void> constexpr bool IsPanel = false;
template <typename T> constexpr bool IsPanel<T, decltype(void(T::StageBytes))> = true;

} // namespace detail

} // namespace acc2cuda

#endif
