#include "Harness.h"

#include <numeric>

extern "C" double solve(int Steps, int Count, const int *Starts, const int *Columns,
                        const double *Values, const double *B, double *X, double *R, double *P,
                        double *Q);

constexpr int Side = 144, Count = Side * Side * Side, Steps = 5;
constexpr unsigned Threads = 256, Blocks = 4096, Lanes = 8;

/// The dot products stay on the device, so that the host never waits between kernels.
struct Products {
  double RR[Steps + 1], PQ[Steps];
};

static __device__ void addToTotal(double Value, double *Total) {
  __shared__ double OfWarp[Threads / 32];
  for (unsigned Distance = 16; Distance > 0; Distance /= 2)
    Value += __shfl_down_sync(~0U, Value, Distance);
  if (threadIdx.x % 32 == 0)
    OfWarp[threadIdx.x / 32] = Value;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  for (unsigned Warp = 1; Warp < Threads / 32; ++Warp)
    Value += OfWarp[Warp];
  atomicAdd(Total, Value);
}

static __global__ void start(const double *__restrict__ B, double *__restrict__ X,
                             double *__restrict__ R, double *__restrict__ P, Products *Dots) {
  double Sum = 0;
  for (unsigned Row = blockIdx.x * Threads + threadIdx.x; Row < Count; Row += Blocks * Threads) {
    X[Row] = 0;
    R[Row] = P[Row] = B[Row];
    Sum += B[Row] * B[Row];
  }
  addToTotal(Sum, Dots->RR);
}

static __global__ void multiply(const int *__restrict__ Starts, const int *__restrict__ Columns,
                                const double *__restrict__ Values, const double *__restrict__ P,
                                double *__restrict__ Q, double *Dot) {
  static_assert(Count % (32 / Lanes) == 0, "the rows of a warp end together");
  double Total = 0;
  for (unsigned Row = (blockIdx.x * Threads + threadIdx.x) / Lanes; Row < Count;
       Row += Blocks * Threads / Lanes) {
    double Sum = 0;
    const unsigned End = Starts[Row + 1];
#pragma unroll 4
    for (unsigned Entry = Starts[Row] + threadIdx.x % Lanes; Entry < End; Entry += Lanes)
      Sum += Values[Entry] * P[Columns[Entry]];
    for (unsigned Distance = Lanes / 2; Distance > 0; Distance /= 2)
      Sum += __shfl_down_sync(~0U, Sum, Distance);
    if (threadIdx.x % Lanes == 0) {
      Q[Row] = Sum;
      Total += Sum * P[Row];
    }
  }
  addToTotal(Total, Dot);
}

static __global__ void advance(int Step, const double *__restrict__ P, const double *__restrict__ Q,
                               double *__restrict__ X, double *__restrict__ R, Products *Dots) {
  const double Alpha = Dots->RR[Step] / Dots->PQ[Step];
  double Sum = 0;
  for (unsigned Row = blockIdx.x * Threads + threadIdx.x; Row < Count; Row += Blocks * Threads) {
    X[Row] += Alpha * P[Row];
    R[Row] -= Alpha * Q[Row];
    Sum += R[Row] * R[Row];
  }
  addToTotal(Sum, Dots->RR + Step + 1);
}

static __global__ void turn(int Step, const double2 *__restrict__ R, double2 *__restrict__ P,
                            const Products *Dots) {
  const double Beta = Dots->RR[Step + 1] / Dots->RR[Step];
  const unsigned Pair = blockIdx.x * Threads + threadIdx.x;
  P[Pair] = make_double2(R[Pair].x + Beta * P[Pair].x, R[Pair].y + Beta * P[Pair].y);
}

struct Matrix {
  std::vector<int> Starts{0}, Columns;
  std::vector<double> Values;
};

