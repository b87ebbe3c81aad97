// Operators and conversions, and the structure that they have on integers.
#include "Frontend/Readers/ExprReader.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;
using ir::ExprRef;

/// Adds what \p Part does, which happens only if \p Guard holds.
static void appendGuarded(ir::Expr &Into, ir::Expr Part, const ExprRef &Guard) {
  const bool ChangesVariables = llvm::any_of(Part.Accesses, [](const ir::Access &Item) {
    return Item.Writes && Item.What.isWholeVariable();
  });
  Part.Divisors.clear();
  for (ir::Access &Item : Part.Accesses) {
    if (ChangesVariables)
      Item.Guards.clear();
    else if (!Item.IsConditional || !Item.Guards.empty())
      Item.Guards.push_back(Guard);
    Item.IsConditional = true;
  }
  append(Into, Part);
}

/// Wider and odder integers have no structure.
static bool isInteger(QualType Ty) {
  return Ty->isIntegralOrEnumerationType() && !Ty->isBitIntType() &&
         !Ty->isSpecificBuiltinType(BuiltinType::Int128) &&
         !Ty->isSpecificBuiltinType(BuiltinType::UInt128);
}

static bool isInteger(const Expr *Code) { return isInteger(Code->getType()); }

static void computeIn(QualType Ty, const ASTContext &Ast, ir::Expr &Node) {
  Node.IsUnsigned = Ty->isUnsignedIntegerOrEnumerationType();
  Node.Bits = Ast.getIntWidth(Ty);
}

/// The analysis takes all 64-bit integers as signed, so those hold any value.
static bool holdsAll(QualType To, QualType From, const ASTContext &Ast) {
  const bool IsSigned = To->isSignedIntegerOrEnumerationType();
  const bool WasSigned = From->isSignedIntegerOrEnumerationType();
  return Ast.getIntWidth(To) == 64 ||
         ((IsSigned || !WasSigned) &&
          Ast.getIntWidth(To) >= Ast.getIntWidth(From) + (IsSigned == WasSigned ? 0 : 1));
}

/// What \p Var holds once it has gained or lost \p Step in the type \p Computed. It has no text.
static ExprRef changedInteger(ir::Variable *Var, QualType Ty, bool Adds, const ExprRef &Step,
                              QualType Computed, const ASTContext &Ast) {
  if (!isInteger(Ty) || !isInteger(Computed) || Ty->isBooleanType())
    return nullptr;
  const ExprRef Result = Adds ? ir::add(ir::name(Var), Step) : ir::subtract(ir::name(Var), Step);
  const bool CannotOverflow = Ty->isSignedIntegerType() && Ast.hasSameUnqualifiedType(Ty, Computed);
  return CannotOverflow || Var->Ty.Size == 8 ? Result : ir::converted(Result, Var->Ty);
}

void ExprReader::evaluateCast(const CastExpr &Code, ir::Expr &Into) {
  const Expr *From = Code.getSubExpr();
  const ASTContext &Ast = *Source.Ast;
  const CastKind Kind = Code.getCastKind();
  if (Kind == CK_LValueToRValue && isa<CXXOperatorCallExpr>(From->IgnoreParens())) {
    touch(locate(From, Into), Code, true, false, Into);
    return;
  }
  const ExprRef Part = include(From, Into);
  const bool IsIntegral = isInteger(&Code) && isInteger(From) && Kind != CK_IntegralToBoolean;
  if (IsIntegral && holdsAll(Code.getType(), From->getType(), Ast)) {
    Into = *Part;
  } else if (IsIntegral) {
    Into.Kind = ir::Expr::Convert;
    Into.Operands = {Part};
    computeIn(Code.getType(), Ast, Into);
  } else if (Kind == CK_IntegralToBoolean) {
    Into.Kind = ir::Expr::Not;
    Into.Operands = {ir::negation(Part)};
  }
}

/// The value of \p Pointer after it has gained \p Step. It has no text.
static ExprRef movedPointer(ir::Variable *Pointer, const ExprRef &Step) {
  ir::Expr Moved;
  Moved.Kind = ir::Expr::Address;
  Moved.Target = {Pointer, true, {Step}, "", false, false};
  Moved.HasEffects = true;
  return ir::share(std::move(Moved));
}

void ExprReader::evaluateUnary(const UnaryOperator &Code, ir::Expr &Into) {
  ++Into.Cost;
  if (Code.isIncrementDecrementOp()) {
    const Located What = locate(Code.getSubExpr(), Into);
    ir::Access *Store = touch(What, Code, true, true, Into);
    if (!Store || !Store->What.isWholeVariable())
      return;
    ir::Variable *Var = Store->What.Var;
    const ExprRef Step = ir::constant(Code.isIncrementOp() ? 1 : -1);
    if (Var->Ty.Kind == ir::Type::Pointer) {
      Store->Value = movedPointer(Var, Step);
    } else {
      const ASTContext &Ast = *Source.Ast;
      const QualType Ty = Code.getSubExpr()->getType();
      Store->Value = changedInteger(Var, Ty, /*Adds=*/true, Step,
                                    Ast.isPromotableIntegerType(Ty) ? Ast.IntTy : Ty, Ast);
    }
    return;
  }
  const ExprRef Part = include(Code.getSubExpr(), Into);
  if (Code.getOpcode() == UO_Minus && isInteger(&Code)) {
    Into.Kind = ir::Expr::Subtract;
    Into.Operands = {ir::constant(0), Part};
    computeIn(Code.getType(), *Source.Ast, Into);
  } else if (Code.getOpcode() == UO_LNot) {
    Into.Kind = ir::Expr::Not;
    Into.Operands = {Part};
  }
}

