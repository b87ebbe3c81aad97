#include "IR/Text/Fields.h"

#include "IR/Operators.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::ir::text {

llvm::StringRef wordsOf(Of<Expr::Operator> /*unused*/) {
  static const std::string Words =
      llvm::join(llvm::map_range(operators(),
                                 [](const OperatorInfo &Row) { return llvm::StringRef(Row.Name); }),
                 " ");
  return Words;
}

static Type floating(const char *Name, std::uint64_t Size) {
  Type Ty = Type::integer(Name, Size, false);
  Ty.Kind = Type::Floating;
  return Ty;
}

llvm::ArrayRef<std::pair<llvm::StringRef, Type>> commonTypes() {
  static const std::pair<llvm::StringRef, Type> Table[] = {{"bool", Type::boolean()},
                                                           {"int", Type::signedInt()},
                                                           {"long", Type::integer("long", 8, true)},
                                                           {"long-long", Type::longLong()},
                                                           {"float", floating("float", 4)},
                                                           {"double", floating("double", 8)}};
  return Table;
}

Type usualType(Type::Category Kind) {
  Type Ty;
  Ty.Kind = Kind;
  Ty.Size = Kind == Type::Pointer || Kind == Type::Reference ? sizeof(void *) : 0;
  return Ty;
}

static constexpr std::pair<llvm::StringRef, ValueType> NamedTypes[] = {
    {"unknown", {}},
    {"int", {ValueType::Signed, 0}},
    {"ptr", {ValueType::Pointer}},
    {"object", {ValueType::Object}}};
static constexpr llvm::StringRef Letters = " iuf";

std::string wordFor(ValueType Ty) {
  for (const auto &[Word, Known] : NamedTypes)
    if (Known == Ty)
      return Word.str();
  return Letters[Ty.Kind] + std::to_string(Ty.Bits);
}

std::optional<ValueType> valueTypeFor(llvm::StringRef Word) {
  for (const auto &[Name, Known] : NamedTypes)
    if (Name == Word)
      return Known;
  const std::size_t Kind = Letters.find(Word.front());
  unsigned Bits = 0;
  if (Kind == llvm::StringRef::npos || Word.drop_front().getAsInteger(10, Bits) ||
      !llvm::is_contained({1, 8, 16, 32, 64}, Bits))
    return std::nullopt;
  return ValueType{static_cast<ValueType::Category>(Kind), Bits};
}

ValueType usualType(const Operation &Node) {
  if (Node.Kind == Expr::Named && Node.Var)
    return ValueType::of(Node.Var->Ty);
  if (Node.Kind == Expr::Decay || Node.Kind == Expr::AddressOf)
    return {ValueType::Pointer};
  const bool IsAsOperand =
      Node.isTransparent() || Node.Kind == Expr::Load || Node.Kind == Expr::Atomic;
  return IsAsOperand && !Node.Operands.empty() ? Node.Operands.front()->resultType() : ValueType();
}

} // namespace acc2cuda::ir::text
