// Two loops whose iterations need their near neighbours. Each row is moved `Skew` columns further
// than the one above it, after which no iteration needs one to its right or below it. A launch
// takes one anti-diagonal of square tiles, and a warp takes a tile in the same way, cell by cell.
#ifndef ACC2CUDA_WAVEFRONT_H
#define ACC2CUDA_WAVEFRONT_H

#include "acc2cuda/Loops.h"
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
  /// No wave has more tiles.
  constexpr int width() const { return minimum(Down, (Across + Skew) / (Skew + 1)); }

  int Skew, Down, Across;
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
  __device__ Wavefront(long long Rows, long long Columns, int Wave)
      : Shape(Skew, Rows, Columns), Rows(static_cast<int>(Rows)),
        Columns(static_cast<int>(Columns)), Wave(Wave),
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
    const auto Element = elementsOf(At);
    // All loads start before the first is needed.
    Plain<decltype(*At(0, 0))> Loaded[Rounds] = {};
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < Rounds; ++Round) {
      const int Position = positionIn(Round);
      const auto *From = Element(
          cell(Position / Window::Width - Window::Top, Position % Window::Width - Window::Start));
      if (Position < Count && Memory.holds(*From))
        Loaded[Round] = *From;
    }
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < Rounds; ++Round)
      if (const int Position = positionIn(Round); Position < Count)
        Into.Values[Position / Window::Width][Position % Window::Width] = Loaded[Round];
  }

  template <typename Function> __device__ __forceinline__ void sweep(Function Visit) const {
    __syncthreads();
    const int X = static_cast<int>(threadIdx.x);
    for (int Y = -X; X < WaveSide && Y < 2 * WaveSide - 1 - X; ++Y) {
      if (Y >= 0 && Y < WaveSide && exists(cell(Y, X)))
        Visit(cell(Y, X));
      __syncwarp();
    }
    __syncthreads();
  }

  template <typename Window, typename Address>
  __device__ __forceinline__ void store(Window &From, Address At) const {
    const auto Element = elementsOf(At);
    ACC2CUDA_UNROLL
    for (int Round = 0; Round < WaveSide * WaveSide / WaveThreads; ++Round)
      if (const WaveCell Own = cell(positionIn(Round) / WaveSide, positionIn(Round) % WaveSide);
          exists(Own))
        *Element(Own) = From(Own);
  }

private:
  __device__ static int positionIn(int Round) {
    return Round * WaveThreads + static_cast<int>(threadIdx.x);
  }

  __device__ WaveCell cell(int Y, int X) const {
    return {Y, X, Down * WaveSide + Y, (Wave - Down * (Skew + 1)) * WaveSide + X - Skew * Y};
  }

  __device__ bool exists(WaveCell At) const {
    return At.Row < Rows && At.Column >= 0 && At.Column < Columns;
  }

  /// The program's own subscripts may wrap round outside its loops.
  template <typename Address> __device__ __forceinline__ static auto elementsOf(Address At) {
    return [First = At(0, 0), NextRow = At(1, 0) - At(0, 0), NextColumn = At(0, 1) - At(0, 0)](
               WaveCell Own) { return First + (Own.Row * NextRow + Own.Column * NextColumn); };
  }

  WaveShape Shape;
  int Rows, Columns, Wave;
  /// The row of tiles.
  int Down;
};

} // namespace acc2cuda

#endif
