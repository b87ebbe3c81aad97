#include "IR/Operators.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::ir {

llvm::ArrayRef<OperatorInfo> operators() {
  constexpr unsigned Any = ~0U;
  constexpr Expr::Binding Primary = Expr::Primary;
  constexpr Expr::Binding Factor = Expr::Factor;
  constexpr Expr::Binding Term = Expr::Term;
  constexpr Expr::Binding Loose = Expr::Loose;
  static constexpr OperatorInfo Table[] = {
      {"opaque", nullptr, 0, Any, Primary, 0},
      {"statements", nullptr, 0, Any, Primary, 0},
      {"list", nullptr, 0, Any, Primary, 0},
      {"constant", nullptr, 0, 1, Primary, 0},
      {"literal", nullptr, 0, 0, Primary, 0},
      {"variable", nullptr, 0, 0, Primary, 0},
      {"element", nullptr, 1, 2, Primary, 0},
      {"member", nullptr, 1, 2, Primary, 0},
      {"reinterpret", nullptr, 1, 1, Primary, 0},
      {"atomic", nullptr, 1, 1, Primary, 0},
      {"address", "&", 1, 1, Factor, 0},
      {"decay", nullptr, 1, 1, Primary, 0},
      {"load", nullptr, 1, 1, Primary, 0},
      {"assign", nullptr, 2, 2, Loose, 1},
      {"modify", nullptr, 2, 2, Loose, 1},
      {"touch", nullptr, 1, 1, Primary, 0},
      {"add", "+", 2, 2, Term, 1},
      {"subtract", "-", 2, 2, Term, 1},
      {"multiply", "*", 2, 2, Factor, 1},
      {"divide", "/", 2, 2, Factor, 8},
      {"remainder", "%", 2, 2, Factor, 8},
      {"shift-left", "<<", 2, 2, Loose, 1},
      {"shift-right", ">>", 2, 2, Loose, 1},
      {"bit-and", "&", 2, 2, Loose, 1},
      {"bit-or", "|", 2, 2, Loose, 1},
      {"bit-xor", "^", 2, 2, Loose, 1},
      {"negate", "-", 1, 1, Factor, 1},
      {"complement", "~", 1, 1, Factor, 1},
      {"convert", nullptr, 1, 1, Factor, 0},
      {"minimum", nullptr, 2, 2, Primary, 0},
      {"maximum", nullptr, 2, 2, Primary, 0},
      {"less", "<", 2, 2, Loose, 1},
      {"less-or-equal", "<=", 2, 2, Loose, 1},
      {"greater", ">", 2, 2, Loose, 1},
      {"greater-or-equal", ">=", 2, 2, Loose, 1},
      {"equal", "==", 2, 2, Loose, 1},
      {"not-equal", "!=", 2, 2, Loose, 1},
      {"truth", "(bool)", 1, 1, Factor, 0},
      {"not", "!", 1, 1, Factor, 1},
      {"and", "&&", 2, 2, Loose, 1},
      {"or", "||", 2, 2, Loose, 1},
      {"select", nullptr, 3, 3, Loose, 0},
      {"sequence", nullptr, 2, 2, Primary, 1},
      {"call", nullptr, 0, Any, Primary, 0},
      {"same", nullptr, 1, Any, Primary, 0},
      {"fold", nullptr, 1, 1, Primary, 0},
      {"divisor", nullptr, 1, 1, Primary, 0},
      {"speculated", nullptr, 2, Any, Loose, 0},
  };
  static_assert(std::size(Table) == Expr::Speculated + 1);
  return Table;
}

std::string slot(std::size_t Position) { return "{" + std::to_string(Position) + "}"; }

std::string literalPattern(llvm::StringRef Text) {
  return llvm::join(llvm::split(Text, '{'), "{{");
}

/// Returns false if \p Pattern is malformed.
static bool readPattern(llvm::StringRef Pattern, llvm::function_ref<void(llvm::StringRef)> OnText,
                        llvm::function_ref<void(unsigned)> OnSlot) {
  while (true) {
    const llvm::StringRef Text = Pattern.take_front(Pattern.find('{'));
    OnText(Text);
    if (Text.size() == Pattern.size())
      return true;
    Pattern = Pattern.drop_front(Text.size() + 1);
    unsigned Position = 0;
    if (Pattern.consume_front("{"))
      OnText("{");
    else if (!Pattern.consumeInteger(10, Position) && Pattern.consume_front("}"))
      OnSlot(Position);
    else
      return false;
  }
}

std::optional<std::vector<unsigned>> slotsOf(llvm::StringRef Pattern) {
  std::vector<unsigned> Slots;
  const bool IsWhole = readPattern(
      Pattern, [](llvm::StringRef) {}, [&](unsigned Position) { Slots.push_back(Position); });
  return IsWhole ? std::optional(Slots) : std::nullopt;
}

