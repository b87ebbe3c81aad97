// CUDA's current device. It follows OpenACC's, since libraries such as cuBLAS work on that one.
#ifndef ACC2CUDA_RUNTIME_CUDA_CUDASELECTION_H
#define ACC2CUDA_RUNTIME_CUDA_CUDASELECTION_H

namespace acc2cuda::runtime {

/// Makes a GPU current for as long as it lives, and then the one that this thread has chosen.
class UsingGpu {
public:
  explicit UsingGpu(int Number);
  UsingGpu(const UsingGpu &) = delete;
  UsingGpu &operator=(const UsingGpu &) = delete;
  ~UsingGpu();

private:
  int Number;
  /// The GPU of an enclosing object, or -1, and the one to go back to.
  int Outer, After;
};

} // namespace acc2cuda::runtime

#endif
