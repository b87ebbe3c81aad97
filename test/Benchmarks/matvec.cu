#include "Harness.h"

#include <cublas_v2.h>

extern "C" void matvec(int Rows, int Columns, const float *A, const float *X, float *Y);

static void measure(const char *Name, int Rows, int Columns) {
  const bench::Array<float> A(std::size_t{1} * Rows * Columns);
  const bench::Array<float> X(Columns);
  bench::Array<float> Y(Rows);
  for (std::size_t Row = 0; Row < Y.Host.size(); ++Row) {
    double Sum = 0;
    for (int Column = 0; Column < Columns; ++Column)
      Sum += A.Host[Row * Columns + Column] * X.Host[Column];
    Y.Host[Row] = static_cast<float>(Sum);
  }
  cublasHandle_t Library = nullptr;
  bench::require(cublasCreate(&Library) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  const bench::Step Ours = [&] { matvec(Rows, Columns, A.argument(), X.argument(), Y.argument()); };
  const bench::Step Reference = [&] {
    const float One = 1;
    const float Zero = 0;
    bench::require(cublasSgemv(Library, CUBLAS_OP_T, Columns, Rows, &One, A.Device, Columns,
                               X.Device, 1, &Zero, Y.Device, 1) == CUBLAS_STATUS_SUCCESS,
                   "cublasSgemv");
    bench::finish();
  };
  bench::verify(
      Name, Ours, Reference, [&] { Y.poison(); },
      [&] { return bench::areClose(Y.download(), Y.Host, 1e-4); });
  bench::compare(Name, Ours, Reference, bench::copyTime(static_cast<double>(A.bytes())));
  bench::require(cublasDestroy(Library) == CUBLAS_STATUS_SUCCESS, "cublasDestroy");
}

int main() {
  measure("Matrix-vector, 16384^2 floats", 16384, 16384);
  measure("Matrix-vector, 256 x 262144", 256, 1 << 18);
  measure("Matrix-vector, 2^22 x 16", 1 << 22, 16);
}