static std::string nameInC(ValueType Ty) {
  if (Ty.Kind == ValueType::Floating)
    return Ty.Bits == 32 ? "float" : "double";
  const std::string Sign = Ty.isUnsigned() ? "unsigned " : "";
  switch (Ty.Bits) {
  case 1:
    return "bool";
  case 8:
    return Ty.isUnsigned() ? "unsigned char" : "signed char";
  case 16:
    return Sign + "short";
  case 32:
    return Sign + "int";
  default:
    return Sign + "long long";
  }
}

/// The slot of an operand, in parentheses unless that binds as tightly as \p Needed.
static std::string slotFor(const Operation &Node, std::size_t Position,
                           Expr::Binding Needed = Expr::Primary) {
  return Node.Operands[Position]->Strength <= Needed ? slot(Position) : "(" + slot(Position) + ")";
}

static std::string slotList(const Operation &Node) {
  std::string List;
  for (std::size_t Position = 0; Position < Node.Operands.size(); ++Position)
    List += (Position == 0 ? "" : ", ") + slot(Position);
  return List;
}

static std::string patternWithSign(const Operation &Node) {
  const OperatorInfo &Info = infoOf(Node.Kind);
  if (Node.Operands.size() == 1)
    return Info.Sign + slotFor(Node, 0);
  const Expr::Binding Left = std::min(Info.Strength, Expr::Term);
  const auto Right = static_cast<Expr::Binding>(Info.Strength - 1);
  return slotFor(Node, 0, Left) + " " + Info.Sign + " " + slotFor(Node, 1, Right);
}

std::string usualPattern(const Operation &Node) {
  const bool HasTwo = Node.Operands.size() == 2;
  switch (Node.Kind) {
  case Expr::Opaque:
  case Expr::Statements:
    return "";
  case Expr::List:
    return "{{" + slotList(Node) + "}";
  case Expr::Constant:
    return std::to_string(Node.Value);
  case Expr::Literal:
    return literalPattern(Node.Name);
  case Expr::Named:
    return literalPattern(Node.Var->Name);
  case Expr::Element:
    return HasTwo ? slotFor(Node, 0) + "[{1}]" : "*" + slotFor(Node, 0);
  case Expr::Member:
    return slotFor(Node, 0) +
           (HasTwo ? "[{1}]"
                   : (Node.Operands.front()->IsPlace ? "." : "->") +
                         literalPattern(Node.Name.substr(Node.Name.rfind(':') + 1)));
  case Expr::Assign:
    return "{0} = {1}";
  case Expr::Modify:
    return std::string("{0} ") + infoOf(Node.Computes).Sign + "= {1}";
  case Expr::Convert:
    return "(" + nameInC(Node.Ty) + ")" + slotFor(Node, 0);
  case Expr::Minimum:
  case Expr::Maximum:
    return std::string("acc2cuda::") + infoOf(Node.Kind).Name + "<" + nameInC(Node.Ty) +
           ">({0}, {1})";
  case Expr::Select:
    return slotFor(Node, 0, Expr::Term) + " ? {1} : " + slotFor(Node, 2, Expr::Term);
  case Expr::Sequence:
    return "({0}, {1})";
  case Expr::Call:
    return literalPattern(Node.Name) + "(" + slotList(Node) + ")";
  case Expr::Speculated: {
    std::string Test;
    for (std::size_t Position = 1; Position < Node.Operands.size(); ++Position)
      Test += (Position == 1 ? "" : " && ") + slotFor(Node, Position, Expr::Term) + " != 0";
    return Test + " ? " + slotFor(Node, 0, Expr::Term) + " : 0";
  }
  default:
    return infoOf(Node.Kind).Sign ? patternWithSign(Node) : "{0}";
  }
}

Expr::Binding usualStrength(const Operation &Node) {
  if ((Node.Kind == Expr::Constant && Node.Value < 0) ||
      (Node.Kind == Expr::Element && Node.Operands.size() == 1))
    return Expr::Factor;
  const bool ShowsOperand = !Node.Operands.empty() && usualPattern(Node) == "{0}";
  return ShowsOperand ? Node.Operands.front()->Strength : infoOf(Node.Kind).Strength;
}

std::string expansionOf(const Operation &Node) {
  std::string Text;
  readPattern(
      Node.Pattern.empty() ? usualPattern(Node) : Node.Pattern,
      [&](llvm::StringRef Piece) { Text += Piece; },
      [&](unsigned Position) { Text += Node.Operands[Position]->Text; });
  return Text;
}

} // namespace acc2cuda::ir
