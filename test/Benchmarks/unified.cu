// Here the reference is the version with explicit data, and not hand-written CUDA.
#include "Harness.h"

#include <numeric>

constexpr int Size = 4096;
constexpr int CheckedSteps = 10;
constexpr std::size_t Count = std::size_t{Size} * Size;
using Row = double[Size];
using Solver = double(int, Row *, Row *);

extern "C" Solver relax;
extern "C" Solver relaxInDataRegion;

static Row *rows(double *Values) { return reinterpret_cast<Row *>(Values); }

static std::vector<double> serialResult(std::vector<double> Old) {
  std::vector<double> New = Old;
  for (int Step = 0; Step < CheckedSteps; ++Step, Old.swap(New)) {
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
  const auto Time = [&](Solver *Solve, double *Grid, int Steps) {
    std::copy(Input.begin(), Input.end(), Grid);
    Solve(CheckedSteps, rows(Grid), rows(Grid + Count));
    bench::require(bench::areClose({Grid, Grid + Count}, Expected, 1e-12), "unified");
    std::vector<double> Times;
    for (int Run = 0; Run < 5; ++Run) {
      std::copy(Input.begin(), Input.end(), Grid);
      const auto Start = std::chrono::steady_clock::now();
      Solve(Steps, rows(Grid), rows(Grid + Count));
      bench::require(std::accumulate(Grid, Grid + Count, 0.0) > 0, "unified");
      Times.push_back(
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - Start)
              .count());
    }
    std::sort(Times.begin(), Times.end());
    return Times[2];
  };

  std::vector<double> Separate(2 * Count);
  auto *Unified = static_cast<double *>(acc_create_unified(nullptr, 2 * Count * sizeof(double)));
  for (const int Steps : {50, 1000}) {
    const double Explicit = Time(relaxInDataRegion, Separate.data(), Steps);
    const std::string Name = "Jacobi x " + std::to_string(Steps);
    bench::report((Name + ", no data directive").c_str(), Time(relax, Separate.data(), Steps),
                  Explicit);
    bench::report((Name + ", unified").c_str(), Time(relaxInDataRegion, Unified, Steps), Explicit);
    bench::report((Name + ", unified, no data directive").c_str(), Time(relax, Unified, Steps),
                  Explicit);
  }
  acc_delete_unified(Unified, 2 * Count * sizeof(double));
}
