// A nest whose cells each sweep along a row of some arrays and a column of others, as in a matrix
// product. A block takes a tile of cells, and a thread keeps a patch of them in registers. The
// operands pass through shared memory in panels, which arrive while earlier ones are in use. Each
// cell takes its steps in the serial order, so the operator is of no concern here.
#ifndef ACC2CUDA_CONTRACTION_H
#define ACC2CUDA_CONTRACTION_H

#include "acc2cuda/AsyncCopy.h"
#include "acc2cuda/Launch.h"
#include "acc2cuda/Loops.h"
#include "acc2cuda/Packet.h"
#include "acc2cuda/Storage.h"
#include "acc2cuda/TensorCores.h"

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

/// The bytes of \p Padding spread the steps of one row over the banks.
template <typename T, typename Sides, int Depth, int Padding, Layout Order, bool IsOfRows>
class Panel {
  static constexpr int Each = Sides::Each, Run = Sides::Run, Width = Sides::Width;
  static constexpr int Threads = 256, Wide = 16 / sizeof(T), Pitch = Width + Padding / sizeof(T);

  static constexpr bool IsAlong = Order == Layout::AlongSweep;
  /// Along the sweep, eight threads copy neighbours, so a pass of the block takes this many rows.
  static constexpr int RowsAtOnce = Threads / 8;

public:
  static constexpr std::size_t StageBytes = sizeof(T) * Depth * Pitch;

  template <typename Address>
  __device__ Panel(std::size_t Offset, const Sides &Side, Address At)
      : Values(&inSharedMemory<T>(Offset)), Own(Values + Side.offset(0)),
        Across(At(1, 0) - At(0, 0)), Along(IsAlong ? 1 : At(0, 1) - At(0, 0)),
        IsWide(!IsAlong && Across == 1 && Along % Wide == 0 && Side.Count % Wide == 0 &&
               isAligned<16>(At(Side.First, 0))) {
    const int Thread = static_cast<int>(threadIdx.x);
    int Place = IsWide ? Thread * Wide % Width : Thread % Width;
    FirstStep = IsWide ? Thread * Wide / Width : Thread / Width;
    if constexpr (IsAlong) {
      Place = Thread / 8;
      FirstStep = Thread % 8;
    }
    RowsLeft = Side.Count - Place;
    To = sharedAddress(&inSharedMemory<T>(Offset) + FirstStep * Pitch + Place);
    // Past the end, any row of the operand will do.
    From = At(Side.First + (RowsLeft > 0 ? Place : 0), 0) + FirstStep * Along;
  }

