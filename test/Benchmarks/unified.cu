// Here the reference is the version with explicit data, and not hand-written CUDA.
#include "Harness.h"

#include <numeric>

constexpr int Size = 4096;
constexpr int Steps = 50;
constexpr std::size_t Count = std::size_t{Size} * Size;
using Row = double[Size];
using Solver = double(int, Row *, Row *);

extern "C" Solver relax;
extern "C" Solver relaxInDataRegion;

static Row *rows(double *Values) { return reinterpret_cast<Row *>(Values); }

static std::vector<double> serialResult(std::vector<double> Old) {
  std::vector<double> New = Old;
  for (int Step = 0; Step < Steps; ++Step, Old.swap(New)) {
    const Row *In = rows(Old.data());
    for (int Line = 1; Line < Size - 1; ++Line)
      for (int Column = 1; Column < Size - 1; ++Column)
        rows(New.data())[Line][Column] = 0.25 * (In[Line][Column + 1] + In[Line][Column - 1] +
                                                 In[Line - 1][Column] + In[Line + 1][Column]);
  }
  return Old;
}

int main() {
  const std::vector<double> Input = bench::Array<double>(Count).Host;
  const std::vector<double> Expected = serialResult(Input);

  // A run starts with the grid on the host, and ends when the host has read all of the result.
  const auto Time = [&](Solver *Solve, double *Grid, int Runs) {
    std::vector<double> Times;
    for (int Run = 0; Run <= Runs; ++Run) {
      std::copy(Input.begin(), Input.end(), Grid);
      const auto Start = std::chrono::steady_clock::now();
      Solve(Steps, rows(Grid), rows(Grid + Count));
      const double Sum = std::accumulate(Grid, Grid + Count, 0.0);
      Times.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - Start)
              .count());
      bench::require(Sum > 0 && bench::areClose({Grid, Grid + Count}, Expected, 1e-12), "unified");
    }
    std::sort(Times.begin() + 1, Times.end());
    return Times[1 + Runs / 2];
  };

  std::vector<double> Separate(2 * Count);
  const double Explicit = Time(relaxInDataRegion, Separate.data(), 9);
  bench::report("Jacobi x 50, no data clauses", Time(relax, Separate.data(), 1), Explicit);
  auto *Unified = static_cast<double *>(acc_create_unified(nullptr, 2 * Count * sizeof(double)));
  bench::report("Jacobi x 50, unified", Time(relaxInDataRegion, Unified, 9), Explicit);
  bench::report("Jacobi x 50, unified, no clauses", Time(relax, Unified, 9), Explicit);
  acc_delete_unified(Unified, 2 * Count * sizeof(double));
}
