// What stands for <string.h> in code that may run on a GPU, where CUDA has only memcpy and memset.
#ifndef ACC2CUDA_STRINGS_H
#define ACC2CUDA_STRINGS_H

#include "acc2cuda/Cuda.h"

#include <cstddef>

namespace acc2cuda::library {

__host__ __device__ inline std::size_t strnlen(const char *Text, std::size_t Most) {
  std::size_t Length = 0;
  while (Length < Most && Text[Length] != '\0')
    ++Length;
  return Length;
}

__host__ __device__ inline std::size_t strlen(const char *Text) {
  return library::strnlen(Text, ~std::size_t{0});
}

__host__ __device__ inline int strncmp(const char *Left, const char *Right, std::size_t Most) {
  for (std::size_t At = 0; At < Most; ++At)
    if (Left[At] != Right[At] || Left[At] == '\0')
      return static_cast<unsigned char>(Left[At]) - static_cast<unsigned char>(Right[At]);
  return 0;
}

__host__ __device__ inline int strcmp(const char *Left, const char *Right) {
  return library::strncmp(Left, Right, ~std::size_t{0});
}

__host__ __device__ inline int memcmp(const void *Left, const void *Right, std::size_t Bytes) {
  const auto *First = static_cast<const unsigned char *>(Left);
  const auto *Second = static_cast<const unsigned char *>(Right);
  for (std::size_t At = 0; At < Bytes; ++At)
    if (First[At] != Second[At])
      return First[At] - Second[At];
  return 0;
}

__host__ __device__ inline void *memmove(void *To, const void *From, std::size_t Bytes) {
  auto *Target = static_cast<char *>(To);
  const auto *Start = static_cast<const char *>(From);
  const bool Ascends = reinterpret_cast<std::size_t>(To) < reinterpret_cast<std::size_t>(From);
  for (std::size_t Done = 0; Done < Bytes; ++Done) {
    const std::size_t At = Ascends ? Done : Bytes - 1 - Done;
    Target[At] = Start[At];
  }
  return To;
}

__host__ __device__ inline char *strncpy(char *To, const char *From, std::size_t Bytes) {
  const std::size_t Length = library::strnlen(From, Bytes);
  for (std::size_t At = 0; At < Bytes; ++At)
    To[At] = At < Length ? From[At] : '\0';
  return To;
}

__host__ __device__ inline char *strcpy(char *To, const char *From) {
  return library::strncpy(To, From, library::strlen(From) + 1);
}

__host__ __device__ inline char *strncat(char *To, const char *From, std::size_t Most) {
  const std::size_t Length = library::strnlen(From, Most);
  library::strncpy(To + library::strlen(To), From, Length)[Length] = '\0';
  return To;
}

__host__ __device__ inline char *strcat(char *To, const char *From) {
  return library::strncat(To, From, ~std::size_t{0});
}

// As in C, the searches drop `const`.
__host__ __device__ inline void *memchr(const void *Data, int Byte, std::size_t Bytes) {
  auto *Start = static_cast<unsigned char *>(const_cast<void *>(Data));
  for (std::size_t At = 0; At < Bytes; ++At)
    if (Start[At] == static_cast<unsigned char>(Byte))
      return Start + At;
  return nullptr;
}

__host__ __device__ inline char *strchr(const char *Text, int Letter) {
  return static_cast<char *>(library::memchr(Text, Letter, library::strlen(Text) + 1));
}

__host__ __device__ inline char *strrchr(const char *Text, int Letter) {
  for (std::size_t At = library::strlen(Text) + 1; At-- > 0;)
    if (Text[At] == static_cast<char>(Letter))
      return const_cast<char *>(Text + At);
  return nullptr;
}

__host__ __device__ inline char *strstr(const char *Text, const char *Wanted) {
  for (const std::size_t Length = library::strlen(Wanted);; ++Text) {
    if (library::strncmp(Text, Wanted, Length) == 0)
      return const_cast<char *>(Text);
    if (*Text == '\0')
      return nullptr;
  }
}

} // namespace acc2cuda::library

#endif
