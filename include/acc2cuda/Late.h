// A number that a kernel takes, and that an earlier kernel may have left in the device's memory.
#ifndef ACC2CUDA_LATE_H
#define ACC2CUDA_LATE_H

#include "acc2cuda/Cuda.h"

#include <type_traits>

namespace acc2cuda {

template <typename T> class Late {
public:
  Late(T Value) : Value(Value) {}
  explicit Late(const T *OnDevice) : OnDevice(OnDevice) {}

  __device__ T get() const { return OnDevice ? *OnDevice : static_cast<T>(Value); }

private:
  const T *OnDevice = nullptr;
  /// It leaves no padding, since launches are compared by their bytes.
  std::conditional_t<std::is_floating_point_v<T>, double, long long> Value = 0;
};

} // namespace acc2cuda

#endif
