// Reductions that give the serial loop's result although that depends on the order of the
// iterations. A warp, or a host thread, takes a run of neighbouring iterations, and the runs are
// combined from first to last.
#ifndef ACC2CUDA_ORDEREDREDUCTION_H
#define ACC2CUDA_ORDEREDREDUCTION_H

#include "acc2cuda/Loops.h"
#include "acc2cuda/Reduction.h"

#include <math.h>

namespace acc2cuda {
namespace detail {

/// What some neighbouring iterations do to the variable.
template <typename Op, typename T> struct Piece {
  static constexpr int Nothing = 0, Folds = 1, Replaces = 2;

  T Value = T(Op::Identity);
  int Effect = Nothing;

  /// The variable started from the identity, and an update has just left \p Now in it. Only an
  /// update that forgets the old value can make a NaN of it.
  __host__ __device__ void note(T Now) {
    Effect = isNan(Now) || Effect == Replaces ? Replaces : Folds;
  }

  __host__ __device__ T appliedTo(T Old) const {
    if (Effect == Folds)
      return Op::combine(Old, Value);
    return Effect == Replaces ? Value : Old;
  }

  __host__ __device__ Piece then(Piece Later) const {
    if (Effect == Nothing || Later.Effect == Replaces)
      return Later;
    return {Later.appliedTo(Value), Effect};
  }
};

/// The first lane gets the piece of the whole warp.
template <typename Part> __device__ __forceinline__ Part joinLanes(Part Own) {
  for (unsigned Delta = 1; Delta < WarpLanes; Delta *= 2) {
    Part Later = Own;
    shuffleWords(Later, [=](unsigned Word) { return __shfl_down_sync(~0U, Word, Delta); });
    if (threadIdx.x % WarpLanes + Delta < WarpLanes)
      Own = Own.then(Later);
  }
  return Own;
}

/// The first thread gets the piece of the whole block, from those of the warps' first lanes.
template <typename Part> __device__ __forceinline__ Part joinWarps(Part Own) {
  alignas(Part) __shared__ unsigned char Bytes[WarpLanes * sizeof(Part)];
  Part *Warps = reinterpret_cast<Part *>(Bytes);
  if (threadIdx.x % WarpLanes == 0)
    Warps[threadIdx.x / WarpLanes] = Own;
  __syncthreads();
  for (unsigned Warp = 1; threadIdx.x == 0 && Warp < blockDim.x / WarpLanes; ++Warp)
    Own = Own.then(Warps[Warp]);
  return Own;
}

__device__ inline bool holdsInAnyLane(bool Holds) {
#ifdef __CUDACC__
  return __any_sync(~0U, Holds);
#else
  return __shfl_sync(~0U, reduceLanes<BitOr<unsigned>>(unsigned{Holds}, ~0U, 0, WarpLanes), 0) != 0;
#endif
}

} // namespace detail

/// Walks this warp's run of a nest's iterations, a lane for each. Blocks are whole warps in a row.
template <int Depth> class Walk {
public:
  template <typename... Counts>
  __device__ explicit Walk(Counts... Trips)
      : Left(stepsFor((1LL * ... * Trips))),
        Cell((1LL * blockIdx.x * blockDim.x + threadIdx.x / WarpLanes * WarpLanes) * Left +
                 threadIdx.x % WarpLanes,
             WarpLanes, Trips...) {}

  __device__ bool running() const { return Left > 0; }
  __device__ bool isActive() const { return Cell.running(); }
  __device__ long long operator[](int Loop) const { return Cell[Loop]; }
  __device__ void advance() {
    --Left;
    Cell.advance();
  }

private:
  __device__ static long long stepsFor(long long Trips) {
    return Trips == 0 ? 0 : (Trips - 1) / (1LL * gridDim.x * blockDim.x) + 1;
  }

  long long Left;
  Odometer<long long, Depth> Cell;
};

/// Gathers what the iterations of a Walk do to one variable.
template <template <typename> class Op, typename T> class InOrder {
  using Piece = detail::Piece<Op<T>, T>;

public:
  __device__ void note(T Now) { Step.note(Now); }

  /// All lanes call this after each step. It gives \p Variable the identity again.
  __device__ __forceinline__ void gather(T &Variable) {
    Step.Value = Variable;
    const auto Number = static_cast<double>(Variable);
    if (detail::holdsInAnyLane(Step.Effect == Piece::Replaces ||
                               (Number == 0 && copysign(1.0, Number) < 0))) {
      Run = ofWarp().then(detail::joinLanes(Step));
      Loose = {};
    } else {
      Loose = Loose.then(Step);
    }
    Step = {};
    Variable = Step.Value;
  }

  /// It is right in the first lane.
  __device__ Piece ofWarp() const { return Run.then(detail::joinLanes(Loose)); }

private:
  /// Loose is this lane's part of the steps since Run. They had no NaN and no -0.0, and so may be
  /// combined in any order.
  Piece Run, Loose, Step;
};

/// A block leaves a value and its effect.
constexpr Grid slotsInOrder(const Grid &Blocks) { return Grid(Blocks.size(), 2); }

template <template <typename> class Op, typename T>
__device__ __forceinline__ void reduceGrid(const InOrder<Op, T> &Gathered, Reduction<T> Into) {
  using Piece = detail::Piece<Op<T>, T>;
  __shared__ bool IsLast;
  const Piece Own = detail::joinWarps(Gathered.ofWarp());
  if (threadIdx.x == 0) {
    Into.BlockTotals[2 * blockIdx.x] = Own.Value;
    Into.BlockTotals[2 * blockIdx.x + 1] = T(Own.Effect);
    IsLast = detail::isLastToFinish(Into.FinishedBlocks, gridDim.x);
  }
  __syncthreads();
  if (IsLast) {
    const unsigned Each = (gridDim.x - 1) / blockDim.x + 1;
    Piece Total;
    for (unsigned Block = threadIdx.x * Each; Block < (threadIdx.x + 1) * Each && Block < gridDim.x;
         ++Block)
      Total = Total.then(
          {Into.BlockTotals[2 * Block], static_cast<int>(Into.BlockTotals[2 * Block + 1])});
    Total = detail::joinWarps(detail::joinLanes(Total));
    if (threadIdx.x == 0 && Into.OnDevice)
      *Into.OnDevice = Total.appliedTo(*Into.OnDevice);
    else if (threadIdx.x == 0)
      detail::post(Total.appliedTo(Into.Initial), Into);
  }
  __syncthreads();
}

#ifdef _OPENMP
namespace detail {
// The user's file may declare these names itself, or not at all.
int threadInTeam() noexcept __asm__("omp_get_thread_num");
int mostThreadsInTeam() noexcept __asm__("omp_get_max_threads");
} // namespace detail

/// Likewise for the threads of a loop with `schedule(static)`. The variable changes when this ends.
template <template <typename> class Op, typename T> class OverCores {
  using Piece = detail::Piece<Op<T>, T>;

public:
  explicit OverCores(T &Variable) : Variable(Variable) {}
  OverCores(const OverCores &) = delete;
  OverCores &operator=(const OverCores &) = delete;
  ~OverCores() {
    for (int Thread = 0; Thread < Threads; ++Thread)
      Variable = Pieces[Thread].appliedTo(Variable);
    delete[] Pieces;
  }

  /// One thread's copy of the variable.
  class Share {
  public:
    explicit Share(OverCores &Whole) : Whole(Whole) {}
    Share(const Share &) = delete;
    Share &operator=(const Share &) = delete;
    ~Share() { Whole.Pieces[detail::threadInTeam()] = Own; }

    T &value() { return Own.Value; }
    void note() {
      // A sum, or the identity of `fmax`, may be a NaN that replaces nothing.
      const bool Skips = std::is_same_v<Op<T>, Sum<T>> || detail::isNan(Op<T>::Identity);
      Own.note(Skips ? T() : Own.Value);
    }

  private:
    OverCores &Whole;
    Piece Own;
  };
  Share share() { return Share(*this); }

private:
  T &Variable;
  int Threads = detail::mostThreadsInTeam();
  Piece *Pieces = new Piece[Threads];
};

template <template <typename> class Op, typename T> OverCores<Op, T> overCores(T &Variable) {
  return OverCores<Op, T>(Variable);
}
#endif

} // namespace acc2cuda

#endif
