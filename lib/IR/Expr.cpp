#include "IR/Expr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace acc2cuda::ir {

const char *spelling(ReductionOp Op) {
  static constexpr const char *Spellings[] = {"+", "*", "max", "min", "&", "|", "^", "&&", "||"};
  return Spellings[static_cast<int>(Op)];
}

ExprRef share(Expr Node) { return std::make_shared<const Expr>(std::move(Node)); }

static Expr combining(const std::vector<ExprRef> &Parts) {
  Expr Node;
  for (const ExprRef &Part : Parts) {
    llvm::append_range(Node.Accesses, Part->Accesses);
    llvm::append_range(Node.Divisors, Part->Divisors);
    Node.HasEffects |= Part->HasEffects;
    Node.MayChoose |= Part->MayChoose;
    Node.Cost += Part->Cost;
  }
  return Node;
}

static ExprRef operation(Expr::Operator Kind, std::vector<ExprRef> Operands, std::string Text,
                         Expr::Binding Strength) {
  Expr Node = combining(Operands);
  Node.Kind = Kind;
  Node.Operands = std::move(Operands);
  Node.Text = std::move(Text);
  Node.Strength = Strength;
  return share(std::move(Node));
}

ExprRef constant(std::int64_t Value) {
  Expr Node;
  Node.Kind = Expr::Constant;
  Node.Value = Value;
  Node.Text = std::to_string(Value);
  Node.Strength = Value < 0 ? Expr::Factor : Expr::Primary;
  return share(std::move(Node));
}

ExprRef name(Variable *Var) {
  Expr Node;
  Node.Kind = Expr::Name;
  Node.Target.Var = Var;
  Node.Text = Var->Name;
  Access &Read = Node.Accesses.emplace_back();
  Read.What.Var = Var;
  Read.Reads = true;
  return share(std::move(Node));
}

static ExprRef fold(const ExprRef &Left, const ExprRef &Right,
                    std::optional<std::int64_t> (*Operation)(std::int64_t, std::int64_t)) {
  if (Left->Kind != Expr::Constant || Right->Kind != Expr::Constant)
    return nullptr;
  const std::optional<std::int64_t> Value = Operation(Left->Value, Right->Value);
  return Value ? constant(*Value) : nullptr;
}

ExprRef add(const ExprRef &Left, const ExprRef &Right) {
  if (Left->constant() == 0 || Right->constant() == 0)
    return Left->constant() == 0 ? Right : Left;
  if (ExprRef Folded = fold(Left, Right, llvm::checkedAdd<std::int64_t>))
    return Folded;
  return operation(Expr::Add, {Left, Right},
                   Left->operand(Expr::Term) + " + " + Right->operand(Expr::Factor), Expr::Term);
}

ExprRef subtract(const ExprRef &Left, const ExprRef &Right) {
  if (Right->constant() == 0)
    return Left;
  if (ExprRef Folded = fold(Left, Right, llvm::checkedSub<std::int64_t>))
    return Folded;
  if (Left->constant() == 0)
    return operation(Expr::Subtract, {Left, Right}, "-" + Right->operand(), Expr::Factor);
  return operation(Expr::Subtract, {Left, Right},
                   Left->operand(Expr::Term) + " - " + Right->operand(Expr::Factor), Expr::Term);
}

ExprRef multiply(const ExprRef &Left, const ExprRef &Right) {
  if (Left->constant() == 1 || Right->constant() == 1)
    return Left->constant() == 1 ? Right : Left;
  if (ExprRef Folded = fold(Left, Right, llvm::checkedMul<std::int64_t>))
    return Folded;
  return operation(Expr::Multiply, {Left, Right},
                   Left->operand(Expr::Factor) + " * " + Right->operand(), Expr::Factor);
}

ExprRef negation(const ExprRef &Condition) {
  return operation(Expr::Not, {Condition}, "!" + Condition->operand(), Expr::Factor);
}

ExprRef minimum(const ExprRef &Left, const ExprRef &Right) {
  return operation(
      Expr::Select, {operation(Expr::Less, {Left, Right}, "", Expr::Loose), Left, Right},
      "acc2cuda::minimum<long long>(" + Left->Text + ", " + Right->Text + ")", Expr::Primary);
}

ExprRef converted(const ExprRef &Value, const Type &Ty) {
  Expr Node =
      *operation(Expr::Convert, {Value}, "(" + Ty.Name + ")" + Value->operand(), Expr::Factor);
  Node.IsUnsigned = !Ty.IsSigned;
  Node.Bits = std::min<unsigned>(8 * Ty.Size, 64);
  if (Value->constant()) {
    const std::uint64_t Low = Value->Value & llvm::maskTrailingOnes<std::uint64_t>(Node.Bits);
    Node.Kind = Expr::Constant;
    Node.Value = Ty.IsSigned ? llvm::SignExtend64(Low, Node.Bits) : static_cast<std::int64_t>(Low);
    Node.Operands.clear();
  }
  return share(std::move(Node));
}

