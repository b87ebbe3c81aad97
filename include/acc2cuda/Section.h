// Describes the host memory that a data clause names.
#ifndef ACC2CUDA_SECTION_H
#define ACC2CUDA_SECTION_H

#include <cstddef>
#include <type_traits>

namespace acc2cuda {

/// A range of subscripts, with the interval arithmetic that inferred extents need.
struct Span {
  long long First, Last;
  /// False once arithmetic has wrapped round inside it, so that its ends are only bounds.
  bool IsTight = true;

  constexpr bool empty() const { return Last < First; }
  constexpr Span when(bool Condition) const { return Condition ? *this : Span{0, -1}; }
};

constexpr Span span(long long First, long long Last) { return {First, Last}; }

namespace detail {

__extension__ using Wide = __int128;

/// The bound of a search may be any number, so a span stops far beyond all memory.
constexpr Span saturated(Wide First, Wide Last, bool IsTight = true) {
  constexpr long long Far = 1LL << 61;
  const auto Cut = [](Wide End) { return End < -Far ? -Far : static_cast<long long>(End); };
  return {Cut(First > Far ? Far : First), Cut(Last > Far ? Far : Last), IsTight};
}

} // namespace detail

constexpr Span operator+(Span A, Span B) {
  return detail::saturated(detail::Wide{A.First} + B.First, detail::Wide{A.Last} + B.Last,
                           A.IsTight && B.IsTight)
      .when(!A.empty() && !B.empty());
}

constexpr Span operator*(Span A, long long Stride) {
  const detail::Wide First = detail::Wide{A.First} * Stride, Last = detail::Wide{A.Last} * Stride;
  return detail::saturated(Stride < 0 ? Last : First, Stride < 0 ? First : Last, A.IsTight)
      .when(!A.empty());
}

/// The smallest span that holds both.
constexpr Span operator|(Span A, Span B) {
  if (A.empty() || B.empty())
    return A.empty() ? B : A;
  return {A.First < B.First ? A.First : B.First, A.Last > B.Last ? A.Last : B.Last,
          A.IsTight && B.IsTight};
}

/// What the numbers become as a T, which has at most 32 bits.
template <typename T> constexpr Span wrapped(Span A) {
  constexpr long long Size = 1LL << (8 * sizeof(T));
  constexpr long long Least = std::is_signed_v<T> ? -Size / 2 : 0;
  const Span Ends{static_cast<T>(A.First), static_cast<T>(A.Last), A.IsTight};
  if (A.empty() || Ends.Last - Ends.First == detail::Wide{A.Last} - A.First)
    return Ends.when(!A.empty());
  return {Least, Least + Size - 1, false};
}

/// Whether a T holds each of the numbers.
template <typename T> constexpr bool fits(Span A) {
  return A.empty() || (static_cast<T>(A.First) == A.First && static_cast<T>(A.Last) == A.Last);
}

/// Whether no two of the numbers become the same T.
template <typename T> constexpr bool staysDistinct(Span A) {
  return detail::Wide{A.Last} - A.First < 1LL << (8 * sizeof(T));
}

/// What the runtime's checks need to compare an element and to name it.
struct ElementType {
  enum Form : unsigned char { Signed, Unsigned, Floating, Pointer, Other };

  Form Kind;
  std::size_t Size;
  /// Of an array, or the target of a pointer to a scalar. Null for any other type.
  const ElementType *Part;
};

namespace detail {

template <typename T, typename = void> struct Described {
  static constexpr ElementType Type{ElementType::Other, 1, nullptr};
};

template <typename T> constexpr const ElementType *targetType() {
  if constexpr (std::is_pointer_v<T> && std::is_scalar_v<std::remove_pointer_t<T>>)
    return &Described<std::remove_pointer_t<T>>::Type;
  else
    return nullptr;
}

template <typename T> constexpr ElementType::Form formOf() {
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
    return std::is_unsigned_v<T> ? ElementType::Unsigned : ElementType::Signed;
  else if constexpr (std::is_floating_point_v<T>)
    return ElementType::Floating;
  else
    return std::is_pointer_v<T> ? ElementType::Pointer : ElementType::Other;
}

template <typename T>
struct Described<
    T, std::enable_if_t<std::is_object_v<T> && !std::is_array_v<T>, decltype(void(sizeof(T)))>> {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some elements are pointers.
  static constexpr ElementType Type{formOf<T>(), sizeof(T), targetType<T>()};
};

template <typename T, std::size_t Length> struct Described<T[Length]> {
  static constexpr ElementType Type{ElementType::Other, sizeof(T[Length]), &Described<T>::Type};
};

} // namespace detail

struct Section {
  static constexpr int MaxRank = 8;

  enum class Extent : unsigned char {
    Stated,    ///< Written in a clause.
    Accessed,  ///< Inferred, and the region touches both ends.
    Bounded,   ///< Part of one object, of which the region may touch less.
    Estimated, ///< Inferred, and may reach into other objects or into no memory at all.
    Unknown,   ///< Whatever is present where the pointer points.
  };

