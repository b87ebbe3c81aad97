// Operators and conversions.
#include "Frontend/Readers/ExprReader.h"
#include "Frontend/Readers/Operators.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

Draft ExprReader::evaluateCast(const CastExpr &Code) {
  const Expr *From = Code.getSubExpr();
  if (Code.getCastKind() == CK_LValueToRValue && isa<CXXOperatorCallExpr>(From->IgnoreParens()))
    return loadFrom(locate(From), Code);
  return draft(operatorOf(Code, *Source.Ast), Code).add(read(From), From);
}

/// \p Place is the first operand of \p Code, which stores to it.
Draft ExprReader::storeTo(ir::Expr::Operator Kind, const Expr *Place, const Expr &Code) {
  const ir::ExprRef Target = locate(Place);
  if (Kind == ir::Expr::Modify)
    notePointerLoad(Target, Code);
  Draft Store = draft(Kind, Code).add(Target, Place);
  Store.Node.Where = Source.Report.locate(Code.getExprLoc());
  return Store;
}

Draft ExprReader::evaluateUnary(const UnaryOperator &Code) {
  const Expr *Operand = Code.getSubExpr();
  if (Code.getOpcode() == UO_AddrOf && Code.getType()->isMemberPointerType())
    return nameMember(Code);
  if (!Code.isIncrementDecrementOp()) {
    Draft Result = draft(operatorOf(Code), Code).add(read(Operand), Operand);
    Result.Node.AddedCost = Result.Node.Kind == ir::Expr::Opaque ? 1 : 0;
    return Result;
  }
  Draft Step = storeTo(ir::Expr::Modify, Operand, Code).add(ir::constant(1));
  Step.Node.Computes = Code.isIncrementOp() ? ir::Expr::Add : ir::Expr::Subtract;
  Step.Node.IsPostfix = Code.isPostfix();
  if (Source.Ast->isPromotableIntegerType(Operand->getType()))
    Step.Node.Ty = valueTypeOf(Source.Ast->IntTy, *Source.Ast);
  return Step;
}

Draft ExprReader::evaluateAssignment(const BinaryOperator &Code) {
  const ir::ExprRef Value = read(Code.getRHS());
  const auto *Compound = dyn_cast<CompoundAssignOperator>(&Code);
  Draft Store = storeTo(Compound ? ir::Expr::Modify : ir::Expr::Assign, Code.getLHS(), Code)
                    .add(Value, Code.getRHS());
  if (Compound) {
    Store.Node.Computes = operatorOf(BinaryOperator::getOpForCompoundAssignment(Code.getOpcode()));
    Store.Node.Ty = valueTypeOf(Compound->getComputationResultType(), *Source.Ast);
  }
  return Store;
}

Draft ExprReader::evaluateBinary(const BinaryOperator &Code) {
  if (Code.isAssignmentOp())
    return evaluateAssignment(Code);
  if (Code.isPtrMemOp())
    return loadFrom(locate(&Code), Code);
  Draft Result;
  Result.Node = operationOf(Code, *Source.Ast);
  if (comparesFunctions(Code, Source))
    prepareComparison(Code, Result);
  for (const Expr *Operand : {Code.getLHS(), Code.getRHS()})
    Result.add(read(Operand), Operand);
  return Result;
}

Draft ExprReader::evaluateChoice(const ConditionalOperator &Code) {
  Draft Result = draft(ir::Expr::Select, Code);
  for (const Expr *Operand : {Code.getCond(), Code.getTrueExpr(), Code.getFalseExpr()}) {
    if (isa<CXXThrowExpr>(Operand->IgnoreParenImpCasts()) && !Code.getType()->isVoidType())
      Source.Report.unsupported(Operand->getBeginLoc(),
                                "'throw' in place of a value on the device");
    Result.add(read(Operand), Operand);
  }
  return Result;
}

} // namespace acc2cuda::frontend
