// The kinds of memory in which a kernel can keep its data.
#ifndef ACC2CUDA_STORAGE_H
#define ACC2CUDA_STORAGE_H

#include "acc2cuda/Cuda.h"

#include <cstddef>
#include <new>
#include <type_traits>

namespace acc2cuda {

/// A thread's slice of shared memory. Its size is an odd number of words, so that the slices of a
/// warp start in different banks.
template <typename T, bool IsEven = sizeof(T) / alignof(T) % 2 == 0> struct Padded {
  T Value;
  char Padding[alignof(T)];
};

template <typename T> struct Padded<T, false> {
  T Value;
};

/// A variable in the shared memory that Region::useSharedMemory asks for.
template <typename T> __device__ T &inSharedMemory(std::size_t Offset) {
#ifdef __CUDACC__
  extern __shared__ __align__(16) unsigned char DynamicSharedMemory[];
#else
  unsigned char *DynamicSharedMemory = simulator::sharedMemory();
#endif
  return *reinterpret_cast<T *>(DynamicSharedMemory + Offset);
}

/// An object among a kernel's arguments. Like a device copy, it has no constructor or destructor.
template <typename T> struct Value {
  /// Only a const object or one that nothing changes is passed so.
  __device__ T &get() const { return *reinterpret_cast<T *>(const_cast<char *>(Bytes)); }
  alignas(T) char Bytes[sizeof(T)];
};

/// A private member of the type \p T.
template <typename T, typename Class>
__host__ __device__ auto &memberAt(Class &Object, std::size_t Offset) {
  using Byte = std::conditional_t<std::is_const_v<Class>, const char, char>;
  using Member = std::conditional_t<std::is_const_v<Class>, const T, T>;
  return *reinterpret_cast<Member *>(reinterpret_cast<Byte *>(__builtin_addressof(Object)) +
                                     Offset);
}

/// A last member that takes no room, and leaves a class of empty \p Members empty.
template <bool IsEmpty, typename... Members> struct EndOfData {
  struct Type {};
};

#ifdef __CUDA_ARCH__
template <typename... Members> struct EndOfData<false, Members...> {
  typedef char Type[0];
};
template <typename... Members>
using EndAfter = typename EndOfData<(std::is_empty_v<Members> && ...), Members...>::Type;

// Without it, nvcc makes a class too long that ends with an empty [[no_unique_address]] member.
#define ACC2CUDA_END_OF_DATA(...)                                                                  \
  [[no_unique_address]] acc2cuda::EndAfter<__VA_ARGS__> acc2cuda_end;
// It gives no byte to a member whose class has only such members, unless that is in a union.
#define ACC2CUDA_WITH_ITS_BYTE(...)                                                                \
  union {                                                                                          \
    __VA_ARGS__                                                                                    \
  };
#else
#define ACC2CUDA_END_OF_DATA(...)
#define ACC2CUDA_WITH_ITS_BYTE(...) __VA_ARGS__
#endif

/// Spells any type as one word.
template <typename T> using Same = T;

/// A private variable that has been constructed in global memory, and ends with its scope.
template <typename T> struct InSlice {
  __device__ explicit InSlice(void *Constructed) : Object(static_cast<T *>(Constructed)) {}
  InSlice(const InSlice &) = delete;
  InSlice &operator=(const InSlice &) = delete;
  __device__ ~InSlice() {
    using Element = std::remove_all_extents_t<T>;
    if constexpr (!std::is_trivially_destructible_v<T>)
      for (std::size_t Left = sizeof(T) / sizeof(Element); Left > 0; --Left)
        reinterpret_cast<Element *>(Object)[Left - 1].~Element();
  }

  T *Object;
};

/// The pointer whose element \p First is the first of \p Copy.
template <typename T> __device__ T *rebased(T *Copy, long long First) { return Copy - First; }

template <typename T> __device__ void storeIfChanged(T &Target, const T &Now, const T &Before) {
  bool Differs = false;
  for (std::size_t Byte = 0; Byte < sizeof(T); ++Byte)
    Differs |=
        reinterpret_cast<const char *>(&Now)[Byte] != reinterpret_cast<const char *>(&Before)[Byte];
  if (Differs)
    Target = Now;
}

/// Loads a value of any type through the read-only cache, in the widest words that it allows.
template <typename T> __device__ __forceinline__ T loadReadOnly(const T *Address) {
  using Narrow = std::conditional_t<alignof(T) % 2 == 0, unsigned short, unsigned char>;
  using Wide = std::conditional_t<alignof(T) % 8 == 0, unsigned long long, unsigned>;
  using Word = std::conditional_t<alignof(T) % 4 == 0, Wide, Narrow>;
  T Value;
#ifdef __CUDACC__
  Word Words[sizeof(T) / sizeof(Word)];
  for (std::size_t Position = 0; Position < sizeof(T) / sizeof(Word); ++Position)
    Words[Position] = __ldg(reinterpret_cast<const Word *>(Address) + Position);
  memcpy(&Value, Words, sizeof(T));
#else
  memcpy(&Value, reinterpret_cast<const Word *>(Address), sizeof(T));
#endif
  return Value;
}

/// Stands in for a pointer, and loads with loadReadOnly.
template <typename T> struct ReadOnly {
  __device__ auto operator[](long long Index) const {
    if constexpr (std::is_array_v<T>)
      return ReadOnly<std::remove_extent_t<T>>{Address[Index]};
    else
      return loadReadOnly(Address + Index);
  }
  __device__ auto operator*() const { return (*this)[0]; }
  __device__ const T *operator->() const { return Address; }
  __device__ ReadOnly operator+(long long Offset) const { return {Address + Offset}; }
  __device__ ReadOnly operator-(long long Offset) const { return {Address - Offset}; }

  const T *Address;
};

template <typename T> __device__ ReadOnly<T> readOnly(const T *Address) { return {Address}; }

/// The device memory that holds an array.
struct Bounds {
  template <typename T> __device__ bool holds(const T &Element) const {
    const auto Address = reinterpret_cast<std::size_t>(&Element);
    return Address >= Begin && Address + sizeof(T) <= End;
  }

