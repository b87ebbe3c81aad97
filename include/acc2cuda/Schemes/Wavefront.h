// Two loops whose iterations need their near neighbours. Each row is moved `Skew` columns further
// than the one above it, after which no iteration needs one to its right or below it. A launch
// takes one anti-diagonal of square tiles, and a warp takes a tile in the same way, cell by cell.
#ifndef ACC2CUDA_SCHEMES_WAVEFRONT_H
#define ACC2CUDA_SCHEMES_WAVEFRONT_H

#include "acc2cuda/Loops.h"
#include "acc2cuda/Schemes/Cells.h"
#include "acc2cuda/Section.h"
#include "acc2cuda/Storage.h"
#include "acc2cuda/Threads.h"

namespace acc2cuda {

/// All threads move a tile's data, and the first warp computes.
inline constexpr int WaveSide = WarpLanes, WaveThreads = 128;

struct WaveShape {
  __host__ __device__ constexpr WaveShape(int Skew, long long Rows, long long Columns)
      : Skew(Skew), Down(static_cast<int>((Rows - 1) / WaveSide + 1)),
        Across(static_cast<int>((Columns - 1 + Skew * (WaveSide - 1LL)) / WaveSide + 1)) {}

  /// Whether tiles pay, and can be counted in 32 bits.
  static constexpr bool suits(long long Rows, long long Columns) {
    return minimum(Rows, Columns) >= WaveSide / 2 && maximum(Rows, Columns) <= 1 << 28;
  }

  constexpr int waves() const { return (Down - 1) * (Skew + 1) + Across; }
  /// With no skew, the first wave that has a cell on that anti-diagonal, and the one after the
  /// last.
  static constexpr int firstWaveOf(int Sum) { return maximum(Sum - WaveSide + 1, 0) / WaveSide; }
  static constexpr int waveAfter(int Sum) { return Sum / WaveSide + 1; }
  /// No wave has more tiles.
  constexpr int width() const { return minimum(Down, (Across + Skew) / (Skew + 1)); }

  int Skew, Down, Across;
};

/// The iterations of a loop in a loop, if those of the inner lie along anti-diagonals of a grid.
/// The inner index times \p Sign is the row, and the number of the outer iteration is row plus
/// column.
class Diagonals {
public:
  constexpr explicit Diagonals(int Sign) : Sign(Sign) {}

  /// The next outer iteration has \p Trips inner ones, from \p Start upwards.
  constexpr void add(long long Start, long long Trips) {
    if (Trips > 0) {
      const Span Own = span(Start, Start + Trips - 1) * Sign;
      Rows = Rows | Own;
      Columns = Columns | span(Count - Own.Last, Count - Own.First);
      Sums = Sums | span(Count, Count);
      Cells += minimum(Trips, Far);
    }
    ++Count;
  }

  /// Whether they are all the cells of their rows and columns that lie between the first diagonal
  /// and the last.
  constexpr bool areWhole() const {
    if (const Span All = Rows | Columns | Sums; All.First < -Far || All.Last > Far)
      return false;
    long long Expected = 0;
    for (long long Sum = Sums.First; Sum <= Sums.Last; ++Sum)
      Expected +=
          minimum(Rows.Last, Sum - Columns.First) - maximum(Rows.First, Sum - Columns.Last) + 1;
    return Cells == Expected;
  }

  Span Rows{0, -1}, Columns{0, -1}, Sums{0, -1};

private:
  static constexpr long long Far = 1 << 28;

