#include "Frontend/Readers/LoopTests.h"

#include "Frontend/Cxx/Containers.h"
#include "Source/Syntax.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Null unless the user's file shows the sign of such an operation on integers.
static const BinaryOperator *writtenAs(const Expr *Code, ArrayRef<BinaryOperatorKind> Kinds) {
  const auto *Binary = dyn_cast<BinaryOperator>(Code->IgnoreParenImpCasts());
  return Binary && llvm::is_contained(Kinds, Binary->getOpcode()) &&
                 Binary->getOperatorLoc().isFileID() && Binary->getLHS()->getType()->isIntegerType()
             ? Binary
             : nullptr;
}

static std::string textOfLimit(const Expr &Code, const Unit &Source) {
  const std::string Text = Source.Text.original(Source.Text.bytesOf(Code.getSourceRange())).str();
  return isa<DeclRefExpr>(Code.IgnoreImpCasts()) && Code.getBeginLoc().isFileID()
             ? Text
             : "(" + Text + ")";
}

/// Whether it cannot fail, so that the program may evaluate it where it did not.
static bool isHarmless(const Expr &Code) {
  bool Fits = true;
  forEachNode(&Code, [&](const Stmt &Node) {
    const auto *Binary = dyn_cast<BinaryOperator>(&Node);
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    Fits &=
        isa<DeclRefExpr, IntegerLiteral, ParenExpr, CastExpr, CXXThisExpr>(Node) ||
        (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul)) ||
        (Member && (!Member->isArrow() || isa<CXXThisExpr>(Member->getBase()->IgnoreImpCasts())));
  });
  return Fits;
}

/// Whether it gives the same value twice, and changes nothing.
static bool canBeRepeated(const Expr &Code, const Unit &Source) {
  bool Fits = !Code.HasSideEffects(*Source.Ast, /*IncludePossibleEffects=*/false);
  forEachNode(&Code, [&](const Stmt &Node) {
    Fits &= !isa<CallExpr>(Node) || matchContainerCall(cast<CallExpr>(Node));
  });
  return Fits;
}

static std::string nearerLimit(const Expr &Test, const LoopForm &Form, const Unit &Source) {
  const BinaryOperator *Both = writtenAs(&Test, BO_LAnd);
  const BinaryOperator *Left = Both ? writtenAs(Both->getLHS(), {BO_LT, BO_LE}) : nullptr;
  const BinaryOperator *Right = Left ? writtenAs(Both->getRHS(), Left->getOpcode()) : nullptr;
  const auto Fits = [&](const BinaryOperator *Side) {
    return variableIn(Side->getLHS()) == Form.Index && isHarmless(*Side->getRHS()) &&
           !mentions(Side->getRHS(), Form.Index);
  };
  if (!Right || !Fits(Left) || !Fits(Right))
    return "";
  const QualType Ty = Left->getRHS()->IgnoreImpCasts()->getType();
  if (!Source.Ast->hasSameUnqualifiedType(Ty, Right->getRHS()->IgnoreImpCasts()->getType()) ||
      Ty->isSignedIntegerType() != Left->getRHS()->getType()->isSignedIntegerType())
    return "";
  return llvm::formatv("{0} ({1} < {2} ? {1} : {2})", Left->getOpcodeStr(),
                       textOfLimit(*Left->getRHS(), Source), textOfLimit(*Right->getRHS(), Source));
}

static std::string shiftedLimit(const ForStmt &Loop, const LoopForm &Form, bool IsInTemplate,
                                const Unit &Source) {
  const ASTContext &Ast = *Source.Ast;
  const BinaryOperator *Test = writtenAs(Loop.getCond(), {BO_LT, BO_LE});
  const BinaryOperator *Sum = Test ? writtenAs(Test->getLHS(), BO_Add) : nullptr;
  if (!Sum || variableIn(Sum->getLHS()) != Form.Index || mentions(Test->getRHS(), Form.Index) ||
      !canBeRepeated(*Test->getRHS(), Source) ||
      (IsInTemplate && !isa<IntegerLiteral>(Sum->getRHS()->IgnoreParenImpCasts())))
    return "";
  const std::int64_t Ahead = foldedValue(*Sum->getRHS(), Ast).value_or(0);
  if (Ahead <= 0 || Ahead > INT_MAX)
    return "";
  const std::int64_t Gap = Ahead - (Test->getOpcode() == BO_LE ? 1 : 0);
  const std::string Limit = textOfLimit(*Test->getRHS(), Source);
  const bool IsSigned = Test->getRHS()->getType()->isSignedIntegerType();
  if (IsSigned && Sum->getType()->isSignedIntegerType() && !IsInTemplate)
    return llvm::formatv("< {0} - {1}LL", Limit, Gap);
  // An unsigned limit must not wrap round, nor may the sum.
  const auto *Step = dyn_cast_if_present<UnaryOperator>(Loop.getInc());
  const auto *Stride = dyn_cast_if_present<CompoundAssignOperator>(Loop.getInc());
  const bool Rises =
      (Step && Step->isIncrementOp()) ||
      (Stride && Stride->getOpcode() == BO_AddAssign && foldedValue(*Stride->getRHS(), Ast) > 0);
  if (!Rises || !isa<IntegerLiteral>(Form.First->IgnoreParenImpCasts()) ||
      foldedValue(*Form.First, Ast).value_or(INT_MAX) >= INT_MAX ||
      assignsTo(*Loop.getBody(), *Form.Index) ||
      (!IsSigned && Test->getRHS()->IgnoreImpCasts()->getType()->isSignedIntegerType()))
    return "";
  return llvm::formatv("< ({0} > {1} ? {0} - {1} : 0)", Limit, Gap);
}

void restateTest(const ForStmt &Loop, const LoopForm &Form, bool IsInTemplate, Unit &Source) {
  const Expr *Test = Loop.getCond();
  if (!Test || Loop.getConditionVariable() || !Form.Index || !Form.First ||
      !Form.Index->getType()->isIntegerType() || !Loop.getRParenLoc().isFileID() ||
      Source.Text.endsInsideMacro(Test->getEndLoc()))
    return;
  std::string Rest = shiftedLimit(Loop, Form, IsInTemplate, Source);
  if (Rest.empty() && !IsInTemplate)
    Rest = nearerLimit(*Test, Form, Source);
  if (!Rest.empty())
    Source.Again.change(Source.Again.keepingLines(Source.Text.bytesOf(Test->getSourceRange()),
                                                  Form.Index->getNameAsString() + " " + Rest));
}

} // namespace acc2cuda::frontend
