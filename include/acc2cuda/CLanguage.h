// Keeps the meaning of C source that is compiled as C++.
#ifndef ACC2CUDA_CLANGUAGE_H
#define ACC2CUDA_CLANGUAGE_H

#include "acc2cuda/Cuda.h"
#include <string.h>
#include <type_traits>

namespace acc2cuda {

/// Converts as C does, to a type that has no name to cast to.
template <typename From> struct Converted {
  From Value;
  template <typename To> __host__ __device__ operator To() const { return (To)Value; }
};

template <typename From> __host__ __device__ Converted<From> converted(From Value) {
  return {Value};
}

/// A compound literal whose address is used, in storage that outlives its expression.
template <typename T>
__host__ __device__ T &stored(T &Storage, const std::remove_reference_t<T> &Value) {
  memcpy(static_cast<void *>(&Storage), static_cast<const void *>(&Value), sizeof Storage);
  return Storage;
}

} // namespace acc2cuda

#endif