  int Sign;
  long long Count = 0, Cells = 0;
};

/// A cell of a tile, and the numbers of its iteration in the two loops.
struct WaveCell {
  int Y, X, Row, Column;
};

/// A tile's part of an array, with the margins that its cells reach.
template <typename T, int Above, int Below, int Left, int Right> struct WaveWindow {
  static constexpr int Top = Above, Start = Left;
  static constexpr int Height = Above + WaveSide + Below, Width = Left + WaveSide + Right;

  __device__ T &operator()(WaveCell At, int Down = 0, int Across = 0) {
    return Values[Above + At.Y + Down][Left + At.X + Across];
  }

  /// An even length spreads an anti-diagonal over the banks.
  T Values[Height][Width + Width % 2];
};

/// A block's tiles in one wave.
template <int Skew> class Wavefront {
public:
  /// Only the cells whose row and column add up to between \p Least and \p Most exist.
  __device__ Wavefront(long long Rows, long long Columns, int Wave, int Least = 0,
                       int Most = 1 << 30)
      : Shape(Skew, Rows, Columns), Rows(static_cast<int>(Rows)),
        Columns(static_cast<int>(Columns)), Wave(Wave), Least(Least), Most(Most),
        Down(maximum(Wave - Shape.Across + Skew + 1, 0) / (Skew + 1) +
             static_cast<int>(blockIdx.x)) {}

  __device__ bool running() const { return Down < Shape.Down && Down * (Skew + 1) <= Wave; }
  __device__ void advance() {
    Down += static_cast<int>(gridDim.x);
    // The next tile takes the same shared memory.
    if (running())
      __syncthreads();
  }

  /// \p At gives the address of the element for a row and a column, and is affine. No cell uses a
  /// part of the margins that lies outside \p Memory.
  template <typename Window, typename Address>
  __device__ __forceinline__ void load(Window &Into, Bounds Memory, Address At) const {
    constexpr int Count = Window::Height * Window::Width;
    constexpr int Rounds = (Count - 1) / WaveThreads + 1;
    const auto Grid = cellsOf(At, Memory);
    // All loads start before the first is needed.
    Plain<decltype(*At(0, 0))> Loaded[Rounds] = {};
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < Rounds; ++Round) {
      const int Position = positionIn(Round);
      const WaveCell Own =
          cell(Position / Window::Width - Window::Top, Position % Window::Width - Window::Start);
      if (Position < Count)
        Loaded[Round] = Grid.valueAt(Own.Row, Own.Column);
    }
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < Rounds; ++Round)
      if (const int Position = positionIn(Round); Position < Count)
        Into.Values[Position / Window::Width][Position % Window::Width] = Loaded[Round];
  }

  template <typename Function> __device__ __forceinline__ void sweep(Function Visit) const {
    const int X = static_cast<int>(threadIdx.x);
    // The steps form one chain, so the tests are taken out of it.
    unsigned long long Steps = X < WaveSide ? 1ULL * rowsOf(X) << X : 0;
    __syncthreads();
    if (X < WaveSide) {
      ACC2CUDA_UNROLL_BY_16
      for (int Step = 0; Step < 2 * WaveSide; ++Step, Steps >>= 1) {
        if (Steps & 1)
          Visit(cell(Step - X, X));
        __syncwarp();
      }
    }
    __syncthreads();
  }

  template <typename Window, typename Address>
  __device__ __forceinline__ void store(Window &From, Address At) const {
    const auto Grid = cellsOf(At, {});
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < WaveSide * WaveSide / WaveThreads; ++Round)
      if (const WaveCell Own = cell(positionIn(Round) / WaveSide, positionIn(Round) % WaveSide);
          exists(Own))
        *Grid.at(Own.Row, Own.Column) = From(Own);
  }

private:
  __device__ static int positionIn(int Round) {
    return Round * WaveThreads + static_cast<int>(threadIdx.x);
  }

  __device__ WaveCell cell(int Y, int X) const {
    return {Y, X, Down * WaveSide + Y, (Wave - Down * (Skew + 1)) * WaveSide + X - Skew * Y};
  }

  __device__ bool exists(WaveCell At) const {
    return At.Row < Rows && At.Column >= 0 && At.Column < Columns && At.Row + At.Column >= Least &&
           At.Row + At.Column <= Most;
  }

  /// A bit for each cell of column \p X that exists. They have no gaps between them.
  __device__ __forceinline__ unsigned rowsOf(int X) const {
    if (exists(cell(0, X)) && exists(cell(WaveSide - 1, X)))
      return ~0U;
    unsigned Bits = 0;
    ACC2CUDA_UNROLL
    for (int Y = 0; Y < WaveSide; ++Y)
      Bits |= (exists(cell(Y, X)) ? 1U : 0U) << Y;
    return Bits;
  }

  WaveShape Shape;
  int Rows, Columns, Wave, Least, Most;
  /// The row of tiles.
  int Down;
};

} // namespace acc2cuda

#endif
