#include "Harness.h"

#include <cublas_v2.h>

extern "C" double dot(int Count, const double *A, const double *B);

int main() {
  constexpr int Count = 1 << 27;
  const bench::Array<double> A(Count);
  const bench::Array<double> B(Count);
  double Expected = 0;
  for (int Index = 0; Index < Count; ++Index)
    Expected += A.Host[Index] * B.Host[Index];
  cublasHandle_t Library = nullptr;
  bench::require(cublasCreate(&Library) == CUBLAS_STATUS_SUCCESS, "cublasCreate");

  double Sum = 0;
  const bench::Step Ours = [&] { Sum = dot(Count, A.argument(), B.argument()); };
  const bench::Step Reference = [&] {
    bench::require(cublasDdot(Library, Count, A.Device, 1, B.Device, 1, &Sum) ==
                       CUBLAS_STATUS_SUCCESS,
                   "cublasDdot");
  };
  for (const bench::Step &Run : {Ours, Reference}) {
    Sum = 0;
    Run();
    bench::require(bench::isClose(Sum, Expected, 1e-11), "dot");
  }
  bench::compare("Dot product, 2^27 doubles", Ours, Reference, bench::copyTime(16.0 * Count));
  bench::require(cublasDestroy(Library) == CUBLAS_STATUS_SUCCESS, "cublasDestroy");
}