  std::size_t Begin = 0, End = ~std::size_t{0};
};

/// On the host, a variable of each iteration of a loop with barriers.
template <typename T> class PerIteration {
public:
  __host__ __device__ explicit PerIteration(long long Count) : Slots(new T[Count]()) {}
  PerIteration(const PerIteration &) = delete;
  PerIteration &operator=(const PerIteration &) = delete;
  __host__ __device__ ~PerIteration() { delete[] Slots; }

  __host__ __device__ T &operator[](long long Iteration) { return Slots[Iteration]; }

private:
  T *Slots;
};

namespace detail {
template <typename T>
__host__ __device__ auto elementsOf(T &Array, int /*Preferred*/) -> decltype((Array._M_elems)) {
  return Array._M_elems;
}
template <typename T> __host__ __device__ T &elementsOf(T &Other, long /*Otherwise*/) {
  return Other;
}
} // namespace detail

/// The built-in array inside a `std::array`. Another instance of a template may pass anything.
template <typename T> __host__ __device__ decltype(auto) elementsOf(T &&Array) {
  return detail::elementsOf(Array, 0);
}

/// The type of a private copy.
template <typename T> using Plain = std::remove_cv_t<std::remove_reference_t<T>>;

namespace detail {
template <typename T, bool IsUnaliased> struct PointerTo {
  using Type = T *;
};
template <typename T> struct PointerTo<T, true> {
  // Given T itself, nvcc writes `struct T` in its launch code, even if that name is a typedef.
  using Target = T;
  using Type = Target *__restrict__;
};
} // namespace detail

/// A parameter of a kernel that has one entry point for arrays that overlap, and one for others.
template <typename T, bool IsUnaliased>
using Pointer = typename detail::PointerTo<T, IsUnaliased>::Type;

/// A private section of run-time size, in code that runs as it is written.
template <typename T> class PrivateSection {
public:
  /// It starts as a copy if \p Original is not null.
  __host__ __device__ PrivateSection(long long First, long long Count, const T *Original = nullptr)
      : Slots(Count < 1 ? 1 : Count), First(First) {
    if (Original && Count > 0)
      memcpy(&Slots[0], Original + First, Count * sizeof(T));
  }
  __host__ __device__ T *get() { return &Slots[0] - First; }

private:
  PerIteration<T> Slots;
  long long First;
};

/// Stands in for a pointer to variable-length arrays, which device code cannot have. \p Rank
/// subscripts lead to a pointer to \p T.
template <typename T, int Rank> struct Varying {
  /// For a function that takes it.
  __host__ __device__ operator const void *() const { return Address; }
  template <typename Integer> __host__ __device__ auto operator[](Integer Index) const {
    T *Row =
        reinterpret_cast<T *>(const_cast<char *>(static_cast<const char *>(Address)) +
                              static_cast<long long>(Index) * static_cast<long long>(Strides[0]));
    if constexpr (Rank == 1) {
      return Row;
    } else {
      Varying<T, Rank - 1> Inner{Row, {}};
      memcpy(Inner.Strides, Strides + 1, sizeof Inner.Strides);
      return Inner;
    }
  }

  const void *Address;
  /// In bytes.
  std::size_t Strides[Rank];
};

} // namespace acc2cuda

#endif
