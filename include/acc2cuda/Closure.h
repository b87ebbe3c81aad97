// A lambda that is passed to a template with a region. C++ gives no access to its captures, which
// the launch needs, so this class keeps them a second time.
#ifndef ACC2CUDA_CLOSURE_H
#define ACC2CUDA_CLOSURE_H

#include <type_traits>

namespace acc2cuda {
namespace detail {

template <typename T> struct Copied {
  T &get() const { return Value; }
  mutable T Value;
};

template <typename T> struct Referred {
  T &get() const { return *Address; }
  T *Address;
};

template <typename... Items> struct Captures {};

template <typename Item, typename... Others> struct Captures<Item, Others...> {
  explicit Captures(const Item &First, const Others &...Rest) : First(First), Rest{Rest...} {}

  template <int Position> auto &get() const {
    if constexpr (Position == 0)
      return First.get();
    else
      return Rest.template get<Position - 1>();
  }

  Item First;
  Captures<Others...> Rest;
};

template <int Number, typename Lambda, typename... Items> struct Closure : Lambda {
  Captures<Items...> Captured;
};

template <typename T> constexpr int NumberOf = 0;
template <int Number, typename Lambda, typename... Items>
constexpr int NumberOf<Closure<Number, Lambda, Items...>> = Number;

template <typename T> struct Innermost {
  using Type = T;
};
template <typename T> struct Innermost<T *> : Innermost<std::remove_cv_t<T>> {};
template <typename T, unsigned long Length> struct Innermost<T[Length]> : Innermost<T> {};

} // namespace detail

template <typename T> detail::Copied<T> byCopy(const T &Value) { return {Value}; }
template <typename T> detail::Referred<T> byReference(T &Object) {
  return {__builtin_addressof(Object)};
}

/// \p Number tells the lambdas of a file apart.
template <int Number, typename Lambda, typename... Items>
detail::Closure<Number, Lambda, Items...> closure(const Lambda &Body, const Items &...Captured) {
  return {Body, detail::Captures<Items...>{Captured...}};
}

template <typename T>
constexpr int ClosureNumber = detail::NumberOf<std::remove_cv_t<std::remove_reference_t<T>>>;

template <int Position, typename Closure> auto &captured(const Closure &Object) {
  return Object.Captured.template get<Position>();
}

template <int Position, typename First, typename... Others>
auto &partOfPack(First &Value, [[maybe_unused]] Others &...Rest) {
  if constexpr (Position == 0)
    return Value;
  else
    return partOfPack<Position - 1>(Rest...);
}

/// \p T without its pointers, arrays and qualifiers.
template <typename T>
using Innermost = typename detail::Innermost<std::remove_cv_t<std::remove_reference_t<T>>>::Type;

} // namespace acc2cuda

#endif