  /// Starts to copy the next steps. If they are the last, \p Left says how many there are.
  template <bool IsWhole> __device__ __forceinline__ void fetch(int Stage, int Left) {
    const auto Start = To + Stage * Depth * Pitch * static_cast<int>(sizeof(T));
    if constexpr (IsAlong) {
      const T *Row = From;
      ACC2CUDA_UNROLL
      for (int Place = 0; Place < Width; Place += RowsAtOnce) {
        Row += Place > 0 && Place < RowsLeft ? RowsAtOnce * Across : 0;
        copy<1, 8, IsWhole>(Start + Place * static_cast<int>(sizeof(T)), Row, 1, Left);
      }
    } else if (IsWide) {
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

  __device__ T at(int Stage, int Step, int Place) const {
    return Values[(Stage * Depth + Step) * Pitch + Place];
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
  bool IsWide;
  int FirstStep, RowsLeft;
};

template <typename T, typename = void> constexpr bool IsPanel = false;
template <typename T> constexpr bool IsPanel<T, decltype(void(T::StageBytes))> = true;

} // namespace detail

/// The tile of one block of 256 threads. A thread has \p Each by \p Each cells, and
/// shared memory holds \p Stages panels of \p FullDepth steps for each operand. With \p
/// ForTensorCores, a thread has the cells in which those leave their results.
template <int Each, int Run, int FullDepth, int Stages, bool ForTensorCores = false>
class Contraction {
#if __CUDA_ARCH__ >= 800
  static constexpr int Depth = FullDepth;
#else
  static constexpr int Depth = ForTensorCores ? DepthOnOldGpus<FullDepth> : FullDepth;
#endif
  using RowSide = detail::TileSide<Each, ForTensorCores ? 1 : Run, ForTensorCores ? 8 : 16 * Run>;
  using ColumnSide = detail::TileSide<Each, Run, ForTensorCores ? 8 : 16 * Run>;

public:
  /// A value for each of the thread's cells.
  template <typename T> struct Cells {
    __device__ T &operator[](Cell At) { return Values[At.Row][At.Column]; }
    T Values[Each][Each];
  };

  __device__ Contraction(long long RowCount, long long ColumnCount) {
    // Blocks that run together take a band of rows, so that they share operands in the L2 cache.
    constexpr unsigned BandHeight = 8;
    const unsigned Down = (RowCount + Rows.Width - 1) / Rows.Width;
    const unsigned Across = (ColumnCount + Columns.Width - 1) / Columns.Width;
    const unsigned Tile = blockIdx.x % (Down * Across), InBand = Tile % (BandHeight * Across);
    const unsigned Top = Tile / (BandHeight * Across) * BandHeight;
    const unsigned Height = Down - Top < BandHeight ? Down - Top : BandHeight;
    const int Warp = static_cast<int>(threadIdx.x / 32), Lane = static_cast<int>(threadIdx.x % 32);
    Batch = blockIdx.x / (Down * Across);
    Rows.First = static_cast<int>(Top + InBand % Height) * Rows.Width;
    Rows.Count = static_cast<int>(minimum(RowCount - Rows.First, 0LL + Rows.Width));
    Rows.Start = ForTensorCores ? Warp / 4 * 8 * Each + Lane / 4
                                : (Warp / 2 * 4 + Lane / 16 * 2 + Lane % 2) * Run;
    Columns.First = static_cast<int>(InBand / Height) * Columns.Width;
    Columns.Count = static_cast<int>(minimum(ColumnCount - Columns.First, 0LL + Columns.Width));
    Columns.Start =
        ForTensorCores ? Warp % 4 * 4 * Each + Lane % 4 * 2 : (Warp % 2 * 8 + Lane % 16 / 2) * Run;
  }

  /// The position in the other loops of the nest.
  __device__ unsigned batch() const { return Batch; }
  __device__ int row(Cell At) const { return Rows.position(At.Row); }
  __device__ int column(Cell At) const { return Columns.position(At.Column); }

  /// An operand that all cells of a row share. \p At gives its address by row and step, and is
  /// affine.
  template <Layout Order, typename Address> __device__ auto rowPanel(Address At) {
    return panel<Order, true>(Rows, At);
  }
  template <Layout Order, typename Address> __device__ auto columnPanel(Address At) {
    return panel<Order, false>(Columns, At);
  }

  /// Includes the cells past the end, so \p Visit must store nothing.
  template <typename Function> __device__ __forceinline__ void start(Function Visit) const {
    ACC2CUDA_UNROLL
    for (int Row = 0; Row < Each; ++Row) {
      // Back and forth, so that each cell shares an operand with the one before it.
      ACC2CUDA_UNROLL
      for (int Column = 0; Column < Each; ++Column)
        Visit(Cell{Row, Row % 2 == 0 ? Column : Each - 1 - Column});
    }
  }

  /// Takes panels and then a function, which it calls with each cell, each step, and the element of
  /// each panel.
  template <typename First, typename... Rest>
  __device__ __forceinline__ void sweep(long long Steps, First &&Head, Rest &&...Others) const {
    if constexpr (detail::IsPanel<Plain<First>>)
      sweep(Steps, Others..., Head);
    else
      sweepWith(
          Steps,
          [&](int Stage, int Start, auto Fetch) {
            Fetch();
            ACC2CUDA_UNROLL
            for (int Step = 0; Step < Depth; ++Step)
              fold(Head, Start + Step, Others.fragment(Stage, Step)...);
          },
          Head, Others...);
  }

  /// Like sweep, where \p Fold adds `RowFactor(row's element) * ColumnFactor(column's element)` to
  /// the cell of \p Sums. Tensor cores do just that, at full precision.
  template <typename RowPanel, typename ColumnPanel, typename OfRow, typename OfColumn,
            typename Function>
  __device__ __forceinline__ void
  addProducts(long long Steps, [[maybe_unused]] Cells<double> &Sums, RowPanel &Left,
              ColumnPanel &Right, [[maybe_unused]] OfRow RowFactor,
              [[maybe_unused]] OfColumn ColumnFactor, Function Fold) const {
    static_assert(ForTensorCores && Run == 2 && Depth % 8 == 0);
#ifdef ACC2CUDA_HAS_TENSOR_CORES
    const int Lane = static_cast<int>(threadIdx.x % 32);
    const int Column = Columns.Start - Lane % 4 * 2 + Lane / 4;
    const auto MultiplyStage = [&](int Stage, int /*Start*/, auto Fetch) {
      ACC2CUDA_UNROLL
      for (int Step = 0; Step < Depth; Step += 8) {
        detail::Patches<Each> Operands;
        ACC2CUDA_UNROLL
        for (int Part = 0; Part < Each; ++Part) {
          const int Own = Step + Lane % 4;
          Operands.Columns[Part / 2][Part % 2] =
              ColumnFactor(Right.at(Stage, Own + Part % 2 * 4, Column + Part / 2 * 8));
          Operands.Rows[Part][0] = RowFactor(Left.at(Stage, Own, Rows.offset(Part)));
          Operands.Rows[Part][1] = RowFactor(Left.at(Stage, Own + 4, Rows.offset(Part)));
        }
        // Loads from shared memory would queue behind the copies, while the products need not.
        if (Step == Depth - 8)
          Fetch();
        Operands.addTo(Sums.Values);
      }
    };
    sweepWith(Steps, MultiplyStage, Fold, Left, Right);
#else
    sweep(Steps, Left, Right, Fold);
#endif
  }

  /// Likewise where the factors are the elements themselves.
  template <typename RowPanel, typename ColumnPanel, typename Function>
  __device__ __forceinline__ void addProducts(long long Steps, Cells<double> &Sums, RowPanel &Left,
                                              ColumnPanel &Right, Function Fold) const {
    const auto AsItIs = [](double Element) { return Element; };
    addProducts(Steps, Sums, Left, Right, AsItIs, AsItIs, Fold);
  }

  template <typename Function> __device__ __forceinline__ void finish(Function Visit) const {
    start([&](Cell At) {
      if (Rows.has(At.Row) && Columns.has(At.Column))
        Visit(At);
    });
  }

private:
  template <Layout Order, bool IsOfRows, typename Sides, typename Address>
  __device__ auto panel(const Sides &Side, Address At) {
    using Panel = detail::Panel<Plain<decltype(*At(0, 0))>, Sides, Depth, ForTensorCores ? 32 : 16,
                                Order, IsOfRows>;
    SharedBytes += Stages * Panel::StageBytes;
    return Panel(SharedBytes - Stages * Panel::StageBytes, Side, At);
  }

  /// \p FoldStage takes each full stage, with its first step and a function that it must call to
  /// start the next copies. \p Fold takes the steps that are left.
  template <typename OfStage, typename Function, typename... Panels>
  __device__ __forceinline__ void sweepWith(long long Steps, OfStage FoldStage, Function &Fold,
                                            Panels &...Operands) const {
    int Left = static_cast<int>(Steps);
    ACC2CUDA_UNROLL
    for (int Stage = 0; Stage < Stages - 1; ++Stage) {
      (Operands.template fetch<false>(Stage, Left - Stage * Depth), ...);
      detail::commitCopies();
    }
    int Stage = 0;
    for (; Left >= Depth; Left -= Depth) {
      detail::awaitCopies<Stages - 2>();
      __syncthreads();
      const int Free = Stage == 0 ? Stages - 1 : Stage - 1;
      FoldStage(Stage, static_cast<int>(Steps) - Left, [&] {
        if (Left >= Stages * Depth)
          (Operands.template fetch<true>(Free, Depth), ...);
        else
          (Operands.template fetch<false>(Free, Left - (Stages - 1) * Depth), ...);
        detail::commitCopies();
      });
      Stage = Stage == Stages - 1 ? 0 : Stage + 1;
    }
    detail::awaitCopies<0>();
    __syncthreads();
    ACC2CUDA_DO_NOT_UNROLL
    for (int Step = 0; Step < Left; ++Step)
      fold(Fold, static_cast<int>(Steps) - Left + Step, Operands.fragment(Stage, Step)...);
  }

  template <typename Function, typename... Fragments>
  __device__ __forceinline__ void fold(Function &Fold, int Step, const Fragments &...Values) const {
    start([&](Cell At) { Fold(At, Step, Values[At]...); });
  }

  RowSide Rows;
  ColumnSide Columns;
  unsigned Batch;
  /// What the panels so far have taken.
  std::size_t SharedBytes = 0;
};

} // namespace acc2cuda

#endif
