// A nest whose cells each sweep along a row of some arrays and a column of others, as in a matrix
// product. A block takes a tile of cells, and a thread keeps a patch of them in registers. The
// operands pass through shared memory in panels, which arrive while earlier ones are in use. Each
// cell takes its steps in the serial order, so the operator is of no concern here.
#ifndef ACC2CUDA_SCHEMES_CONTRACTION_H
#define ACC2CUDA_SCHEMES_CONTRACTION_H

#include "acc2cuda/Launch.h"
#include "acc2cuda/Loops.h"
#include "acc2cuda/Schemes/Panels.h"
#include "acc2cuda/Schemes/TensorCores.h"

namespace acc2cuda {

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
      sweepWith(Steps, Head, Others...);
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
    const auto Load = [&](int Stage, int Step) {
      detail::Patches<Each> Operands;
      ACC2CUDA_UNROLL
      for (int Part = 0; Part < Each; ++Part) {
        if (Part < Each / 2)
          Operands.Columns[Part] = ColumnFactor(Right.at(Stage, Step + Lane % 4, Column, Part));
        Operands.Rows[Part] = RowFactor(Left.at(Stage, Step + Lane % 4, Rows.Start, Part));
      }
      return Operands;
    };
    runStages<4>(
        Steps, Load, [&](const auto &Loaded, int /*Step*/) { Loaded.addTo(Sums.Values); }, Fold,
        Left, Right);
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
    using Panel = std::conditional_t<ForTensorCores && Order == Layout::AlongSweep,
                                     detail::PanelOfRows<Sides, Depth, IsOfRows>,
                                     detail::Panel<Plain<decltype(*At(0, 0))>, Sides, Depth,
                                                   ForTensorCores ? 32 : 16, Order, IsOfRows>>;
    SharedBytes += Stages * Panel::StageBytes;
    return Panel(SharedBytes - Stages * Panel::StageBytes, Side, At);
  }

  template <typename Function, typename... Panels>
  __device__ __forceinline__ void sweepWith(long long Steps, Function &Fold,
                                            Panels &...Operands) const {
    runStages<1>(
        Steps, [&](int Stage, int Step) { return fragments(Stage, Step, Operands...); },
        [&](const auto &Loaded, int Step) { fold(Fold, Step, Loaded); }, Fold, Operands...);
  }

  /// \p Load gets \p Stride steps of a stage for \p Use. \p Fold takes the steps that fill no
  /// stage.
  template <int Stride, typename Loader, typename User, typename Function, typename... Panels>
  __device__ __forceinline__ void runStages(long long Steps, Loader Load, User Use, Function &Fold,
                                            Panels &...Operands) const {
    using detail::Fetch;
    int Left = static_cast<int>(Steps), Stage = 0;
    ACC2CUDA_UNROLL
    for (int Early = 0; Early < Stages - 1; ++Early)
      fetch<Fetch::SomeSteps>(Early, Left - Early * Depth, Operands...);
    awaitStage<Stages - 2>();
    const auto MoveOn = [&] {
      awaitStage<Stages - 2>();
      Stage = Stage == Stages - 1 ? 0 : Stage + 1;
    };
    const auto Free = [&] { return Stage == 0 ? Stages - 1 : Stage - 1; };
    // Loads run ahead of the arithmetic, which so goes on while the warps meet.
    const auto RunAhead = [&](int LeastLeft, auto Refill) {
      for (auto Current = Load(Stage, 0); Left >= LeastLeft; Left -= Depth) {
        ACC2CUDA_UNROLL
        for (int Step = Stride; Step <= Depth; Step += Stride) {
          if (Step == Depth)
            MoveOn();
          const auto Next = Load(Stage, Step % Depth);
          if (Step == Stride)
            Refill();
          Use(Current, static_cast<int>(Steps) - Left + Step - Stride);
          Current = Next;
        }
      }
    };
    const auto RefillWithTests = [&] {
      if (Left >= Stages * Depth)
        fetch<Fetch::AllSteps>(Free(), Depth, Operands...);
      else
        fetch<Fetch::SomeSteps>(Free(), Left - (Stages - 1) * Depth, Operands...);
    };
    if ((Operands.isRegular() && ...))
      RunAhead(Stages * Depth, [&] { fetch<Fetch::Regular>(Free(), Depth, Operands...); });
    if constexpr (Stride > 1) {
      RunAhead(Depth, RefillWithTests);
    } else {
      // The tests leave no registers for that.
      for (; Left >= Depth; Left -= Depth, MoveOn()) {
        RefillWithTests();
        ACC2CUDA_UNROLL
        for (int Step = 0; Step < Depth; ++Step)
          Use(Load(Stage, Step), static_cast<int>(Steps) - Left + Step);
      }
    }
    ACC2CUDA_DO_NOT_UNROLL
    for (int Step = 0; Step < Left; ++Step)
      fold(Fold, static_cast<int>(Steps) - Left + Step, fragments(Stage, Step, Operands...));
  }

  template <detail::Fetch Kind, typename... Panels>
  __device__ __forceinline__ static void fetch(int Stage, int Left, Panels &...Operands) {
    (Operands.template fetch<Kind>(Stage, Left), ...);
    detail::commitCopies();
  }

  template <int StillArriving> __device__ __forceinline__ static void awaitStage() {
    detail::awaitCopies<StillArriving>();
    __syncthreads();
  }

  template <typename... Panels>
  __device__ __forceinline__ static auto fragments(int Stage, int Step, const Panels &...Operands) {
    return detail::Fragments<decltype(Operands.fragment(0, 0))...>(
        Operands.fragment(Stage, Step)...);
  }

  template <typename Function, typename Values>
  __device__ __forceinline__ void fold(Function &Fold, int Step, const Values &Loaded) const {
    start([&](Cell At) { Loaded.pass(At, [&](auto... Own) { Fold(At, Step, Own...); }); });
  }

  unsigned Batch;
  /// What the panels so far have taken.
  std::size_t SharedBytes = 0;

protected:
  RowSide Rows;
  ColumnSide Columns;
};

/// A Contraction with only the cells for which `Sign * (column - row)` is at most \p Offset.
template <typename Square, int Sign, int Offset> class Triangle : public Square {
  using Square::Columns, Square::Rows;

public:
  using Square::Square;

  __device__ bool isEmpty() const {
    return Sign > 0 ? !holds(Rows.First + Rows.Count - 1, Columns.First)
                    : !holds(Rows.First, Columns.First + Columns.Count - 1);
  }

  /// A cell past the diagonal starts like the one on it.
  __device__ int column(Cell At) const {
    return exists(At) ? Square::column(At) : this->row(At) + Sign * Offset;
  }

  template <typename Function> __device__ __forceinline__ void finish(Function Visit) const {
    Square::finish([&](Cell At) {
      if (exists(At))
        Visit(At);
    });
  }

private:
  __device__ static bool holds(int Row, int Column) { return Sign * (Column - Row) <= Offset; }
  __device__ bool exists(Cell At) const { return holds(this->row(At), Square::column(At)); }
};

} // namespace acc2cuda

#endif
