#include "Harness.h"

#include <tuple>

constexpr int Size = 4096;
constexpr int SweepRows = 8;
constexpr int CopyRows = 4;
constexpr int Threads = 256;
using Row = double[Size];

extern "C" double jacobiStep(int Rows, int Columns, Row *Old, Row *New);
extern "C" double jacobiStepInParallel(int Rows, int Columns, Row *Old, Row *New);
extern "C" double jacobi(int Steps, int Rows, int Columns, Row *Old, Row *New);

/// A thread walks down a column, and keeps the values above it in registers.
static __global__ void sweep(const Row *__restrict__ Old, Row *__restrict__ New,
                             unsigned long long *Error) {
  __shared__ double OfWarp[Threads / 32];
  const unsigned Column = blockIdx.x * Threads + threadIdx.x;
  const unsigned Top = 1 + blockIdx.y * SweepRows;
  double Largest = 0;
  if (Column >= 1 && Column < Size - 1) {
    double Above = Old[Top - 1][Column];
    double Here = Old[Top][Column];
#pragma unroll
    for (unsigned Step = 0; Step < SweepRows; ++Step) {
      const unsigned Line = Top + Step;
      if (Line < Size - 1) {
        const double Below = Old[Line + 1][Column];
        const double Mean = 0.25 * (Old[Line][Column + 1] + Old[Line][Column - 1] + Above + Below);
        New[Line][Column] = Mean;
        Largest = fmax(Largest, fabs(Mean - Here));
        Above = Here;
        Here = Below;
      }
    }
  }
  for (unsigned Distance = 16; Distance > 0; Distance /= 2)
    Largest = fmax(Largest, __shfl_down_sync(~0U, Largest, Distance));
  if (threadIdx.x % 32 == 0)
    OfWarp[threadIdx.x / 32] = Largest;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  for (const double Value : OfWarp)
    Largest = fmax(Largest, Value);
  // Doubles that are not negative are ordered as their bits are.
  atomicMax(Error, static_cast<unsigned long long>(__double_as_longlong(Largest)));
}

static __global__ void copyBack(Row *__restrict__ Old, const Row *__restrict__ New) {
  const unsigned Column = blockIdx.x * Threads + threadIdx.x;
  const unsigned Top = 1 + blockIdx.y * CopyRows;
  if (Column < 1 || Column >= Size - 1)
    return;
  double Values[CopyRows];
#pragma unroll
  for (unsigned Step = 0; Step < CopyRows; ++Step)
    Values[Step] = Top + Step < Size - 1 ? New[Top + Step][Column] : 0;
#pragma unroll
  for (unsigned Step = 0; Step < CopyRows; ++Step)
    if (Top + Step < Size - 1)
      Old[Top + Step][Column] = Values[Step];
}

static Row *rows(double *Values) { return reinterpret_cast<Row *>(Values); }

int main() {
  bench::Array<double> Old(std::size_t{Size} * Size);
  bench::Array<double> New(std::size_t{Size} * Size);
  std::vector<double> Expected = Old.Host;
  double ExpectedError = 0;
  const Row *In = rows(Old.Host.data());
  for (int Line = 1; Line < Size - 1; ++Line) {
    for (int Column = 1; Column < Size - 1; ++Column) {
      const double Mean = 0.25 * (In[Line][Column + 1] + In[Line][Column - 1] +
                                  In[Line - 1][Column] + In[Line + 1][Column]);
      rows(Expected.data())[Line][Column] = Mean;
      ExpectedError = std::fmax(ExpectedError, std::fabs(Mean - In[Line][Column]));
    }
  }
  unsigned long long *DeviceError = nullptr;
  double *Error = nullptr;
  bench::check(cudaMalloc(&DeviceError, sizeof *DeviceError));
  bench::check(cudaMallocHost(&Error, sizeof *Error));

  const bench::Step InParallel = [&] {
    *Error = jacobiStepInParallel(Size, Size, rows(Old.argument()), rows(New.argument()));
  };
  const bench::Step Ours = [&] {
    *Error = jacobiStep(Size, Size, rows(Old.argument()), rows(New.argument()));
  };
  const bench::Step Reference = [&] {
    bench::check(cudaMemsetAsync(DeviceError, 0, sizeof *DeviceError));
    sweep<<<dim3(Size / Threads, Size / SweepRows), Threads>>>(rows(Old.Device), rows(New.Device),
                                                               DeviceError);
    copyBack<<<dim3(Size / Threads, Size / CopyRows), Threads>>>(rows(Old.Device),
                                                                 rows(New.Device));
    bench::check(cudaMemcpyAsync(Error, DeviceError, sizeof *Error, cudaMemcpyDeviceToHost));
    bench::finish();
  };
  const auto Verify = [&](const bench::Step &Run) {
    Old.upload();
    New.poison();
    *Error = 0;
    Run();
    bench::require(bench::areClose(Old.download(), Expected, 1e-14), "jacobi");
    bench::require(bench::isClose(*Error, ExpectedError, 1e-14), "jacobi's error");
  };
  const double Floor = bench::copyTime(32.0 * Size * Size);
  Verify(Reference);
  constexpr int Steps = 100;
  const bench::Step OurLoop = [&] {
    *Error = jacobi(Steps, Size, Size, rows(Old.argument()), rows(New.argument()));
  };
  const auto Outcome = [&](const bench::Step &Run) {
    Old.upload();
    New.upload();
    Run();
    return std::tuple(Old.download(), New.download(), *Error);
  };
  const bench::Step ReferenceLoop = bench::repeated(Steps, Reference);
  bench::require(Outcome(OurLoop) == Outcome(ReferenceLoop), "jacobi's loop");
  bench::compare("Jacobi, 100 steps of 4096^2 doubles", OurLoop, ReferenceLoop, Steps * Floor);
  Verify(InParallel);
  bench::compare("One step of Jacobi", InParallel, Reference, Floor);
  Verify(Ours);
  bench::compare("Jacobi step 3, with 'kernels'", Ours, Reference, Floor);
  bench::check(cudaFree(DeviceError));
  bench::check(cudaFreeHost(Error));
}
