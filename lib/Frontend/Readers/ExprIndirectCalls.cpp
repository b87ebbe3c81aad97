// Calls whose target is not known, and which may therefore do anything with their arguments.
#include "Frontend/Cxx/Access.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Readers/ExprReader.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr unsigned CallCost = 100;

std::vector<IndirectCall> ExprReader::indirectCalls() const {
  std::vector<IndirectCall> Found = IndirectCalls;
  for (const FunctionDecl *Function : Callees)
    llvm::append_range(Found, Functions.indirectCallsOf(*Function));
  return Found;
}

/// An argument that \p Facts does not describe is only read.
void ExprReader::passArguments(const FunctionFacts &Facts, const CallExpr &Code, Draft &Into,
                               const Expr *Skipped) {
  Into.Node.AddsEffects |= Facts.HasEffects;
  Into.Node.AddsStop |= Facts.MayStop;
  Into.Node.AddedCost += Facts.Cost;
  for (const auto &[Position, Argument] : llvm::enumerate(Code.arguments())) {
    const auto Known = Facts.Arguments.find(Position);
    ArgumentUse Use = Known == Facts.Arguments.end() ? ArgumentUse{true, false} : Known->second;
    const QualType Ty = Argument->getType();
    Use.StaysInElement |= Argument->isGLValue() && !Ty->isArrayType() && !Use.Keeps;
    if (Argument == Skipped)
      continue;
    if (Argument->isGLValue())
      Into.add(pass(locate(Argument), *Argument, Use), Argument);
    else
      Into.add(Ty->isPointerType() ? pass(pointee(Argument), *Argument, Use) : read(Argument),
               Argument);
  }
}

static FunctionFacts unknownCallee(const CallExpr &Code) {
  FunctionFacts Facts;
  Facts.Cost = CallCost;
  for (const auto &[Position, Argument] : llvm::enumerate(Code.arguments())) {
    const QualType Target =
        Argument->isGLValue() ? Argument->getType() : Argument->getType()->getPointeeType();
    const bool IsConstant = !Target.isNull() && Target.isConstQualified();
    Facts.Arguments[Position] = {true, !IsConstant, false, false, true};
  }
  return Facts;
}

/// What the function does to global variables counts from here.
Draft ExprReader::nameFunction(const DeclRefExpr &Code) {
  const auto &Function = cast<FunctionDecl>(*Code.getDecl());
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  Draft Result(ir::Expr::Opaque, {ir::ValueType::Object});
  if (!userDefinition(Function, Source) ||
      (Method && (Method->isVirtual() || !Code.hasQualifier())) ||
      &routines().onDevice(Function) != &Function)
    Source.Report.unsupported(Code.getLocation(),
                              "this use of '" + Function.getNameAsString() + "' on the device");
  else
    require(Function, Code.getLocation(), Result);
  return Result;
}

Draft ExprReader::nameMember(const UnaryOperator &Code) {
  const auto &Name = cast<DeclRefExpr>(*Code.getSubExpr());
  if (!Callee)
    makePublic(*Name.getDecl(), Source);
  return isa<FunctionDecl>(Name.getDecl()) ? nameFunction(Name) : draft(ir::Expr::Literal, Code);
}

/// The program may never pass this function to a kernel, so it need not be able to run there.
void ExprReader::requireTarget(const FunctionDecl &Target, const Expr &Code, Draft &Into) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Target);
  if (Method)
    makePublic(*Method, Source);
  if (Method && Method->isVirtual())
    Source.Again.HostOnly.insert(signatureOf(Target));
  Source.PointerTargets.insert(&Target);
  // Nothing says that its own file makes device code of it.
  if (!Target.isDefined() && !routines().directiveOf(Target) && !isMathFunction(Target, Source))
    Source.Again.HostOnly.insert(signatureOf(Target));
  if (Source.Again.HostOnly.count(signatureOf(Target)) == 0 &&
      !Source.Report.succeeds([&] { require(Target, Code.getExprLoc(), Into); }) &&
      !Source.Again.changesProgram())
    Source.Again.HostOnly.insert(signatureOf(Target));
}

