// Makes sense of the bytes of a program's variable: which number each belongs to, and its name.
#ifndef ACC2CUDA_RUNTIME_CHECKS_CONTENTS_H
#define ACC2CUDA_RUNTIME_CHECKS_CONTENTS_H

#include "Runtime/PresentTable.h"

namespace acc2cuda::runtime {

template <typename T> T loadAs(const char *Bytes) {
  T Value;
  std::memcpy(&Value, Bytes, sizeof Value);
  return Value;
}

/// One number in the host's memory.
struct Number {
  Address At;
  std::size_t Size;
  /// A word of a struct whose members are not known is Other. Padding counts as a Pointer, since
  /// neither is compared.
  ElementType::Form Kind;

  /// Of a floating-point number, from a copy of its \p Bytes.
  double valueOf(const char *Bytes) const;
  std::string textOf(const char *Bytes) const;
};

class Contents {
public:
  /// \p Extent is the memory that it describes. \p Type may be null.
  Contents(std::string Name, Address Base, const ElementType *Type, Range Extent);
  explicit Contents(const Mapping &Entry)
      : Contents(Entry.Name ? Entry.Name : "data", Entry.Base, Entry.Type, Entry.Host) {}

  /// Takes the argument of Region::members.
  void setMembers(const char *Text);
  Number numberAt(Address Byte) const;
  /// Such as `a[3][4].x`.
  std::string nameAt(Address Byte) const;
  /// Whether it is numbers of one type, and nothing else.
  bool isPlain() const { return Innermost->Kind < ElementType::Pointer; }
  bool holdsPointers() const { return Innermost->Kind == ElementType::Pointer; }

  std::string Name;
  Address Base;

private:
  struct Member {
    std::string Name;
    ElementType::Form Kind;
    std::size_t Size, Offset, Length;
  };

  std::size_t offsetIn(Address Byte, std::size_t Size) const;
  const Member *memberAt(std::size_t Offset) const;

  const ElementType *Type, *Innermost;
  Range Extent;
  std::vector<Member> Members;
};

/// The offset of the first byte from \p From on in which the two differ, or \p Size.
std::size_t nextDifference(const char *Left, const char *Right, std::size_t From, std::size_t Size);

} // namespace acc2cuda::runtime

#endif