/// Gives \p Into the structure of an operation on two integers.
static void describe(BinaryOperatorKind Kind, const ExprRef &Left, const ExprRef &Right,
                     ir::Expr &Into) {
  using E = ir::Expr;
  static const std::map<BinaryOperatorKind, E::Operator> Kinds = {
      {BO_Add, E::Add},    {BO_Sub, E::Subtract},   {BO_Mul, E::Multiply},
      {BO_Div, E::Divide}, {BO_Rem, E::Remainder},  {BO_LT, E::Less},
      {BO_GT, E::Less},    {BO_LE, E::LessOrEqual}, {BO_GE, E::LessOrEqual},
      {BO_EQ, E::Equal}};
  if (Kind == BO_NE) {
    ir::Expr Equality = Into;
    describe(BO_EQ, Left, Right, Equality);
    Into.Kind = E::Not;
    Into.Operands = {ir::share(std::move(Equality))};
  } else if (const std::int64_t Bits = Right->constant().value_or(-1);
             Kind == BO_Shl && Bits >= 0 && Bits < 31) {
    describe(BO_Mul, Left, ir::constant(std::int64_t{1} << Bits), Into);
  } else if (Kinds.count(Kind) != 0) {
    Into.Kind = Kinds.at(Kind);
    Into.Operands =
        Kind == BO_GT || Kind == BO_GE ? std::vector{Right, Left} : std::vector{Left, Right};
  }
}

void ExprReader::evaluateBinary(const BinaryOperator &Code, ir::Expr &Into) {
  const BinaryOperatorKind Kind = Code.getOpcode();
  Into.Cost += Kind == BO_Div || Kind == BO_Rem || Kind == BO_DivAssign ? 8 : 1;
  if (Code.isAssignmentOp()) {
    evaluateAssignment(Code, Into);
    return;
  }
  if (Code.isPtrMemOp())
    Source.Report.unsupported(Code.getOperatorLoc(), "a pointer to a member on the device");
  const ExprRef Left = include(Code.getLHS(), Into);
  const ExprRef Right = read(Code.getRHS());
  if (Code.isLogicalOp()) {
    appendGuarded(Into, *Right, Kind == BO_LAnd ? Left : ir::negation(Left));
    Into.Kind = Kind == BO_LAnd ? ir::Expr::And : ir::Expr::Or;
    Into.Operands = {Left, Right};
    return;
  }
  append(Into, *Right);
  if (!isInteger(Code.getLHS()) || !isInteger(Code.getRHS()))
    return;
  computeIn(Code.getLHS()->getType(), *Source.Ast, Into);
  describe(Kind, Left, Right, Into);
  if ((Kind == BO_Div || Kind == BO_Rem) && !Right->constant())
    Into.Divisors.push_back(Right);
}

/// \p Value as it is once \p Var holds it, or null if that is not known.
ExprRef ExprReader::storedValue(const ir::Variable *Var, const Expr *Code,
                                const ExprRef &Value) const {
  const bool IsConverted =
      !Source.Ast->hasSameUnqualifiedType(Code->IgnoreImpCasts()->getType(), Code->getType());
  if (Var->Ty.Kind != ir::Type::Integer || !IsConverted ||
      (Value->Kind != ir::Expr::Opaque && Value->Kind != ir::Expr::Not))
    return Value;
  return ir::code("(" + Var->Ty.Name + "){p}", {Value}, ir::Expr::Factor);
}

void ExprReader::evaluateAssignment(const BinaryOperator &Code, ir::Expr &Into) {
  const ExprRef Value = include(Code.getRHS(), Into);
  const bool IsCompound = Code.isCompoundAssignmentOp();
  ir::Access *Store = touch(locate(Code.getLHS(), Into), Code, IsCompound, true, Into);
  if (!Store || !Store->What.isWholeVariable())
    return;
  ir::Variable *Var = Store->What.Var;
  const bool Adds = Code.getOpcode() == BO_AddAssign;
  if (!IsCompound) {
    Store->Value = storedValue(Var, Code.getRHS(), Value);
  } else if (Var->Ty.Kind == ir::Type::Pointer) {
    Store->Value = movedPointer(Var, Adds ? Value : ir::subtract(ir::constant(0), Value));
  } else if (Adds || Code.getOpcode() == BO_SubAssign) {
    Store->Value =
        changedInteger(Var, Code.getLHS()->getType(), Adds, Value,
                       cast<CompoundAssignOperator>(Code).getComputationResultType(), *Source.Ast);
  }
}

void ExprReader::evaluateChoice(const ConditionalOperator &Code, ir::Expr &Into) {
  const ExprRef Test = include(Code.getCond(), Into);
  const ExprRef Chosen = read(Code.getTrueExpr());
  const ExprRef Other = read(Code.getFalseExpr());
  appendGuarded(Into, *Chosen, Test);
  appendGuarded(Into, *Other, ir::negation(Test));
  if (isInteger(&Code)) {
    Into.Kind = ir::Expr::Select;
    Into.Operands = {Test, Chosen, Other};
  }
}

} // namespace acc2cuda::frontend
