#include "Harness.h"

#include <cublas_v2.h>

extern "C" void sgemm(int Size, const float *A, const float *B, float *C);
extern "C" void dgemm(int Size, const double *A, const double *B, double *C);

/// Multiplies by a vector, so that a serial check of all of C = A B takes little time.
template <typename T>
static std::vector<double> times(const std::vector<T> &Matrix, const std::vector<double> &Vector) {
  const std::size_t Size = Vector.size();
  std::vector<double> Result(Size);
  for (std::size_t Row = 0; Row < Size; ++Row)
    for (std::size_t Column = 0; Column < Size; ++Column)
      Result[Row] += Matrix[Row * Size + Column] * Vector[Column];
  return Result;
}

template <typename T, typename Routine>
static void measure(const char *Name, int Size, void (*Product)(int, const T *, const T *, T *),
                    Routine Vendor) {
  const bench::Array<T> A(std::size_t{1} * Size * Size);
  const bench::Array<T> B(A.Host.size());
  bench::Array<T> C(A.Host.size());
  const std::vector<double> Probe(C.Host.begin(), C.Host.begin() + Size);
  const std::vector<double> Expected = times(A.Host, times(B.Host, Probe));
  cublasHandle_t Library = nullptr;
  bench::require(cublasCreate(&Library) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  const bench::Step Ours = [&] { Product(Size, A.argument(), B.argument(), C.argument()); };
  const bench::Step Reference = [&] {
    const T One = 1;
    const T Zero = 0;
    bench::require(Vendor(Library, CUBLAS_OP_N, CUBLAS_OP_N, Size, Size, Size, &One, B.Device, Size,
                          A.Device, Size, &Zero, C.Device, Size) == CUBLAS_STATUS_SUCCESS,
                   "cuBLAS");
    bench::finish();
  };
  bench::verify(
      Name, Ours, Reference, [&] { C.poison(); },
      [&] { return bench::areClose(times(C.download(), Probe), Expected, 3e-6); });
  bench::compare(Name, Ours, Reference);
  bench::require(cublasDestroy(Library) == CUBLAS_STATUS_SUCCESS, "cublasDestroy");
}

int main() {
  measure("sgemm, 4096", 4096, sgemm, cublasSgemm);
  measure("sgemm, 3000", 3000, sgemm, cublasSgemm);
  measure("sgemm, 9000", 9000, sgemm, cublasSgemm);
  measure("dgemm, 4096", 4096, dgemm, cublasDgemm);
}
