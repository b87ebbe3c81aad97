// The matrix product at growing sizes, on the host and on the GPU. Each row's reference is cuBLAS.
#include "Harness.h"

#include <cublas_v2.h>

#include <thread>

extern "C" void product(int Size, const float *A, const float *B, float *C);
extern "C" void productOnCores(int Size, const float *A, const float *B, float *C);
extern "C" void omp_set_num_threads(int Count);

static void measure(cublasHandle_t Library, int Size) {
  const bench::Array<float> A(std::size_t{1} * Size * Size);
  const bench::Array<float> B(A.Host.size());
  bench::Array<float> C(A.Host.size());
  const bench::Step Reference = [&] {
    const float One = 1;
    const float Zero = 0;
    bench::require(cublasSgemm(Library, CUBLAS_OP_N, CUBLAS_OP_N, Size, Size, Size, &One, B.Device,
                               Size, A.Device, Size, &Zero, C.Device,
                               Size) == CUBLAS_STATUS_SUCCESS,
                   "cuBLAS");
    bench::finish();
  };
  Reference();
  const std::vector<float> Expected = C.download();
  const auto IsRight = [&](const std::vector<float> &Values) {
    return bench::areClose(Values, Expected, 1e-4);
  };
  const std::string Name = "Product of size " + std::to_string(Size) + ": ";
  const bench::Step Ours = [&] { product(Size, A.argument(), B.argument(), C.argument()); };
  bench::verify(
      "product", Ours, Reference, [&] { C.poison(); }, [&] { return IsRight(C.download()); });
  const std::vector<double> Times = bench::timeSteps({Ours, Reference});
  bench::report((Name + "acc2cuda").c_str(), Times[0], Times[1]);

  // These are not present on the device.
  const std::vector<float> Left = A.Host;
  const std::vector<float> Right = B.Host;
  const auto FromHost = [&](const char *Variant, decltype(&product) Function) {
    std::vector<float> Result(Left.size());
    const double Time =
        bench::timeSteps({[&] { Function(Size, Left.data(), Right.data(), Result.data()); }})[0];
    bench::require(IsRight(Result), Variant);
    bench::report((Name + Variant).c_str(), Time, Times[1]);
  };
  FromHost("acc2cuda with transfers", product);
  constexpr int LargestOnHost = 1000;
  if (Size > LargestOnHost)
    return;
  omp_set_num_threads(1);
  FromHost("one core", productOnCores);
  omp_set_num_threads(static_cast<int>(std::min(std::thread::hardware_concurrency(), 16U)));
  FromHost("multicore", productOnCores);
}

int main() {
  cublasHandle_t Library = nullptr;
  bench::require(cublasCreate(&Library) == CUBLAS_STATUS_SUCCESS, "cublasCreate");
  // Powers of two would be unfair to the host's caches.
  for (const int Size : {16, 30, 60, 120, 250, 500, 1000, 2000, 4000, 8000})
    measure(Library, Size);
  bench::require(cublasDestroy(Library) == CUBLAS_STATUS_SUCCESS, "cublasDestroy");
}
