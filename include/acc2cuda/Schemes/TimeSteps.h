// Several steps of a stencil in one kernel. A warp walks down a strip of the grid, and keeps the
// last few rows of each step in its registers, so that only the first step reads memory and only
// the last writes it. Strips overlap by as much as the steps reach.
#ifndef ACC2CUDA_SCHEMES_TIMESTEPS_H
#define ACC2CUDA_SCHEMES_TIMESTEPS_H

#include "acc2cuda/Prefetch.h"
#include "acc2cuda/Resources.h"
#include "acc2cuda/Schemes/Cells.h"

namespace acc2cuda {

/// The values round a cell, as the step before has left them.
template <typename T, int Down, int Across> struct Neighbours {
  __device__ T operator()(int Y = 0, int X = 0) const { return Values[Down + Y][Across + X]; }

  T Values[2 * Down + 1][2 * Across + 1];
};

/// A step reaches \p Down rows and \p Across columns each way. \p Used has a bit for each of those
/// neighbours that it reads, in row order.
template <typename T, int Steps, int Down, int Across, unsigned Used> class TimeSteps {
  static constexpr int Lanes = WarpLanes, Own = 16 / sizeof(T), Height = 2 * Down + 1;
  static constexpr int Margin = Steps * Across, Useful = Lanes * Own - 2 * Margin;
  static constexpr long long LongestStrip = 32;

public:
  using Near = Neighbours<T, Down, Across>;

  /// A small grid gets short strips, so that it still has many.
  constexpr TimeSteps(long long Rows, long long Columns)
      : Rows(static_cast<int>(Rows)), Columns(static_cast<int>(Columns)),
        Strips(static_cast<int>((Columns - 1) / Useful + 1)),
        Length(static_cast<int>(
            minimum(maximum(Rows * Strips / 4096, 8LL * Down + 1), LongestStrip))) {
    // A strip and its overlap then take whole rounds of the inner loop.
    Length += Height - 1 - (Length + 2 * Steps * Down - 1) % Height;
  }

  /// Whether strips pay, and can be counted in 32 bits.
  static constexpr bool suits(long long Rows, long long Columns) {
    return Rows > 0 && Columns >= Lanes / 2 && maximum(Rows, Columns) <= 1 << 28;
  }

  __host__ __device__ constexpr long long tiles() const {
    return 1LL * Strips * ((Rows - 1) / (Length * TimeWarps) + 1);
  }

  /// Takes the loops' cells from \p First to \p Second, or with \p GoesBack the other way. The
  /// cells round them keep their values, which for odd steps are those of \p Second if it \p
  /// HasEdges.
  /// \p Step gets a row, a column, its Near and the value to set. \p InnerStep does the same for
  /// cells that are at least \p Border from all ends. \p Fetch gets a row and a column that will
  /// soon be needed.
  template <bool HasEdges, int Border, typename Function, typename InnerFunction, typename Hint>
  __device__ __forceinline__ void run(long long Tile, bool GoesBack, const Cells<T> &First,
                                      const Cells<T> &Second, Function Step,
                                      InnerFunction InnerStep, Hint Fetch) const {
    const int Top =
        (static_cast<int>(Tile / Strips) * TimeWarps + static_cast<int>(threadIdx.x / Lanes)) *
        Length;
    const int Left = static_cast<int>(Tile % Strips) * Useful - Margin;
    const int Bottom = minimum(Top + Length, Rows);
    if (Top >= Rows)
      return;
    Strip<Function, InnerFunction, Hint> Walk{*this,
                                              GoesBack ? Second : First,
                                              GoesBack ? First : Second,
                                              First,
                                              HasEdges ? Second : First,
                                              Step,
                                              InnerStep,
                                              Fetch,
                                              Top,
                                              Left + lane()};
    const int End = Bottom + Steps * Down;
    const int InnerEnd = Left >= Border && Left + Lanes * Own + Border <= Columns
                             ? minimum(End, Rows - 1 - Border)
                             : 0;
    int Row = Top - Steps * Down;
    Walk.template load</*IsInner=*/false>(Row);
    while (Row < End) {
      // After this many rows, each is in its first register again.
      for (; Down > 0 && Row >= Steps * Down + Border && Row + Height <= InnerEnd; Row += Height) {
        ACC2CUDA_UNROLL
        for (int Next = 0; Next < Height; ++Next)
          Walk.template advance</*IsInner=*/true>(Row + Next);
      }
      if (Row < End)
        Walk.template advance</*IsInner=*/false>(Row++);
    }
  }

private:
  __device__ static int lane() { return static_cast<int>(threadIdx.x % Lanes); }

  /// A lane has every 32nd column, so that the warp's accesses to memory are contiguous.
  template <typename Function, typename InnerFunction, typename Hint> struct Strip {
    template <bool IsInner> __device__ __forceinline__ bool isInside(int Row, int Part) const {
      return IsInner || (Row >= 0 && Row < Shape.Rows && columnOf(Part) >= 0 &&
                         columnOf(Part) < Shape.Columns);
    }
    __device__ int columnOf(int Part) const { return Column + Part * Lanes; }

    __device__ __forceinline__ T edge(const Cells<T> &Grid, int Row, int Part) const {
      return Row >= -Down && Row < Shape.Rows + Down && columnOf(Part) >= -Across &&
                     columnOf(Part) < Shape.Columns + Across
                 ? Grid.valueAt(Row, columnOf(Part))
                 : T();
    }

    template <bool IsInner> __device__ __forceinline__ void load(int Row) {
      ACC2CUDA_UNROLL
      for (int Part = 0; Part < Own; ++Part) {
        if (isInside<IsInner>(Row, Part)) {
          Loaded[Part] = From.at(Row, 0)[columnOf(Part)];
        } else {
          Loaded[Part] = edge(EvenEdges, Row, Part);
        }
      }
      // Each lane asks for its share of a later row.
      if (const int Later = Row + 3, Spread = Column + lane() * (Own - 1);
          Down > 0 && Later >= 0 && Later < Shape.Rows &&
          (IsInner || (Spread >= 0 && Spread < Shape.Columns))) {
        prefetch(*From.at(Later, Spread));
        Fetch(Later, Spread);
      }
    }

    /// The value \p Offset columns from this lane's \p Part of the row.
    __device__ __forceinline__ static T beside(const T (&Line)[Own], int Part, int Offset) {
      const int Other = Part + (Offset < 0 ? -1 : 1);
      const bool Wraps = lane() - Offset < 0 || lane() - Offset >= Lanes;
      T Value = Other >= 0 && Other < Own && Wraps ? Line[Other] : Line[Part];
      if (Offset != 0)
        detail::shuffleWords(Value, [=](unsigned Word) {
          return __shfl_sync(~0U, Word, (lane() + Offset) & (Lanes - 1));
        });
      return Value;
    }

    __device__ __forceinline__ Near near(int Level, int Part) const {
      Near Found{};
      ACC2CUDA_UNROLL
      for (int Position = 0; Position < Height * (2 * Across + 1); ++Position)
        if (const int Y = Position / (2 * Across + 1), X = Position % (2 * Across + 1);
            Used >> Position & 1)
          Found.Values[Y][X] = beside(Lines[Level][Y], Part, X - Across);
      return Found;
    }

    /// Takes in \p Row, and moves each step down by one.
    template <bool IsInner> __device__ __forceinline__ void advance(int Row) {
      T Line[Own];
      memcpy(Line, Loaded, sizeof Line);
      if (Down > 0 || Row + 1 < minimum(Top + Shape.Length, Shape.Rows))
        load<IsInner>(Row + 1);
      ACC2CUDA_UNROLL
      for (int Level = 0; Level < Steps; ++Level) {
        ACC2CUDA_UNROLL
        for (int Position = 0; Position < Height * Own; ++Position) {
          const int Y = Position / Own, Part = Position % Own;
          Lines[Level][Y][Part] = Y + 1 < Height ? Lines[Level][Y + 1][Part] : Line[Part];
        }
        Row -= Down;
        ACC2CUDA_UNROLL
        for (int Part = 0; Part < Own; ++Part) {
          if (const Near Old = near(Level, Part); IsInner)
            InnerStep(Row, columnOf(Part), Old, Line[Part]);
          else if (isInside<IsInner>(Row, Part))
            Step(Row, columnOf(Part), Old, Line[Part]);
          else
            Line[Part] = edge(Level % 2 == 0 ? OddEdges : EvenEdges, Row, Part);
        }
      }
      ACC2CUDA_UNROLL
      for (int Part = 0; Part < Own; ++Part)
        if (const int Position = Part * Lanes + lane(); Row >= Top && Position >= Margin &&
                                                        Position < Margin + Useful &&
                                                        isInside<IsInner>(Row, Part))
          To.at(Row, 0)[columnOf(Part)] = Line[Part];
    }

    const TimeSteps &Shape;
    Cells<T> From, To, EvenEdges, OddEdges;
    Function Step;
    InnerFunction InnerStep;
    Hint Fetch;
    int Top, Column;
    T Loaded[Own] = {};
    /// What each step reads.
    T Lines[Steps][Height][Own] = {};
  };

  int Rows, Columns, Strips;
  /// The rows of a warp.
  int Length;
};

} // namespace acc2cuda

#endif
