#include "Runtime/Checks/Contents.h"

#include "Runtime/Profile/Wording.h"

#include <sstream>

namespace acc2cuda::runtime {

double Number::valueOf(const char *Bytes) const {
  if (Size == sizeof(float))
    return loadAs<float>(Bytes);
  return Size == sizeof(double) ? loadAs<double>(Bytes)
                                : static_cast<double>(loadAs<long double>(Bytes));
}

std::string Number::textOf(const char *Bytes) const {
  if (Kind == ElementType::Floating)
    return numberText(valueOf(Bytes), Size == sizeof(float) ? 9 : 17);
  const std::size_t Used = std::min(Size, sizeof(long long));
  long long Value = Kind == ElementType::Signed && (Bytes[Used - 1] & 0x80) != 0 ? -1 : 0;
  std::memcpy(&Value, Bytes, Used);
  std::ostringstream Text;
  if (Kind == ElementType::Other)
    Text << "0x" << std::hex << Value;
  else
    Text << (Kind == ElementType::Signed ? std::to_string(Value)
                                         : std::to_string(static_cast<unsigned long long>(Value)));
  return Text.str();
}

static bool isArray(const ElementType &Type) {
  return Type.Kind == ElementType::Other && Type.Part;
}

Contents::Contents(std::string Name, Address Base, const ElementType *Type, Range Extent)
    : Name(std::move(Name)), Base(Base),
      Type(Type && Type->Size != 0 ? Type : &detail::Described<void>::Type), Innermost(this->Type),
      Extent(Extent) {
  while (isArray(*Innermost))
    Innermost = Innermost->Part;
}

void Contents::setMembers(const char *Text) {
  std::istringstream List(Text);
  for (std::string Word; List >> Word;) {
    const std::size_t Colon = Word.find(':');
    const std::size_t Star = Word.find('*');
    const auto Integer = Word[Colon + 1] == 'i' ? ElementType::Signed : ElementType::Unsigned;
    Members.push_back(
        {Word.substr(0, Colon), Word[Colon + 1] == 'f' ? ElementType::Floating : Integer,
         std::stoul(Word.substr(Colon + 2)), std::stoul(Word.substr(Word.find('@') + 1)),
         Star == std::string::npos ? 1 : std::stoul(Word.substr(Star + 1))});
  }
}

std::size_t Contents::offsetIn(Address Byte, std::size_t Size) const {
  return Byte >= Base ? (Byte - Base) % Size : Size - 1 - (Base - Byte - 1) % Size;
}

const Contents::Member *Contents::memberAt(std::size_t Offset) const {
  for (const Member &Item : Members)
    if (Offset >= Item.Offset && Offset - Item.Offset < Item.Size * Item.Length)
      return &Item;
  return nullptr;
}

Number Contents::numberAt(Address Byte) const {
  const std::size_t Offset = offsetIn(Byte, Innermost->Size);
  Number Found{Byte - Offset, Innermost->Size, Innermost->Kind};
  if (const Member *Item = memberAt(Offset))
    Found = {Byte - (Offset - Item->Offset) % Item->Size, Item->Size, Item->Kind};
  else if (!Members.empty())
    Found = {Byte, 1, ElementType::Pointer};
  if (Found.Kind == ElementType::Floating && Found.Size < sizeof(float))
    Found.Kind = ElementType::Unsigned;
  if (Found.Kind != ElementType::Other && Extent.contains({Found.At, Found.At + Found.Size}))
    return Found;
  const Address Word = std::max(Byte / 8 * 8, Extent.Begin);
  return {Word, std::min(Byte / 8 * 8 + 8, Extent.End) - Word, ElementType::Other};
}

std::string Contents::nameAt(Address Byte) const {
  std::size_t Offset = offsetIn(Byte, Type->Size);
  const auto Index =
      static_cast<long long>(Byte - Offset - Base) / static_cast<long long>(Type->Size);
  if (Type == &detail::Described<void>::Type)
    return Name + " at byte " + std::to_string(Index);
  std::string Text =
      Name + (Index == 0 && Extent.size() <= Type->Size ? "" : "[" + std::to_string(Index) + "]");
  for (const ElementType *Level = Type; isArray(*Level); Level = Level->Part) {
    Text += "[" + std::to_string(Offset / Level->Part->Size) + "]";
    Offset %= Level->Part->Size;
  }
  if (const Member *Item = memberAt(Offset))
    return Text + "." + Item->Name +
           (Item->Length > 1 ? "[" + std::to_string((Offset - Item->Offset) / Item->Size) + "]"
                             : "");
  return Text + (Innermost->Kind == ElementType::Other ? " at byte " + std::to_string(Offset) : "");
}

std::size_t nextDifference(const char *Left, const char *Right, std::size_t From,
                           std::size_t Size) {
  constexpr std::size_t Stretch = 256;
  while (From + Stretch <= Size && Left[From] == Right[From] &&
         std::memcmp(Left + From, Right + From, Stretch) == 0)
    From += Stretch;
  return std::mismatch(Left + From, Left + Size, Right + From).first - Left;
}

} // namespace acc2cuda::runtime
