#include "Frontend/Readers/Operators.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ValueType;

ValueType valueTypeOf(QualType Ty, const ASTContext &Ast) {
  if (Ty->isPointerType())
    return {ValueType::Pointer};
  if (Ty->isIntegralOrEnumerationType() && !Ty->isBitIntType() && Ast.getIntWidth(Ty) <= 64)
    return {Ty->isUnsignedIntegerOrEnumerationType() ? ValueType::Unsigned : ValueType::Signed,
            Ast.getIntWidth(Ty)};
  if (Ty->isSpecificBuiltinType(BuiltinType::Float))
    return {ValueType::Floating, 32};
  return Ty->isSpecificBuiltinType(BuiltinType::Double) ? ValueType{ValueType::Floating, 64}
                                                        : ValueType{ValueType::Object};
}

ir::Expr::Binding bindingOf(const Expr &Code) {
  const Expr *Written = Code.IgnoreImplicit();
  if (const auto *Binary = dyn_cast<BinaryOperator>(Written)) {
    if (Binary->isMultiplicativeOp())
      return ir::Expr::Factor;
    return Binary->isAdditiveOp() ? ir::Expr::Term : ir::Expr::Loose;
  }
  if (isa<UnaryOperator, CStyleCastExpr, UnaryExprOrTypeTraitExpr>(Written))
    return ir::Expr::Factor;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Written);
  const bool IsPostfix = Call && llvm::is_contained({OO_Call, OO_Subscript}, Call->getOperator());
  return isa<AbstractConditionalOperator>(Written) || (Call && !IsPostfix) ? ir::Expr::Loose
                                                                           : ir::Expr::Primary;
}

ir::Expr::Operator operatorOf(BinaryOperatorKind Kind) {
  using E = ir::Expr;
  static constexpr std::pair<BinaryOperatorKind, E::Operator> Table[] = {
      {BO_Add, E::Add},        {BO_Sub, E::Subtract},      {BO_Mul, E::Multiply},
      {BO_Div, E::Divide},     {BO_Rem, E::Remainder},     {BO_Shl, E::ShiftLeft},
      {BO_Shr, E::ShiftRight}, {BO_And, E::BitAnd},        {BO_Or, E::BitOr},
      {BO_Xor, E::BitXor},     {BO_LT, E::Less},           {BO_LE, E::LessOrEqual},
      {BO_GT, E::Greater},     {BO_GE, E::GreaterOrEqual}, {BO_EQ, E::Equal},
      {BO_NE, E::NotEqual},    {BO_LAnd, E::And},          {BO_LOr, E::Or},
      {BO_Comma, E::Sequence}};
  const auto *Row = llvm::find_if(Table, [&](const auto &Item) { return Item.first == Kind; });
  return Row == std::end(Table) ? E::Opaque : Row->second;
}

ir::Expr::Operator operatorOf(const UnaryOperator &Code) {
  switch (Code.getOpcode()) {
  case UO_Minus:
    return ir::Expr::Negate;
  case UO_Not:
    return ir::Expr::Complement;
  case UO_LNot:
    return ir::Expr::Not;
  default:
    return ir::Expr::Opaque;
  }
}

/// The analysis takes all 64-bit integers as signed, so those hold any value.
static bool holdsAll(ValueType To, ValueType From) {
  return To.Bits == 64 || ((!To.isUnsigned() || From.isUnsigned()) &&
                           To.Bits >= From.Bits + (To.Kind == From.Kind ? 0 : 1));
}

ir::Expr::Operator operatorOf(const CastExpr &Code, const ASTContext &Ast) {
  const ValueType To = valueTypeOf(Code.getType(), Ast);
  const ValueType From = valueTypeOf(Code.getSubExpr()->getType(), Ast);
  switch (Code.getCastKind()) {
  case CK_IntegralToBoolean:
  case CK_FloatingToBoolean:
  case CK_PointerToBoolean:
    return ir::Expr::Truth;
  case CK_LValueToRValue:
  case CK_NoOp:
    return ir::Expr::Same;
  default:
    if (To.isInteger() && From.isInteger() && holdsAll(To, From))
      return ir::Expr::Same;
    return To.isInteger() || To.Kind == ValueType::Floating ? ir::Expr::Convert : ir::Expr::Opaque;
  }
}

ir::Operation operationOf(const BinaryOperator &Code, const ASTContext &Ast) {
  ir::Operation Node = ir::definition(operatorOf(Code.getOpcode()));
  Node.Ty = valueTypeOf((Node.isComparison() ? Code.getLHS() : &Code)->getType(), Ast);
  // The distance between two pointers.
  if (Node.Kind == ir::Expr::Subtract && Code.getRHS()->getType()->isPointerType())
    Node.Kind = ir::Expr::Opaque;
  Node.AddedCost = Node.Kind == ir::Expr::Opaque ? 1 : 0;
  return Node;
}

} // namespace acc2cuda::frontend
