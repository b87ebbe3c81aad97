// `_Complex` and `long double`, for which kernels have classes.
#include "Frontend/Readers/ExprReader.h"
#include "LowerC/ComplexClasses.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

void ExprReader::checkNumber(const Expr &Code) {
  const QualType Ty = Code.getType();
  Source.UsesStandardComplex |= involvesStandardComplex(Ty);
  if (isStandardComplex(Ty) && Source.Ast->getTypeSize(Ty) > 128)
    Source.Report.unsupported(Code.getExprLoc(), "'std::complex<long double>' on the device");
  if (const char *Problem = numberProblem(Ty))
    Source.Report.unsupported(Code.getExprLoc(), Twine(Problem) + " on the device");
  const auto *Part = dyn_cast<UnaryOperator>(&Code);
  if (((Ty->isComplexType() && Callee) || holdsComplex(Ty) ||
       (Part && llvm::is_contained({UO_Real, UO_Imag}, Part->getOpcode())) ||
       (Ty->isComplexType() && isa<MemberExpr>(Code.IgnoreParenImpCasts()))) &&
      Source.Text.isUserCode(Code.getExprLoc()) && !hasComplexClasses(*Source.Ast))
    Source.Again.addFlag(NeedsComplexClasses);
  if (Ty->isComplexIntegerType() ||
      (Ty->isComplexType() && Callee && !hasComplexClasses(*Source.Ast)))
    Source.Report.unsupported(Code.getExprLoc(),
                              Callee ? "'_Complex' arithmetic in a function that a region calls"
                                     : "a complex integer");
  if (!StringRef(readType(Ty, *Source.Ast).innermost().Name).contains("acc2cuda::LongDouble"))
    return;
  if (&Source.Ast->getTargetInfo().getLongDoubleFormat() != &llvm::APFloat::x87DoubleExtended())
    Source.Report.unsupported(Code.getExprLoc(), "this host's 'long double' on the device");
  else
    Source.Report.warning(Code.getExprLoc(),
                          "'long double' is only as precise as 'double' on the device");
}

/// \p Code has been read, so that the text of its parts is final.
void ExprReader::respellNumber(const Expr &Code) {
  if (Callee || hasComplexClasses(*Source.Ast))
    return;
  const auto TypeName = [&] {
    return readType(Code.getType().getUnqualifiedType(), *Source.Ast).declare("");
  };
  const auto Replace = [&](const std::string &Before, const Expr *Part) {
    Source.Text.replaceInKernel(Code.getSourceRange(),
                                Before + Source.Text.of(Part->getSourceRange()) + ")");
  };
  const auto *Conversion = dyn_cast<CastExpr>(&Code);
  const auto *Unary = dyn_cast<UnaryOperator>(&Code);
  if (const auto *Literal = dyn_cast<ImaginaryLiteral>(&Code);
      Literal && Code.getType()->isComplexType()) {
    const APValue Value(cast<FloatingLiteral>(Literal->getSubExpr())->getValue());
    Source.Text.replaceInKernel(Code.getSourceRange(), TypeName() + "(0, " + literal(Value) + ")");
  } else if (Conversion && Conversion->getCastKind() == CK_FloatingComplexToReal) {
    Replace("acc2cuda::realPart(", Conversion->getSubExpr());
  } else if (isa<ExplicitCastExpr>(Code) && Code.getType()->isComplexType()) {
    Replace(TypeName() + "(", Conversion->getSubExpr());
  } else if (Unary && llvm::is_contained({UO_Real, UO_Imag}, Unary->getOpcode())) {
    Source.Report.unsupported(Code.getExprLoc(), "'__real__' or '__imag__' on the device");
  }
}

bool ExprReader::evaluateNumberCall(const CallExpr &Code, Draft &Into) {
  const FunctionDecl &Function = *Code.getDirectCallee();
  if (isComplexFunction(Function, Source)) {
    for (const Expr *Argument : Code.arguments())
      Into.add(read(Argument), Argument);
    return true;
  }
  const auto IsSpecial = [&](const Expr *Argument) {
    return !readType(Argument->getType(), *Source.Ast).HostName.empty();
  };
  if (Callee || !Function.getIdentifier() || llvm::none_of(Code.arguments(), IsSpecial) ||
      Source.Text.isUserCode(Function.getMostRecentDecl()->getLocation()) ||
      isStandardExtreme(Code))
    return false;
  const StringRef Name = Function.getName();
  const auto Is = [&](StringRef Plain) {
    return Name == Plain || (Name.drop_back() == Plain && StringRef("fl").contains(Name.back()));
  };
  static constexpr std::pair<const char *, const char *> OnComplex[] = {
      {"creal", "realPart"}, {"cimag", "imaginaryPart"}, {"conj", "conjugate"},
      {"cabs", "magnitude"}, {"carg", "phase"},          {"cexp", "exponential"}};
  const auto *Row = llvm::find_if(OnComplex, [&](const auto &Item) { return Is(Item.first); });
  const bool IsWide = Row == std::end(OnComplex);
  const StringRef Plain = isMathName(Name) ? Name : Name.drop_back();
  if (IsWide && !(Is(Plain) && isMathName(Plain)))
    Source.Report.unsupported(Code.getExprLoc(), "passing '_Complex' or 'long double' data to '" +
                                                     Name + "' on the device");
  std::vector<std::string> Arguments;
  for (const Expr *Argument : Code.arguments()) {
    const std::string Text = Into.add(read(Argument)).Node.Operands.back()->Text;
    const std::string Class =
        IsWide ? "double" : readType(Argument->getType().getUnqualifiedType(), *Source.Ast).Name;
    Arguments.push_back(IsSpecial(Argument) ? Class + "(" + Text + ")" : Text);
  }
  Source.Text.replaceInKernel(Code.getSourceRange(),
                              (IsWide ? Plain.str() : std::string("acc2cuda::") + Row->second) +
                                  "(" + llvm::join(Arguments, ", ") + ")");
  return true;
}

} // namespace acc2cuda::frontend
