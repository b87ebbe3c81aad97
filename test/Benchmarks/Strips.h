// Five-point stencils on a square of floats. A thread takes four neighbours of some rows, and keeps
// the rows above and below in registers. Past an edge, a cell is its own neighbour.
#ifndef ACC2CUDA_BENCHMARKS_STRIPS_H
#define ACC2CUDA_BENCHMARKS_STRIPS_H

#include "Harness.h"

namespace strips {

constexpr int Size = 8192, Rows = 2, Threads = 128;
inline dim3 blocks() { return {Size / 4 / Threads, Size / Rows}; }

struct Cross {
  float Here, North, South, West, East;
};

inline Cross crossAt(const std::vector<float> &Grid, int At) {
  const int X = At % Size;
  const int Y = At / Size;
  return {Grid[At], Grid[Y > 0 ? At - Size : At], Grid[Y < Size - 1 ? At + Size : At],
          Grid[X > 0 ? At - 1 : At], Grid[X < Size - 1 ? At + 1 : At]};
}

struct alignas(16) Quad {
  float Values[4];
};

class Walker {
public:
  __device__ explicit Walker(const float *Grid)
      : Grid(Grid), Here(quad(top() > 0 ? start() - Size : start())), Below(quad(start())) {}

  __device__ static int top() { return static_cast<int>(blockIdx.y) * Rows; }
  __device__ static int left() { return 4 * static_cast<int>(blockIdx.x * Threads + threadIdx.x); }
  __device__ static int start() { return top() * Size + left(); }

  __device__ void moveTo(int Row) {
    const int At = start() + Row * Size;
    Above = Here;
    Here = Below;
    Below = quad(top() + Row < Size - 1 ? At + Size : At);
    West = __ldg(Grid + (left() > 0 ? At - 1 : At));
    East = __ldg(Grid + (left() < Size - 4 ? At + 4 : At + 3));
  }

  __device__ Cross operator[](int Lane) const {
    return {Here.Values[Lane], Above.Values[Lane], Below.Values[Lane],
            Lane > 0 ? Here.Values[Lane - 1] : West, Lane < 3 ? Here.Values[Lane + 1] : East};
  }

private:
  __device__ Quad quad(int At) const {
    const float4 Loaded = __ldg(reinterpret_cast<const float4 *>(Grid + At));
    return {{Loaded.x, Loaded.y, Loaded.z, Loaded.w}};
  }

  const float *Grid;
  Quad Here, Below, Above{};
  float West = 0, East = 0;
};

/// Stores what \p Rule makes of the same cell of each grid.
template <typename Function, typename... Walkers>
__device__ void apply(float *__restrict__ Out, Function Rule, Walkers... Grids) {
  Quad Results[Rows];
#pragma unroll
  for (int Row = 0; Row < Rows; ++Row) {
    (Grids.moveTo(Row), ...);
#pragma unroll
    for (int Lane = 0; Lane < 4; ++Lane)
      Results[Row].Values[Lane] = Rule(Grids[Lane]...);
  }
#pragma unroll
  for (int Row = 0; Row < Rows; ++Row)
    *reinterpret_cast<Quad *>(Out + Walker::start() + static_cast<std::ptrdiff_t>(Row) * Size) =
        Results[Row];
}

} // namespace strips

#endif
