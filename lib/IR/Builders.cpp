#include "IR/Builders.h"

#include "IR/Operators.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace acc2cuda::ir {

Operation definition(Expr::Operator Kind, ValueType Ty, std::vector<ExprRef> Operands) {
  Operation Node;
  Node.Kind = Kind;
  Node.Ty = Ty;
  Node.Operands = std::move(Operands);
  return Node;
}

ExprRef operation(Expr::Operator Kind, ValueType Ty, std::vector<ExprRef> Operands) {
  return make(definition(Kind, Ty, std::move(Operands)));
}

static Operation wrapping(Expr::Operator Kind, const ExprRef &Operand) {
  return definition(Kind, Operand->resultType(), {Operand});
}

ExprRef constant(std::int64_t Value) {
  Operation Node =
      definition(Expr::Constant, {ValueType::Signed, llvm::isInt<32>(Value) ? 32U : 64U});
  Node.Value = Value;
  return make(std::move(Node));
}

ExprRef variable(Variable *Var) {
  Operation Node = definition(Expr::Named, ValueType::of(Var->Ty));
  Node.Var = Var;
  return make(std::move(Node));
}

ExprRef load(const ExprRef &Place) { return make(wrapping(Expr::Load, Place)); }

ExprRef name(Variable *Var) { return load(variable(Var)); }

/// The address of the first element of \p Place, which has the type \p Ty, or that it points to.
static ExprRef startOf(const ExprRef &Place, const Type &Ty) {
  return operation(Ty.Kind == Type::Pointer ? Expr::Load : Expr::Decay, {ValueType::Pointer},
                   {Place});
}

ExprRef element(Variable *Var, const std::vector<ExprRef> &Subscripts) {
  ExprRef Place = variable(Var);
  const Type *Ty = &Var->Ty;
  for (const ExprRef &Index : Subscripts) {
    // A class of the runtime may have subscripts too.
    if (!Ty->Element) {
      Place = operation(Expr::Member, {}, {Place, Index});
      continue;
    }
    Place = operation(Expr::Element, ValueType::of(*Ty->Element), {startOf(Place, *Ty), Index});
    Ty = Ty->Element.get();
  }
  return Place;
}

ExprRef assign(const ExprRef &Place, const ExprRef &Value) {
  return operation(Expr::Assign, {}, {Place, Value});
}

ExprRef assign(Variable *Var, const ExprRef &Value) { return assign(variable(Var), Value); }

static ExprRef arithmetic(Expr::Operator Kind, const ExprRef &Left, const ExprRef &Right,
                          std::optional<std::int64_t> (*Fold)(std::int64_t, std::int64_t)) {
  if (Left->constant() && Right->constant())
    if (const std::optional<std::int64_t> Value = Fold(Left->Value, Right->Value))
      return constant(*Value);
  if (Kind == Expr::Subtract && Left->constant() == 0)
    return operation(Expr::Negate, ValueType::unbounded(), {Right});
  return operation(Kind, ValueType::unbounded(), {Left, Right});
}

ExprRef add(const ExprRef &Left, const ExprRef &Right) {
  if (Left->constant() == 0 || Right->constant() == 0)
    return Left->constant() == 0 ? Right : Left;
  return arithmetic(Expr::Add, Left, Right, llvm::checkedAdd<std::int64_t>);
}

ExprRef subtract(const ExprRef &Left, const ExprRef &Right) {
  if (Right->constant() == 0)
    return Left;
  return arithmetic(Expr::Subtract, Left, Right, llvm::checkedSub<std::int64_t>);
}

ExprRef multiply(const ExprRef &Left, const ExprRef &Right) {
  if (Left->constant() == 1 || Right->constant() == 1)
    return Left->constant() == 1 ? Right : Left;
  return arithmetic(Expr::Multiply, Left, Right, llvm::checkedMul<std::int64_t>);
}

ExprRef minimum(const ExprRef &Left, const ExprRef &Right) {
  return operation(Expr::Minimum, ValueType::unbounded(), {Left, Right});
}

ExprRef negation(const ExprRef &Condition) { return operation(Expr::Not, {}, {Condition}); }

static Operation casting(Expr::Operator Kind, const ExprRef &Value, const std::string &TypeName,
                         ValueType Ty) {
  Operation Node = definition(Kind, Ty, {Value});
  Node.Pattern =
      "(" + literalPattern(TypeName) + ")" + (Value->Strength == Expr::Primary ? "{0}" : "({0})");
  Node.Binds = Expr::Factor;
  return Node;
}

