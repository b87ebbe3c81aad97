// A scan in one kernel, which reads its input once. A block adds up a part of the loop and
// publishes that share. It then looks back over the earlier parts until it finds one whose running
// total is known. How far that is differs from run to run, so this is only for integers.
#ifndef ACC2CUDA_SCHEMES_CHAINEDSCAN_H
#define ACC2CUDA_SCHEMES_CHAINEDSCAN_H

#include "acc2cuda/Atomic.h"
#include "acc2cuda/Schemes/Scan.h"

namespace acc2cuda {

/// It takes the same functions as Scan.
template <template <typename> class Operator, typename T>
class ChainedScan : WarpScan<Operator<T>, T> {
  using Op = Operator<T>;
  using Warp = WarpScan<Op, T>;
  using Warp::advance, Warp::lane, Warp::Lanes, Warp::ofWarp, Warp::positionOf, Warp::warp;
  static constexpr int Rows = 128 / sizeof(T), Length = Rows * ScanThreads, Words = sizeof(T) / 4;

public:
  __host__ __device__ static constexpr long long parts(long long Trips) {
    return (Trips - 1) / Length + 1;
  }
  /// They must be zero at the start. The first counts the parts that blocks have taken.
  static constexpr long long links(long long Trips) { return 1 + parts(Trips) * Words; }

  __device__ ChainedScan(long long Trips, unsigned long long *Links) : Trips(Trips), Links(Links) {}

  /// Returns the final value to the thread of the last iteration, and the identity to the others.
  template <typename Share, typename Iteration>
  __device__ __forceinline__ T sweep(T Initial, Share AddShare, Iteration Visit) const {
    __shared__ long long Taken;
    T Final = Op::Identity;
    for (long long Turn = blockIdx.x; Turn < parts(Trips); Turn += gridDim.x) {
      // A block waits only for parts that running blocks have taken before.
      if (threadIdx.x == 0)
        Taken = static_cast<long long>(atomic::update<atomic::Add>(*Links, 1).Before);
      __syncthreads();
      if (const long long Part = Taken; Part + 1 < parts(Trips))
        run</*IsLast=*/false>(Part, Initial, AddShare, Visit);
      else
        Final = run</*IsLast=*/true>(Part, Initial, AddShare, Visit);
    }
    return Final;
  }

private:
  enum Known : unsigned char { Nothing, OwnShare, RunningTotal };

  template <bool IsLast, typename Share, typename Iteration>
  __device__ __forceinline__ T run(long long Part, T Initial, Share AddShare,
                                   Iteration Visit) const {
    __shared__ T OfWarps[ScanWarps], Before;
    const long long First = Part * Length + warp() * (Rows * Lanes);
    T Values[Rows], Total = Op::Identity;
    ACC2CUDA_UNROLL
    for (int Row = 0; Row < Rows; ++Row) {
      Values[Row] = Op::Identity;
      if (!IsLast || positionOf(First, Row) < Trips)
        AddShare(positionOf(First, Row), Values[Row]);
      Total = Op::combine(Total, Values[Row]);
    }
    Total = ofWarp(Total);
    if (lane() == 0)
      OfWarps[warp()] = Total;
    __syncthreads();
    T Carried =
        ofWarp(lane() < (warp() == 0 ? ScanWarps : warp()) ? OfWarps[lane()] : T(Op::Identity));
    if (warp() == 0) {
      Total = Carried;
      Carried = Op::Identity;
    }
    if (threadIdx.x == 0 && Part > 0)
      publish(Part, OwnShare, Total);
    ACC2CUDA_UNROLL
    for (T &Value : Values)
      Value = advance(Carried, Value);
    if (warp() == 0) {
      const T Earlier = Part == 0 ? Initial : lookBack(Part);
      if (lane() == 0)
        publish(Part, RunningTotal, Op::combine(Before = Earlier, Total));
    }
    __syncthreads();
    const T Start = Before;
    T Final = Op::Identity;
    ACC2CUDA_UNROLL
    for (int Row = 0; Row < Rows; ++Row) {
      T Value = Op::combine(Start, Values[Row]);
      if (!IsLast || positionOf(First, Row) < Trips)
        Visit(positionOf(First, Row), Value);
      if (IsLast && positionOf(First, Row) == Trips - 1)
        Final = Value;
    }
    return Final;
  }

  __device__ volatile unsigned long long *linkOf(long long Part) const {
    return Links + 1 + Part * Words;
  }

  /// Each word says what it is a half of, so that no fence is needed.
  __device__ void publish(long long Part, Known Kind, T Value) const {
    for (int Word = 0; Word < Words; ++Word)
      linkOf(Part)[Word] =
          1ULL * Kind << 32 |
          static_cast<unsigned>(static_cast<unsigned long long>(Value) >> 32 * Word);
  }

  __device__ Known await(long long Part, T &Value) const {
    for (;;) {
      const unsigned long long Low = linkOf(Part)[0], High = Words == 1 ? Low : linkOf(Part)[1];
      Value = static_cast<T>(High << 32 | static_cast<unsigned>(Low));
      if (Low >> 32 != Nothing && Low >> 32 == High >> 32)
        return static_cast<Known>(Low >> 32);
    }
  }

  __device__ T lookBack(long long Part) const {
    T Total = Op::Identity;
    for (long long Other = Part - 1 - lane();; Other -= Lanes) {
      T Value = Op::Identity;
      const bool Ends = Other >= 0 && await(Other, Value) == RunningTotal;
      const int Nearest = WarpScan<Minimum<int>, int>::ofWarp(Ends ? lane() : Lanes);
      Total = lane() <= Nearest ? Op::combine(Total, Value) : Total;
      if (Nearest < Lanes)
        return ofWarp(Total);
    }
  }

  long long Trips;
  unsigned long long *Links;
};

} // namespace acc2cuda

#endif
