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

/// C can count with an enumeration, and update it.
namespace c_enumerations {

template <typename T> using Updated = typename std::enable_if<std::is_enum<T>::value, T &>::type;

#define ACC2CUDA_UPDATE(Sign)                                                                      \
  template <typename T, typename Operand>                                                          \
  __host__ __device__ Updated<T> operator Sign## = (T & Target, Operand Value) {                   \
    return Target = T(typename std::underlying_type<T>::type(Target) Sign Value);                  \
  }
ACC2CUDA_UPDATE(+)
ACC2CUDA_UPDATE(-)
ACC2CUDA_UPDATE(*)
ACC2CUDA_UPDATE(/)
ACC2CUDA_UPDATE(%)
ACC2CUDA_UPDATE(&)
ACC2CUDA_UPDATE(|)
ACC2CUDA_UPDATE(^)
ACC2CUDA_UPDATE(<<)
ACC2CUDA_UPDATE(>>)
#undef ACC2CUDA_UPDATE

template <typename T> __host__ __device__ Updated<T> operator++(T &Target) { return Target += 1; }
template <typename T> __host__ __device__ Updated<T> operator--(T &Target) { return Target -= 1; }

template <typename T, typename = Updated<T>> __host__ __device__ T operator++(T &Target, int) {
  const T Old = Target;
  return ++Target, Old;
}

template <typename T, typename = Updated<T>> __host__ __device__ T operator--(T &Target, int) {
  const T Old = Target;
  return --Target, Old;
}

} // namespace c_enumerations

} // namespace acc2cuda

#endif
