// The edits that let device code make a call which nvcc would refuse, or make wrongly.
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Functions/DeviceFunctions.h"
#include "Frontend/Readers/Types.h"

using namespace clang;

namespace acc2cuda::frontend {

void DeviceFunctions::redirect(const CallExpr &Call) {
  const auto *Name = dyn_cast<DeclRefExpr>(Call.getCallee()->IgnoreParenImpCasts());
  if (!Source.Text.isUserCode(Call.getBeginLoc()))
    relaxConstexpr();
  else if (Name && Edited.insert(Name->getLocation()).second)
    Source.Text.replace({Name->getBeginLoc(), Name->getLocation()},
                        Call.getDirectCallee()->getName() == "min" ? "acc2cuda::minimum"
                                                                   : "acc2cuda::maximum");
}

bool DeviceFunctions::foldLimit(const CallExpr &Call, bool InKernel) {
  const auto *Method = dyn_cast_if_present<CXXMethodDecl>(Call.getDirectCallee());
  if (const std::optional<ContainerCall> Size = matchContainerCall(Call);
      Size && Size->Kind == ContainerCall::Size && isStandardArray(Size->Object->getType()) &&
      !Size->Object->HasSideEffects(*Source.Ast) && Source.Text.isUserCode(Call.getBeginLoc())) {
    const auto *Class = cast<ClassTemplateSpecializationDecl>(Method->getParent());
    return putValue(Call, APValue(Class->getTemplateArgs()[1].getAsIntegral()), InKernel);
  }
  Expr::EvalResult Limit;
  if (!Method || !Method->getParent()->isInStdNamespace() ||
      Method->getParent()->getName() != "numeric_limits" || Call.getNumArgs() != 0 ||
      !Source.Text.isUserCode(Call.getBeginLoc()) || !Call.EvaluateAsRValue(Limit, *Source.Ast))
    return false;
  return putValue(Call, Limit.Val, InKernel);
}

bool DeviceFunctions::putValue(const CallExpr &Call, const APValue &Number, bool InKernel) {
  const std::string Value =
      "static_cast<" + readType(Call.getType(), *Source.Ast).Name + ">(" + literal(Number) + ")";
  if (InKernel)
    Source.Text.replaceInKernel(Call.getSourceRange(), Value);
  else if (Edited.insert(Call.getBeginLoc()).second)
    Source.Text.replace(Call.getSourceRange(), Value);
  return true;
}

void DeviceFunctions::openArray(const Expr &Array) {
  if (!Source.Text.isUserCode(Array.getBeginLoc()))
    relaxConstexpr();
  else if (Opened.emplace(Array.getBeginLoc(), Array.getEndLoc()).second)
    Source.Text.wrap(Array.getSourceRange(), "acc2cuda::elementsOf(", ")");
}

void DeviceFunctions::openOwner(const Expr &Object, StringRef Function) {
  const SourceRange Range = Object.getSourceRange();
  Source.UsesStandardOwners = true;
  if (!Source.Text.isUserCode(Range.getBegin()))
    Source.Report.error(Range.getBegin(), "the library cannot use this object on the device");
  else if (Viewed.emplace(Range.getBegin(), Range.getEnd()).second)
    Source.Text.wrap(
        Range,
        "acc2cuda::" + (Object.getType()->isPointerType() ? "openedAt" : Function.str()) + "(",
        ")");
}

void DeviceFunctions::keepOnHost(const Stmt &Branch, bool InKernel) {
  const SourceRange Range = Source.Text.extentOf(Branch);
  if (InKernel)
    Source.Text.replaceInKernel(Range, "{}");
  else if (Source.Text.isUserCode(Range.getBegin()) &&
           Viewed.emplace(Range.getBegin(), Range.getEnd()).second)
    Source.LateEdits.emplace_back(
        [&Text = Source.Text, Range] { Text.wrap(Range, "{ ACC2CUDA_ON_HOST(", ") }"); });
}

void DeviceFunctions::keepHandlersOnHost(const CXXTryStmt &Try, bool InKernel) {
  const SourceRange Handlers(Try.getHandler(0)->getBeginLoc(), Try.getEndLoc());
  if (!Source.Text.isUserCode(Try.getTryLoc())) {
    Source.Report.unsupported(Try.getTryLoc(), "a 'try' of the library on the device");
    return;
  }
  for (const SourceRange Range : {SourceRange(Try.getTryLoc()), Handlers})
    if (InKernel)
      Source.Text.replaceInKernel(Range, "");
    else if (Viewed.emplace(Range.getBegin(), Range.getEnd()).second)
      Source.LateEdits.emplace_back(
          [&Text = Source.Text, Range] { Text.wrap(Range, "ACC2CUDA_ON_HOST(", ")"); });
}

void DeviceFunctions::stopAt(const Expr &Throw, bool InKernel) {
  const SourceRange Range = Throw.getSourceRange();
  const std::string Place = Source.placeOf(Range.getBegin());
  if (!Source.Text.isUserCode(Range.getBegin()))
    Source.Report.unsupported(Range.getBegin(), "an exception of the library on the device");
  else if (InKernel)
    Source.Text.replaceInKernel(Range, "acc2cuda::library::At(" + Place + ").stopAtThrow()");
  else if (Edited.insert(Range.getBegin()).second)
    Source.LateEdits.emplace_back([&Text = Source.Text, Range, Place] {
      Text.wrap(Range, "ACC2CUDA_THROW(" + Place + ", ", ")");
    });
}

bool DeviceFunctions::copyConstant(const DeclRefExpr &Use) {
  const auto *Var = dyn_cast<VarDecl>(Use.getDecl());
  if (!Var || !Var->isFileVarDecl() || !Source.Ast->getLangOpts().CPlusPlus ||
      Use.isNonOdrUse() == NOUR_Unevaluated ||
      (Use.isNonOdrUse() != NOUR_None && Var->getType()->isScalarType()) ||
      Var->getType()->isReferenceType() ||
      (!Var->isConstexpr() && !(Var->isStaticDataMember() && constantValue(*Var))))
    return false;
  const QualType Ty = Var->getType();
  // Such as `std::nullopt`.
  if (!Source.Text.isUserCode(Use.getLocation()))
    return Ty->getAsCXXRecordDecl() && Ty->getAsCXXRecordDecl()->isEmpty();
  if (holdsPointers(Ty) || typeProblem(Ty, *Source.Ast) ||
      readType(Ty, *Source.Ast).differsOnHost() ||
      (Ty->isArrayType() && !Ty.isTrivialType(*Source.Ast)))
    return false;
  relaxConstexpr();
  if (Edited.insert(Use.getLocation()).second)
    Source.LateEdits.emplace_back([&Text = Source.Text, Range = Use.getSourceRange()] {
      Text.wrap(Range, "ACC2CUDA_CONSTANT(", ")");
    });
  return true;
}

void DeviceFunctions::bindStatically(const CXXMemberCallExpr &Call, bool InKernel) {
  const auto *Name = cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  if (Name->hasQualifier() || !Source.Text.isUserCode(Name->getMemberLoc()))
    return;
  const SourceLocation Where = Name->getMemberLoc();
  const std::string Qualifier = Call.getMethodDecl()->getParent()->getNameAsString() + "::";
  if (InKernel) {
    // An implicit `this` has been spelled out before the name.
    std::string Text = Source.Text.of(Where);
    Source.Text.replaceInKernel(
        Where, Text.insert(Text.size() - Call.getMethodDecl()->getName().size(), Qualifier));
  } else if (const auto [Entry, IsNew] = Qualifiers.emplace(Where, Qualifier); IsNew) {
    Source.Text.wrap(Where, Qualifier, "");
  } else if (Entry->second != Qualifier) {
    Source.Report.unsupported(
        Where, "a virtual call whose class differs between the instances of its template");
  }
}

} // namespace acc2cuda::frontend
