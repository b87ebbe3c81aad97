#include "IR/Variable.h"

namespace acc2cuda::ir {

Type Type::opaque(std::string Name) {
  Type Result;
  Result.Name = std::move(Name);
  return Result;
}

Type Type::integer(std::string Name, std::uint64_t Size, bool IsSigned) {
  Type Result = opaque(std::move(Name));
  Result.Kind = Integer;
  Result.Size = Size;
  Result.IsSigned = IsSigned;
  return Result;
}

Type Type::derived(Category Kind, const Type &Element) {
  Type Result;
  Result.Kind = Kind;
  Result.Size = Kind == Array ? 0 : sizeof(void *);
  Result.IsTrivial = Kind != Array || Element.IsTrivial;
  Result.Element = std::make_shared<Type>(Element);
  return Result;
}

Type Type::arrayOf(const Type &Element, std::int64_t Length) {
  Type Result = derived(Array, Element);
  Result.Length = Length;
  Result.Size = Element.Size * Length;
  return Result;
}

Type Type::withConst(bool Value) const {
  Type Result = *this;
  if (Kind == Array)
    Result.Element = std::make_shared<Type>(Element->withConst(Value));
  else
    Result.IsConst = Value;
  return Result;
}

Type Type::onHost() const {
  Type Result = *this;
  if (Element)
    Result.Element = std::make_shared<Type>(Element->onHost());
  else if (!HostName.empty())
    Result.Name = std::exchange(Result.HostName, "");
  return Result;
}

int Type::varyingRank() const {
  return Element && Element->Kind == Array && Element->Size == 0 ? 1 + Element->varyingRank() : 0;
}

std::string Type::declare(const std::string &Declarator) const {
  const std::string Qualifiers = std::string(IsConst ? "const " : "") +
                                 (IsVolatile ? "volatile " : "") +
                                 (IsRestrict ? "__restrict__ " : "");
  if (!Element)
    return Qualifiers + Name + (Declarator.empty() ? "" : " ") + Declarator;
  if (Kind == Array)
    return Element->declare(Declarator + "[" + (Length ? std::to_string(*Length) : "") + "]");
  const std::string Inner = (Kind == Pointer ? "*" : "&") + Qualifiers + Declarator;
  return Element->declare(Element->Kind == Array ? "(" + Inner + ")" : Inner);
}

} // namespace acc2cuda::ir
