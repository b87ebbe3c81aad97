// Device code cannot call the members of `std::vector`, its iterators or the smart pointers. These
// views do the same from the objects' bytes, whose pointers lead to device memory there.
#ifndef ACC2CUDA_OWNERS_H
#define ACC2CUDA_OWNERS_H

#include "acc2cuda/Library.h"

#include <cstring>
#include <memory>
#include <vector>

namespace acc2cuda {
namespace detail {

template <typename T> __host__ __device__ T *pointerAt(const void *Object, int Position) {
  T *Value = nullptr;
  memcpy(static_cast<void *>(&Value), static_cast<T *const *>(Object) + Position, sizeof(T *));
  return Value;
}

template <typename Iterator, typename T> __host__ __device__ Iterator iteratorAt(T *Element) {
  return __builtin_bit_cast(Iterator, Element);
}

template <typename T> struct Elements {
  __host__ __device__ T *begin() const { return First; }
  __host__ __device__ T *end() const { return Last; }

  T *First, *Last;
};

template <typename Vector> class VectorView {
  using T = std::remove_pointer_t<decltype(std::declval<Vector &>().data())>;
  using Iterator = decltype(std::declval<Vector &>().begin());
  using ConstIterator = typename Vector::const_iterator;

public:
  __host__ __device__ explicit VectorView(Vector &Self) : Self(Self) {}

  __host__ __device__ Elements<T> elements() const { return {data(), pointerAt<T>(&Self, 1)}; }
  __host__ __device__ T *data() const { return pointerAt<T>(&Self, 0); }
  __host__ __device__ std::size_t size() const { return elements().Last - data(); }
  __host__ __device__ bool empty() const { return size() == 0; }
  __host__ __device__ T &operator[](std::size_t Position) const { return data()[Position]; }
  __host__ __device__ T &front() const { return *data(); }
  __host__ __device__ T &back() const { return elements().Last[-1]; }
  __host__ __device__ Iterator begin() const { return iteratorAt<Iterator>(data()); }
  __host__ __device__ Iterator end() const { return iteratorAt<Iterator>(elements().Last); }
  __host__ __device__ ConstIterator cbegin() const { return iteratorAt<ConstIterator>(data()); }
  __host__ __device__ ConstIterator cend() const {
    return iteratorAt<ConstIterator>(elements().Last);
  }

  __host__ __device__ T &at(std::size_t Position, const char *File = __builtin_FILE(),
                            int Line = __builtin_LINE()) const {
    if (Position >= size())
      library::At(File, Line).stopKernel("a kernel called 'at' with a position past the end");
#ifdef __CUDA_ARCH__
    return data()[Position];
#else
    return Self.at(Position);
#endif
  }

private:
  Vector &Self;
};

template <typename Iterator> class IteratorView {
  using Plain = std::remove_const_t<Iterator>;
  using T = std::remove_pointer_t<typename Plain::pointer>;

public:
  __host__ __device__ explicit IteratorView(Iterator &Self) : Self(Self) {}

  __host__ __device__ T *operator->() const { return pointerAt<T>(&Self, 0); }
  __host__ __device__ T &operator*() const { return *operator->(); }
  __host__ __device__ T &operator[](std::ptrdiff_t Step) const { return operator->()[Step]; }
  __host__ __device__ Plain operator+(std::ptrdiff_t Step) const {
    return iteratorAt<Plain>(operator->() + Step);
  }
  __host__ __device__ Plain operator-(std::ptrdiff_t Step) const { return *this + -Step; }
  __host__ __device__ Iterator &operator+=(std::ptrdiff_t Step) const {
    return Self = *this + Step;
  }
  __host__ __device__ Iterator &operator-=(std::ptrdiff_t Step) const { return *this += -Step; }
  __host__ __device__ Iterator &operator++() const { return *this += 1; }
  __host__ __device__ Iterator &operator--() const { return *this += -1; }
  __host__ __device__ Plain operator++(int) const { return ++*this, *this - 1; }
  __host__ __device__ Plain operator--(int) const { return --*this, *this + 1; }

#define ACC2CUDA_BETWEEN_ITERATORS(Sign)                                                           \
  template <typename U, typename Vector>                                                           \
  __host__ __device__ auto operator Sign(const __gnu_cxx::__normal_iterator<U *, Vector> &Other)   \
      const {                                                                                      \
    return operator->() Sign pointerAt<U>(&Other, 0);                                              \
  }
  ACC2CUDA_BETWEEN_ITERATORS(-)
  ACC2CUDA_BETWEEN_ITERATORS(==)
  ACC2CUDA_BETWEEN_ITERATORS(!=)
  ACC2CUDA_BETWEEN_ITERATORS(<)
  ACC2CUDA_BETWEEN_ITERATORS(<=)
  ACC2CUDA_BETWEEN_ITERATORS(>)
  ACC2CUDA_BETWEEN_ITERATORS(>=)
#undef ACC2CUDA_BETWEEN_ITERATORS

private:
  Iterator &Self;
};

template <typename Pointer> class PointerView {
  using T = typename Pointer::element_type;

public:
  __host__ __device__ explicit PointerView(Pointer &Self) : Target(pointerAt<T>(&Self, 0)) {}

  __host__ __device__ T *get() const { return Target; }
  __host__ __device__ operator T *() const { return Target; }
  __host__ __device__ T *operator->() const { return Target; }

private:
  T *Target;
};

template <typename View> struct Arrow {
  __host__ __device__ const View *operator->() const { return &Value; }

  View Value;
};

/// `Self` is the type with its qualifiers. Any other type is its own view.
template <typename Plain, typename Self, typename = void> struct ViewOf {
  using Type = Self &&;
};
template <typename T, typename Allocator, typename Self>
struct ViewOf<std::vector<T, Allocator>, Self,
              std::enable_if_t<!std::is_same_v<T, bool> && std::is_empty_v<Allocator>>> {
  using Type = VectorView<std::remove_reference_t<Self>>;
  using IsVector = void;
};
template <typename T, typename Vector, typename Self>
struct ViewOf<__gnu_cxx::__normal_iterator<T *, Vector>, Self> {
  using Type = IteratorView<std::remove_reference_t<Self>>;
};
template <typename T, typename Self> struct ViewOf<std::unique_ptr<T>, Self> {
  using Type = PointerView<std::remove_reference_t<Self>>;
};
template <typename T, typename Self> struct ViewOf<std::shared_ptr<T>, Self> {
  using Type = PointerView<std::remove_reference_t<Self>>;
};

template <typename T> using Viewed = ViewOf<std::remove_cv_t<std::remove_reference_t<T>>, T>;
template <typename T, typename = void> constexpr bool IsVector = false;
template <typename T> inline constexpr bool IsVector<T, typename Viewed<T>::IsVector> = true;

} // namespace detail

/// Another instance of a template may pass anything.
template <typename T>
__host__ __device__ constexpr typename detail::Viewed<T>::Type opened(T &&Object) {
  return static_cast<typename detail::Viewed<T>::Type>(Object);
}

/// Likewise before an arrow.
template <typename T> __host__ __device__ constexpr auto openedAt(T &&Pointer) {
  using Object = decltype(*Pointer);
  if constexpr (std::is_reference_v<typename detail::Viewed<Object>::Type>)
    return __builtin_addressof(*Pointer);
  else
    return detail::Arrow<typename detail::Viewed<Object>::Type>{opened(*Pointer)};
}

/// Likewise for the range of a `for`, which must outlive this call.
template <typename T> __host__ __device__ constexpr decltype(auto) rangeOf(T &&Object) {
  if constexpr (detail::IsVector<T> && std::is_reference_v<T>)
    return opened(Object).elements();
  else
    return static_cast<T>(static_cast<T &&>(Object));
}

} // namespace acc2cuda

#endif