/// Each point of a cube is tied to its 26 neighbours.
static Matrix makeMatrix() {
  Matrix Result;
  for (int Row = 0; Row < Count; ++Row) {
    for (int Near = 0; Near < 27; ++Near) {
      const int X = Row % Side + Near % 3 - 1;
      const int Y = Row / Side % Side + Near / 3 % 3 - 1;
      const int Z = Row / Side / Side + Near / 9 - 1;
      if (std::min({X, Y, Z}) < 0 || std::max({X, Y, Z}) >= Side)
        continue;
      Result.Columns.push_back((Z * Side + Y) * Side + X);
      Result.Values.push_back(Near == 13 ? 27 + bench::draw() % 8 / 8.0 : -1);
    }
    Result.Starts.push_back(static_cast<int>(Result.Columns.size()));
  }
  return Result;
}

static std::vector<double> solveSerially(const Matrix &A, const std::vector<double> &B) {
  const auto Dot = [](const std::vector<double> &U, const std::vector<double> &V) {
    return std::inner_product(U.begin(), U.end(), V.begin(), 0.0);
  };
  std::vector<double> X(Count);
  std::vector<double> R = B;
  std::vector<double> P = B;
  for (int Step = 0; Step < Steps; ++Step) {
    std::vector<double> Q(Count);
    for (int Row = 0; Row < Count; ++Row)
      for (int Entry = A.Starts[Row]; Entry < A.Starts[Row + 1]; ++Entry)
        Q[Row] += A.Values[Entry] * P[A.Columns[Entry]];
    const double Before = Dot(R, R);
    const double Alpha = Before / Dot(P, Q);
    for (int Row = 0; Row < Count; ++Row) {
      X[Row] += Alpha * P[Row];
      R[Row] -= Alpha * Q[Row];
    }
    const double Beta = Dot(R, R) / Before;
    for (int Row = 0; Row < Count; ++Row)
      P[Row] = R[Row] + Beta * P[Row];
  }
  return X;
}

int main() {
  Matrix A = makeMatrix();
  const bench::Array<double> B(Count);
  const std::vector<double> Expected = solveSerially(A, B.Host);
  const bench::Array<int> Starts(std::move(A.Starts));
  const bench::Array<int> Columns(std::move(A.Columns));
  const bench::Array<double> Values(std::move(A.Values));
  bench::Array<double> X(Count);
  bench::Array<double> R(Count);
  bench::Array<double> P(Count);
  bench::Array<double> Q(Count);
  bench::Array<Products> Dots(std::vector<Products>(1));
  const bench::Step Ours = [&] {
    solve(Steps, Count, Starts.argument(), Columns.argument(), Values.argument(), B.argument(),
          X.argument(), R.argument(), P.argument(), Q.argument());
  };
  const bench::Step Reference = [&] {
    bench::check(cudaMemsetAsync(Dots.Device, 0, Dots.bytes()));
    start<<<Blocks, Threads>>>(B.Device, X.Device, R.Device, P.Device, Dots.Device);
    for (int Step = 0; Step < Steps; ++Step) {
      multiply<<<Blocks, Threads>>>(Starts.Device, Columns.Device, Values.Device, P.Device,
                                    Q.Device, Dots.Device->PQ + Step);
      advance<<<Blocks, Threads>>>(Step, P.Device, Q.Device, X.Device, R.Device, Dots.Device);
      turn<<<Count / 2 / Threads, Threads>>>(Step, reinterpret_cast<double2 *>(R.Device),
                                             reinterpret_cast<double2 *>(P.Device), Dots.Device);
    }
    bench::finish();
  };
  bench::verify(
      "cg", Ours, Reference, [&] { X.poison(); },
      [&] { return bench::areClose(X.download(), Expected, 1e-9); });
  const double Bytes =
      Steps * (12.0 * static_cast<double>(Values.Host.size()) + 92.0 * Count) + 32.0 * Count;
  bench::compare("CSR conjugate gradient, 144^3 rows", Ours, Reference, bench::copyTime(Bytes));
}