ExprRef converted(const ExprRef &Value, const Type &Ty) {
  const unsigned Bits = std::min<unsigned>(8 * Ty.Size, 64);
  Operation Node = casting(Value->constant() ? Expr::Constant : Expr::Convert, Value, Ty.Name,
                           {Ty.IsSigned ? ValueType::Signed : ValueType::Unsigned, Bits});
  if (Value->constant()) {
    const std::uint64_t Low = Value->Value & llvm::maskTrailingOnes<std::uint64_t>(Bits);
    Node.Value = Ty.IsSigned ? llvm::SignExtend64(Low, Bits) : static_cast<std::int64_t>(Low);
  }
  return make(std::move(Node));
}

ExprRef withCast(const ExprRef &Value, const Type &Ty) {
  return make(casting(Expr::Same, Value, Ty.declare(""), ValueType::of(Ty)));
}

ExprRef speculated(const ExprRef &Value) {
  if (Value->Divisors.empty())
    return Value;
  Operation Node = wrapping(Expr::Speculated, Value);
  llvm::append_range(Node.Operands, Value->Divisors);
  return make(std::move(Node));
}

ExprRef code(const std::string &Pattern, const std::vector<ExprRef> &Parts,
             Expr::Binding Strength) {
  Operation Node = definition(Expr::Opaque, {}, Parts);
  Node.Binds = Strength;
  llvm::StringRef Rest = Pattern;
  for (std::size_t Next = 0; !Rest.empty();) {
    if (Next < Parts.size() && Rest.consume_front("{}")) {
      Node.Pattern += slot(Next++);
    } else if (Next < Parts.size() && Rest.consume_front("{p}")) {
      Node.Pattern += Parts[Next]->Strength == Expr::Primary ? slot(Next) : "(" + slot(Next) + ")";
      ++Next;
    } else {
      Node.Pattern.append(Rest.front() == '{' ? 2 : 1, Rest.front());
      Rest = Rest.drop_front();
    }
  }
  return make(std::move(Node));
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
  Operation Node = definition(Expr::Call, {}, Arguments);
  Node.Name = Function;
  return make(std::move(Node));
}

ExprRef respelled(const ExprRef &Code, std::string Pattern) {
  Operation Node = *Code;
  Node.Pattern = std::move(Pattern);
  Node.Written.clear();
  return make(std::move(Node));
}

ExprRef touch(const ExprRef &Operand, Use Uses, Location Where) {
  Operation Node = wrapping(Expr::Touch, Operand);
  Node.Uses = Uses;
  Node.Where = Where;
  return make(std::move(Node));
}

ExprRef mention(Variable *Var) { return touch(variable(Var), {}); }

ExprRef touchData(Variable *Var, Use Uses, Location Where) {
  Uses.Reach = Use::Anywhere;
  return touch(Var->Ty.Kind == Type::Pointer ? name(Var) : variable(Var), Uses, Where);
}

ExprRef also(const ExprRef &Code, const ExprRef &Unseen) {
  Operation Node = wrapping(Expr::Same, Code);
  Node.Operands.push_back(Unseen);
  return make(std::move(Node));
}

ExprRef alsoWriting(const ExprRef &Code, Variable *Var) {
  return also(Code, touch(variable(Var), {/*Reads=*/false, /*Writes=*/true}));
}

ExprRef alsoChangingData(const ExprRef &Code, Variable *Var) {
  Use Uses;
  Uses.Reads = Uses.Writes = Uses.IsConditional = true;
  return also(Code, touchData(Var, Uses));
}

ExprRef asUpdate(const ExprRef &Code, Variable *Var, ReductionOp Op, FoldRule Rule) {
  Operation Node = wrapping(Expr::Fold, Code);
  Node.Var = Var;
  Node.Folds = Op;
  Node.Rule = Rule;
  return make(std::move(Node));
}

ExprRef asOnDevice(Variable *Var) {
  return Var->Ty.differsOnHost() ? call("acc2cuda::asOnDevice<" + Var->Ty.Name + ">", {name(Var)})
                                 : name(Var);
}

std::string quoted(const std::string &Text) {
  std::string Result = "\"";
  llvm::raw_string_ostream(Result).write_escaped(Text) << '"';
  return Result;
}

} // namespace acc2cuda::ir
