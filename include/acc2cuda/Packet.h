// Neighbouring elements that a thread loads or stores with one instruction.
#ifndef ACC2CUDA_PACKET_H
#define ACC2CUDA_PACKET_H

#include "acc2cuda/Cuda.h"

#include <cstddef>
#include <cstring>

namespace acc2cuda {

template <std::size_t Bytes> __device__ bool isAligned(const void *Address) {
  return reinterpret_cast<std::size_t>(Address) % Bytes == 0;
}

template <typename T, int Size>
struct alignas(Size * sizeof(T) < 16 ? Size * sizeof(T) : 16) Packet {
  /// \p Address is aligned.
  __device__ __forceinline__ static Packet at(const T *Address) {
#ifdef __CUDACC__
    return *reinterpret_cast<const Packet *>(Address);
#else
    Packet Result;
    memcpy(&Result, Address, sizeof Result);
    return Result;
#endif
  }

  /// The first \p Count elements, from any address.
  __device__ __forceinline__ void load(const T *Address, int Count) {
    if (Count == Size && isAligned<alignof(Packet)>(Address)) {
      *this = at(Address);
      return;
    }
    ACC2CUDA_UNROLL
    for (int Lane = 0; Lane < Size; ++Lane)
      Values[Lane] = Lane < Count ? Address[Lane] : T();
  }

  __device__ __forceinline__ void store(T *Address, int Count) const {
#ifdef __CUDACC__
    if (Count == Size && isAligned<alignof(Packet)>(Address)) {
      *reinterpret_cast<Packet *>(Address) = *this;
      return;
    }
#endif
    ACC2CUDA_UNROLL
    for (int Lane = 0; Lane < Size; ++Lane)
      if (Lane < Count)
        Address[Lane] = Values[Lane];
  }

  __device__ T &operator[](int Lane) { return Values[Lane]; }

  T Values[Size];
};

template <int Size, typename Function>
__device__ __forceinline__ void forEachLane(int Count, Function Body) {
  ACC2CUDA_UNROLL
  for (int Lane = 0; Lane < Size; ++Lane)
    if (Lane < Count)
      Body(Lane);
}

} // namespace acc2cuda

#endif