ExprRef speculated(const ExprRef &Value) {
  if (Value->Divisors.empty())
    return Value;
  Expr Node = *Value;
  std::string Test;
  for (const ExprRef &Divisor : std::exchange(Node.Divisors, {}))
    Test += (Test.empty() ? "" : " && ") + Divisor->operand(Expr::Term) + " != 0";
  Node.Text = Test + " ? " + Value->operand(Expr::Term) + " : 0";
  Node.Strength = Expr::Loose;
  return share(std::move(Node));
}

ExprRef assign(Variable *Var, const ExprRef &Value) {
  Expr Node = *code(Var->Name + " = {}", {Value}, Expr::Loose);
  Access &Write = Node.Accesses.emplace_back();
  Write.What.Var = Var;
  Write.Writes = true;
  Write.Value = Value;
  return share(std::move(Node));
}

ExprRef code(const std::string &Pattern, const std::vector<ExprRef> &Parts,
             Expr::Binding Strength) {
  Expr Node = combining(Parts);
  Node.Strength = Strength;
  llvm::StringRef Rest = Pattern;
  for (auto Part = Parts.begin(); !Rest.empty();) {
    if (Part != Parts.end() && Rest.consume_front("{}")) {
      Node.Text += (*Part++)->Text;
    } else if (Part != Parts.end() && Rest.consume_front("{p}")) {
      Node.Text += (*Part++)->operand();
    } else {
      Node.Text += Rest.front();
      Rest = Rest.drop_front();
    }
  }
  return share(std::move(Node));
}

ExprRef join(const std::string &Separator, const std::vector<ExprRef> &Parts) {
  if (Parts.size() == 1)
    return Parts.front();
  std::string Pattern;
  for (std::size_t Position = 0; Position < Parts.size(); ++Position)
    Pattern += (Position == 0 ? "" : Separator) + "{}";
  return code(Pattern, Parts, Expr::Loose);
}

ExprRef call(const std::string &Function, const std::vector<ExprRef> &Arguments) {
  return code(Function + "({})", {join(", ", Arguments)});
}

ExprRef alsoWriting(const ExprRef &Code, Variable *Var) {
  Expr Node = *Code;
  Access &Write = Node.Accesses.emplace_back();
  Write.What.Var = Var;
  Write.Writes = true;
  return share(std::move(Node));
}

ExprRef mention(Variable *Var) {
  Expr Node = *code(Var->Name);
  Node.Accesses.emplace_back().What.Var = Var;
  return share(std::move(Node));
}

ExprRef asOnDevice(Variable *Var) {
  return Var->Ty.differsOnHost() ? call("acc2cuda::asOnDevice<" + Var->Ty.Name + ">", {name(Var)})
                                 : name(Var);
}

ExprRef alsoChangingData(const ExprRef &Code, Variable *Var) {
  Expr Node = *Code;
  Access &Use = Node.Accesses.emplace_back();
  Use.What = Place::anywhereIn(Var);
  Use.Reads = Use.Writes = Use.IsConditional = true;
  return share(std::move(Node));
}

ExprRef asUpdate(const ExprRef &Code, const Variable *Var, ReductionOp Op, FoldRule Rule) {
  Expr Node = *Code;
  for (Access &Item : Node.Accesses)
    if (Item.What.Var == Var)
      std::tie(Item.Update, Item.Rule) = std::pair(Op, Rule);
  return share(std::move(Node));
}

ExprRef withoutStore(const ExprRef &Init) {
  Expr Node = *Init;
  Node.Accesses.pop_back();
  return share(std::move(Node));
}

ExprRef rebind(const ExprRef &Code, const Variable *Old, Variable *New) {
  if (!Code)
    return nullptr;
  const bool BecomesArray = Old->Ty.Kind == Type::Pointer && New->Ty.Kind == Type::Array;
  const auto InList = [&](std::vector<ExprRef> &List) {
    for (ExprRef &Item : List)
      Item = rebind(Item, Old, New);
  };
  const auto InPlace = [&](Place &What) {
    What.IsTarget &= What.Var != Old || !BecomesArray;
    What.Var = What.Var == Old ? New : What.Var;
    InList(What.Subscripts);
  };
  Expr Node = *Code;
  InPlace(Node.Target);
  InList(Node.Operands);
  for (Access &Item : Node.Accesses) {
    Item.Reads &= !BecomesArray || Item.What.Var != Old || !Item.What.isWholeVariable();
    InPlace(Item.What);
    InList(Item.Guards);
    Item.Value = rebind(Item.Value, Old, New);
  }
  return share(std::move(Node));
}

std::string quoted(const std::string &Text) {
  std::string Result = "\"";
  llvm::raw_string_ostream(Result).write_escaped(Text) << '"';
  return Result;
}

} // namespace acc2cuda::ir