Draft ExprReader::evaluatePointerCall(const CallExpr &Code) {
  Draft Result = draft(ir::Expr::Opaque, Code);
  const Expr *Pointer = pointerCalledBy(Code);
  if (!Pointer) {
    Source.Report.unsupported(Code.getExprLoc(), "this call on the device");
    return Result;
  }
  if (const auto *Pair = dyn_cast<BinaryOperator>(Code.getCallee()->IgnoreParens());
      Pair && Pair->isPtrMemOp()) {
    const Expr *Object = Pair->getLHS();
    Result.add(pass(Pair->getOpcode() == BO_PtrMemI ? pointee(Object) : locate(Object), *Object,
                    {true, true, false, true, false}),
               Object);
  } else if (makePlainFunctions(Pointer->getType(), Source)) {
    return Result;
  }
  if (!Functions.dispatcher().takePointerCall(Code))
    IndirectCalls.push_back({Code.getExprLoc(), nullptr});
  for (const FunctionDecl *Target : candidatesFor(Code, routines(), Source))
    requireTarget(*Target, Code, Result);
  // As in `(*f)(x)`.
  while (const auto *Star = dyn_cast<UnaryOperator>(Pointer->IgnoreParenImpCasts())) {
    if (Star->getOpcode() != UO_Deref || !Star->getType()->isFunctionType())
      break;
    Pointer = Star->getSubExpr();
  }
  Result.add(read(Pointer), Pointer);
  Result.Node.AddsChoice = true;
  passArguments(unknownCallee(Code), Code, Result);
  followPointers(Code, Result);
  return Result;
}

void ExprReader::prepareComparison(const BinaryOperator &Code, Draft &Into) {
  if (!Functions.dispatcher().takeComparison(Code))
    Source.Report.unsupported(Code.getExprLoc(), "comparing these function pointers on the device");
  // Different addresses may be equal.
  Into.Node.Kind = ir::Expr::Opaque;
  for (const FunctionDecl *Target : candidatesFor(Code, routines(), Source))
    requireTarget(*Target, Code, Into);
}

/// Adds what any function that overrides \p Method does.
void ExprReader::requireOverriders(const CXXMethodDecl &Method, const Expr &Code, Draft &Into) {
  for (const CXXMethodDecl *Target : targetsOf(Method)) {
    if (isa<CXXDestructorDecl>(Target))
      destroy(Source.Ast->getCanonicalTagType(Target->getParent()), Code, Into);
    else if (Target->isDefined() || Target->isPureVirtual() || Target == &Method)
      require(*Target, Code.getExprLoc(), Into);
    if (!isa<CXXDestructorDecl>(Target))
      makePublic(*Target, Source);
  }
  followPointers(Code, Into);
}

Draft ExprReader::evaluateVirtualCall(const CallExpr &Code, const CXXMethodDecl &Method) {
  Draft Result = draft(ir::Expr::Opaque, Code);
  if (!Method.getIdentifier() && !isa<CXXDestructorDecl>(Method) && callByName(Code, Source))
    return Result;
  requireOverriders(Method, Code, Result);
  const std::string Sibling = Functions.dispatcher().takeVirtualCall(Code);
  const auto *Name = dyn_cast<MemberExpr>(Code.getCallee()->IgnoreParens());
  if (Sibling.empty())
    IndirectCalls.push_back({Code.getExprLoc(), Method.getParent()});
  else if (!Callee && Name && Name->isImplicitAccess())
    Source.Text.replaceInKernel(
        Name->getMemberNameInfo().getSourceRange(),
        Names.use(*memberVariable(*Name->getBase()->IgnoreImpCasts()), Code.getExprLoc())->Name +
            "->" + Sibling);
  // An operator has its object among the arguments.
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Code)) {
    const Expr *Object = Member->getImplicitObjectArgument();
    Result.add(pass(Object->getType()->isPointerType() ? pointee(Object) : locate(Object), *Object,
                    {true, true, false, true,
                     /*Keeps=*/!Object->getType()->isPointerType() || !variableIn(Object)}),
               Object);
  }
  passArguments(unknownCallee(Code), Code, Result);
  return Result;
}

} // namespace acc2cuda::frontend
