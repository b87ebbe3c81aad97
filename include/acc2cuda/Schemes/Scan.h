// A loop whose iterations see a running total. Each warp has a run of them. A first kernel adds up
// the runs, and a second starts each run from the total of those before it. Values are combined in
// an order that depends only on the number of iterations.
#ifndef ACC2CUDA_SCHEMES_SCAN_H
#define ACC2CUDA_SCHEMES_SCAN_H

#include "acc2cuda/Loops.h"
#include "acc2cuda/Reduction.h"

namespace acc2cuda {

/// A block takes a part of the loop at a time. A lane looks at ScanRows iterations before it needs
/// the first, so that their loads overlap.
inline constexpr int ScanWarps = 8, ScanRows = 4, MostScanParts = 1024;
inline constexpr int ScanThreads = ScanWarps * WarpLanes;
/// The total of each part, and then that of each run.
inline constexpr int ScanTotals = MostScanParts * (1 + ScanWarps);

__host__ __device__ constexpr int scanParts(long long Trips) {
  const long long Wanted = (Trips - 1) / ScanThreads / ScanRows + 1;
  return Wanted < MostScanParts ? static_cast<int>(Wanted) : MostScanParts;
}

/// What the lanes of a warp do together in a scan.
template <typename Op, typename T> struct WarpScan {
  static constexpr int Lanes = WarpLanes;

  __device__ static int lane() { return static_cast<int>(threadIdx.x % Lanes); }
  __device__ static int warp() { return static_cast<int>(threadIdx.x / Lanes); }
  __device__ static long long positionOf(long long First, int Row) {
    return First + (Row * Lanes + lane());
  }

  __device__ __forceinline__ static T inLane(T Value, int Lane) {
    detail::shuffleWords(Value,
                         [=](unsigned Word) { return __shfl_sync(~0U, Word, Lane & (Lanes - 1)); });
    return Value;
  }

  __device__ __forceinline__ static T ofWarp(T Value) {
    return inLane(detail::reduceLanes<Op>(Value, ~0U, 0, Lanes), 0);
  }

  /// Folds the shares of all lanes into \p Carried, and returns its value before this lane's.
  __device__ __forceinline__ static T advance(T &Carried, T Share) {
    ACC2CUDA_UNROLL
    for (int Distance = 1; Distance < Lanes; Distance *= 2) {
      const T Earlier = inLane(Share, lane() - Distance);
      Share = lane() >= Distance ? Op::combine(Earlier, Share) : Share;
    }
    // The first lane gets the total of the warp.
    const T Rotated = Op::combine(Carried, inLane(Share, lane() - 1));
    const T Own = lane() == 0 ? Carried : Rotated;
    Carried = inLane(Rotated, 0);
    return Own;
  }
};

/// The functions that it takes get the number of an iteration and the running value. `AddShare`
/// only folds that iteration's share into the value.
template <template <typename> class Operator, typename T> class Scan : WarpScan<Operator<T>, T> {
  using Op = Operator<T>;
  using Warp = WarpScan<Op, T>;
  using Warp::advance, Warp::lane, Warp::Lanes, Warp::ofWarp, Warp::positionOf, Warp::warp;
  static constexpr int Stride = ScanRows * Lanes;

public:
  __device__ Scan(long long Trips, T *Totals)
      : Trips(Trips), Parts(scanParts(Trips)),
        Length(((Trips - 1) / Parts / ScanWarps / Stride + 1) * Stride), OfParts(Totals),
        OfRuns(Totals + MostScanParts) {}

  template <typename Share> __device__ __forceinline__ void addUp(Share AddShare) const {
    for (int Part = static_cast<int>(blockIdx.x); Part < Parts;
         Part += static_cast<int>(gridDim.x)) {
      const int Run = Part * ScanWarps + warp();
      T Total = Op::Identity;
      for (long long First = Run * Length; First < endOf(Run); First += Stride) {
        ACC2CUDA_UNROLL
        for (int Row = 0; Row < ScanRows; ++Row)
          if (positionOf(First, Row) < Trips)
            AddShare(positionOf(First, Row), Total);
      }
      Total = ofWarp(Total);
      if (lane() == 0)
        OfRuns[Run] = Total;
      __syncthreads();
      if (warp() == 0)
        Total = ofWarp(lane() < ScanWarps ? OfRuns[Run + lane()] : T(Op::Identity));
      if (threadIdx.x == 0)
        OfParts[Part] = Total;
    }
  }

  /// Returns the final value to the thread of the last iteration, and the identity to the others.
  template <typename Share, typename Iteration>
  __device__ __forceinline__ T sweep(T Initial, Share AddShare, Iteration Visit) const {
    T Final = Op::Identity;
    for (int Part = static_cast<int>(blockIdx.x); Part < Parts;
         Part += static_cast<int>(gridDim.x)) {
      const int Run = Part * ScanWarps + warp();
      T Carried = Op::combine(Initial, before(Part));
      for (long long First = Run * Length; First < endOf(Run); First += Stride) {
        T Shares[ScanRows];
        ACC2CUDA_UNROLL
        for (int Row = 0; Row < ScanRows; ++Row) {
          Shares[Row] = Op::Identity;
          if (positionOf(First, Row) < Trips)
            AddShare(positionOf(First, Row), Shares[Row]);
        }
        ACC2CUDA_UNROLL
        for (int Row = 0; Row < ScanRows; ++Row) {
          T Value = advance(Carried, Shares[Row]);
          if (positionOf(First, Row) < Trips)
            Visit(positionOf(First, Row), Value);
          if (positionOf(First, Row) == Trips - 1)
            Final = Value;
        }
      }
    }
    return Final;
  }

private:
  __device__ long long endOf(int Run) const { return minimum((Run + 1) * Length, Trips); }

  /// The total of the runs before this warp's.
  __device__ T before(int Part) const {
    T Total = lane() < warp() ? OfRuns[Part * ScanWarps + lane()] : T(Op::Identity);
    for (int Earlier = lane(); Earlier < Part; Earlier += Lanes)
      Total = Op::combine(Total, OfParts[Earlier]);
    return ofWarp(Total);
  }

  long long Trips;
  int Parts;
  /// Of a run.
  long long Length;
  T *OfParts, *OfRuns;
};

} // namespace acc2cuda

#endif