  struct Dimension {
    long long First, Count;
    std::size_t Stride;
    /// Each element of the dimension before it is a pointer, to these.
    bool IsBehindPointer = false;
  };

  /// Narrows each element to \p Count of its parts.
  Section inner(long long First, long long Count, std::size_t PartSize) const {
    Section Result = *this;
    Result.Dimensions[Result.Rank++] = {First, Count, PartSize};
    return Result;
  }

  /// Adds \p Count of the parts to which each element points.
  Section pointingTo(long long First, long long Count, std::size_t PartSize) const {
    Section Result = inner(First, Count, PartSize);
    Result.Dimensions[Rank].IsBehindPointer = true;
    return Result;
  }

  /// The address of element zero, which may lie outside the section.
  const volatile void *Base;
  Extent Kind;
  int Rank;
  Dimension Dimensions[MaxRank];
  /// The address of the pointer that holds Base, if that may have a device copy to attach.
  const volatile void *Holder = nullptr;
  /// The struct that it is a member of. Its members keep their distances on the device.
  const volatile void *Parent = nullptr;
  std::size_t ParentSize = 0;
  /// Of the element at Base. Null if it is not known.
  const ElementType *Type = nullptr;
  /// For a whole array: the rows that the region surely uses. Empty if those are not known.
  Span Used{0, -1};

  template <typename T> Section of() const {
    Section Result = *this;
    Result.Type = &detail::Described<T>::Type;
    return Result;
  }
};

/// A way from an object to more data, which a clause on the object maps too. Each type that has
/// such parts has a number, and the clause's own is 0.
struct OwnedPart {
  enum Form : unsigned char {
    Vector,  ///< A `std::vector`.
    Unique,  ///< A `std::unique_ptr` to one object.
    Shared,  ///< A `std::shared_ptr` to one object.
    Pointer, ///< Any other pointer, which is attached if its data is present.
    Array,   ///< Count elements in the object itself.
    Derived, ///< The object round this one, if the virtual table is Table and Count bytes.
  };

  const char *Name;
  Form Kind;
  int Owner;
  long long Offset;
  /// The size of what it leads to, and the number of that type or -1.
  std::size_t Size;
  int Target;
  long long Count = 0;
  const void *Table = nullptr;
};

inline Section section(const volatile void *Base, long long First, long long Count,
                       std::size_t ElementSize) {
  return {Base, Section::Extent::Stated, 1, {{First, Count, ElementSize}}};
}

/// `Base[First:Count]`.
template <typename T> Section section(T *Base, long long First, long long Count) {
  return section(Base, First, Count, sizeof(T)).template of<T>();
}

template <typename T> Section whole(T &Variable) {
  return section(__builtin_addressof(Variable), 0, 1);
}

/// A member that is a pointer or a reference, and that may be private.
template <typename T> void *const &pointerIn(const T &Object, std::size_t Offset) {
  const void *Member = reinterpret_cast<const char *>(__builtin_addressof(Object)) + Offset;
  // The compiler must not assume that the member and the result are different objects.
  asm volatile("" : "+r"(Member) : : "memory");
  return *static_cast<void *const *>(Member);
}

template <std::size_t Size> auto &bytesAt(const void *Start) {
  return *static_cast<const char (*)[Size]>(Start);
}

inline Section accessed(const volatile void *Base, Span Elements, std::size_t ElementSize) {
  const Span Cut = detail::saturated(Elements.First, Elements.Last);
  Section Result =
      section(Base, Cut.First, Elements.empty() ? 0 : Cut.Last - Cut.First + 1, ElementSize);
  Result.Kind = Elements.IsTight ? Section::Extent::Accessed : Section::Extent::Estimated;
  return Result;
}

template <typename T> Section accessed(T *Base, Span Elements) {
  return accessed(Base, Elements, sizeof(T)).template of<T>();
}

/// Lets a smaller part that is already present stand in for \p Data.
inline Section atMost(Section Data) {
  Data.Kind = Section::Extent::Bounded;
  return Data;
}

/// All of \p Array, or a smaller part that is already present and holds the rows \p Used.
template <typename T, std::size_t Length> Section atMost(T (&Array)[Length], Span Used) {
  Section Result = atMost(section(Array, 0, Length));
  Result.Used = Used.when(Used.IsTight);
  return Result;
}

/// For accesses that a condition may keep away from any part of \p Data.
inline Section estimate(Section Data) {
  Data.Kind = Section::Extent::Estimated;
  return Data;
}

inline Section targetOf(const volatile void *Pointer) {
  return {Pointer, Section::Extent::Unknown, 1, {{0, 1, 1}}};
}

/// \p Data, which the member \p Pointer points to.
template <typename T> Section through(T &Pointer, Section Data) {
  Data.Holder = static_cast<const volatile void *>(&Pointer);
  return Data;
}

/// \p Data, which lies inside \p Object.
template <typename T> Section within(T &Object, Section Data) {
  Data.Parent = __builtin_addressof(Object);
  Data.ParentSize = sizeof(T);
  return Data;
}

} // namespace acc2cuda

#endif
