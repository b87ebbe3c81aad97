// What calls do to their arguments.
#include "Frontend/Cxx/Access.h"
#include "Frontend/Cxx/Owners.h"
#include "Frontend/Cxx/Packs.h"
#include "Frontend/Functions/Libraries.h"
#include "Frontend/Functions/Substitutes.h"
#include "Frontend/Readers/ExprReader.h"
#include "Frontend/Readers/Inlining.h"
#include "Frontend/Readers/Operators.h"
#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

using ir::ExprRef;

ExprRef ExprReader::pass(const ExprRef &Operand, const Expr &Code, const ArgumentUse &Use) {
  ir::Use Uses;
  // An argument that the callee ignores is still evaluated.
  Uses.Reads = Use.Reads || !Use.Writes;
  Uses.Writes = Use.Writes;
  Uses.IsConditional = !Use.AlwaysWrites;
  Uses.TakesAddress = true;
  Uses.Reach = Use.StaysInElement ? ir::Use::Exact : ir::Use::Row;
  return touch(Use.Keeps ? leak(Operand, Code) : Operand, Code, Uses);
}

void ExprReader::useGlobal(const GlobalUse &Use, SourceLocation Where, Draft &Into) {
  ir::Variable *Var = Names.useInRoutine(*Use.Var, Where);
  Var->Symbol = Use.Symbol;
  const bool IsData = Var->Ty.Kind == ir::Type::Pointer || !Var->Ty.isScalar();
  const ir::Use Uses{/*Reads=*/true, Use.Writes, /*TakesAddress=*/IsData, /*IsConditional=*/true};
  const ir::Location Line = Source.Report.locate(Where);
  Into.add(
      ir::code("", IsData ? std::vector{ir::touchData(Var, Uses, Line)}
                          : std::vector{ir::name(Var), ir::touch(ir::variable(Var), Uses, Line)}));
}

/// Adds what the function does to anything but its arguments.
const FunctionFacts &ExprReader::require(const FunctionDecl &Function, SourceLocation Where,
                                         Draft &Into) {
  const FunctionFacts &Facts = Functions.require(Function, Where);
  Callees.push_back(Function.getCanonicalDecl());
  const bool IsForGangs =
      Functions.gangRoutines().checkCall(Function, Where, /*IsInRegion=*/!Callee);
  Into.Node.AddsEffects |= Facts.HasEffects || IsForGangs;
  Into.Node.AddsStop |= Facts.MayStop;
  Into.Node.AddsChoice |= userDefinition(Function, Source) != nullptr;
  if (Callee)
    return Facts;
  for (const GlobalUse &Use : Functions.globalsOf(Function))
    useGlobal(Use, Where, Into);
  if (!IsForGangs && routines().parallelLoopIn(Function))
    Source.Report.remark(Source.Report.locate(Where),
                         "the loops of '" + Function.getNameAsString() +
                             "' are sequential, since this call cannot be inlined");
  return Facts;
}

/// Sends the call where a `bind` clause says, and returns that function.
const FunctionDecl &ExprReader::boundCallee(const CallExpr &Code) {
  const FunctionDecl &Target = routines().onDevice(*Code.getDirectCallee());
  if (&Target == Code.getDirectCallee())
    return Target;
  const Expr *Name = isa<CXXOperatorCallExpr>(Code) ? Code.getArg(0) : Code.getCallee();
  const SourceRange Range = Name->getSourceRange();
  const std::string Other =
      Source.Ast->getLangOpts().CPlusPlus ? fullName(Target) : Source.Text.nameOf(Target);
  if (isa<CXXMethodDecl>(Target) || isa<CXXMemberCallExpr>(Code))
    Source.Report.unsupported(Code.getExprLoc(),
                              "this call to a member or a lambda that has a 'bind' clause");
  else if (!Source.isBefore(Target.getFirstDecl()->getLocation(), Code.getBeginLoc()))
    Source.Report.error(Code.getExprLoc(),
                        "'" + Other + "' must be declared before this call, which is bound to it");
  else if (!Callee)
    Source.Text.replaceInKernel(Range, Other);
  else
    Source.LateEdits.emplace_back([&Text = Source.Text, Range, Other, Own = Source.Text.of(Range)] {
      Text.replace(Range, "ACC2CUDA_BY_SIDE(" + Other + ", " + Own + ")");
    });
  return Target;
}

static bool changesNothing(const ExprRef &Code) {
  return !Code->HasEffects && llvm::none_of(Code->Accesses, std::mem_fn(&ir::Access::Writes));
}

std::optional<Draft> ExprReader::tryInlining(const CallExpr &Call, bool HasObject,
                                             ArrayRef<Argument> Arguments) {
  Draft Result = draft(ir::Expr::Same, Call);
  std::vector<ExprRef> Values;
  std::vector<ExprRef> Unseen;
  for (const Argument &Item : Arguments) {
    const QualType Ty = Item.Code->getType();
    const auto *Copy = dyn_cast<CXXConstructExpr>(Item.Code);
    ExprRef Value = Item.Value;
    if (!changesNothing(Value) || Ty.isVolatileQualified())
      return std::nullopt;
    if (Copy && Copy->getConstructor()->isTrivial() && Copy->getNumArgs() == 1)
      Value = Trees.lookup(Copy->getArg(0)->IgnoreParens());
    else if (Ty->isRecordType() && Value->Kind == ir::Expr::Load)
      Value = Value->Operands.front();
    else if (!Value->IsPlace && Ty->isArithmeticType() &&
             !Source.Ast->hasSameUnqualifiedType(Ty, Item.Code->IgnoreImplicit()->getType()))
      Value =
          ir::withCast(Value, readType(Ty.getCanonicalType().getUnqualifiedType(), *Source.Ast));
    Values.push_back(Value);
    // The text still passes the variable, which must therefore keep its type.
    ir::Variable *Root = Value && Value->Target ? Value->Target->Var : nullptr;
    if (Root && Root->IsOuter && (Value->Target->IsTarget || !Root->Ty.isScalar()))
      Unseen.push_back(takeAddress(ir::variable(Root), Call));
  }
  const auto MakeMember = [&](const ExprRef &Object, const FieldDecl &Field) -> ExprRef {
    const std::optional<std::string> Pattern = memberPattern(Field, Object->IsPlace);
    if (!Pattern || Source.Text.nameOf(Field) != Field.getName())
      return nullptr;
    ir::Operation Member = memberOperation(Field);
    Member.Operands = {Object};
    Member.Pattern = *Pattern;
    if (!Pattern->empty())
      Member.Binds = ir::Expr::Primary;
    return ir::make(std::move(Member));
  };
  const InlinedCall Inlined =
      inlineCall(Call, HasObject ? Values.front() : nullptr,
                 ArrayRef(Values).drop_front(HasObject ? 1 : 0), Source, routines(), MakeMember);
  if (!Inlined.Result)
    return std::nullopt;
  Result.IsInlined = true;
  Result.add(Inlined.Result);
  for (const ExprRef &Part : llvm::concat<const ExprRef>(Inlined.Skipped, Unseen))
    Result.add(Part);
  return Result;
}

bool ExprReader::choosesArgument(const Expr &Call) {
  const FunctionDecl *Function =
      Loaded.count(&Call) != 0 ? cast<CallExpr>(Call).getDirectCallee() : nullptr;
  const auto IsNumber = [](QualType Ty) {
    return Ty.getNonReferenceType()->isArithmeticType() &&
           (!Ty->isReferenceType() || Ty->getPointeeType().isConstQualified());
  };
  return Function && Function->isDefined() && !isa<CXXMethodDecl>(Function) &&
         !Function->isVariadic() && llvm::is_contained(Callees, Function->getCanonicalDecl()) &&
         IsNumber(Function->getReturnType()) &&
         llvm::all_of(
             Function->parameters(),
             [&](const ParmVarDecl *Parameter) { return IsNumber(Parameter->getType()); }) &&
         Functions.globalsOf(*Function).empty() && !Functions.leavesFile(*Function);
}

Draft ExprReader::evaluateArguments(const FunctionDecl &Function, const Expr &Call,
                                    const Expr *Object, ArrayRef<const Expr *> Written) {
  Draft Result = draft(Function.isTrivial() ? ir::Expr::Opaque : ir::Expr::Call, Call);
  if (Function.isTrivial()) {
    for (const Expr *Code : Written)
      Result.add(touch(locate(Code), *Code, {/*Reads=*/true}), Code);
    if (Object)
      Result.add(touch(Object->getType()->isPointerType() ? pointee(Object) : locate(Object),
                       *Object, {/*Reads=*/false, /*Writes=*/true}),
                 Object);
    return Result;
  }
  noteLambdas(Written);
  if (Object)
    noteLambdas(Object);
  llvm::raw_string_ostream Name(Result.Node.Name);
  Function.getNameForDiagnostic(Name, Source.Ast->getPrintingPolicy(), /*Qualified=*/true);
  const FunctionFacts &Facts = require(Function, Call.getExprLoc(), Result);
  const bool UsesGlobals = !Result.Node.Operands.empty();
  Result.Node.AddedCost = Facts.Cost;
  if (Facts.LoadsPointers && PointerLoad.isInvalid())
    PointerLoad = Call.getExprLoc();

  std::vector<Argument> Arguments;
  const bool Chooses = choosesArgument(Call);
  const auto Lend = [&](const Expr *Code, bool IsReference, ArgumentUse Use) {
    if (Chooses)
      Use = {/*Reads=*/true, /*Writes=*/false};
    if (const auto *Inner = dyn_cast<CallExpr>(Code->IgnoreParens()); Inner && Chooses)
      Loaded.insert(Inner);
    Use.StaysInElement |= IsReference && !Code->getType()->isArrayType() && !Use.Keeps;
    Arguments.push_back({Code, IsReference ? locate(Code) : pointee(Code), Use});
  };
  if (Object)
    Lend(Object, !Object->getType()->isPointerType(), Facts.Object);
  for (const auto &[Position, Code] : llvm::enumerate(Written)) {
    const bool IsReference = Position < Function.getNumParams() &&
                             Function.getParamDecl(Position)->getType()->isReferenceType();
    const auto Known = Facts.Arguments.find(Position);
    if (IsReference || Code->getType()->isPointerType())
      Lend(Code, IsReference,
           Known == Facts.Arguments.end() ? ArgumentUse{true, false} : Known->second);
    else
      Arguments.push_back({Code, read(Code), std::nullopt, Facts.Divisors.count(Position) != 0});
  }
  if (!Callee && isa<CallExpr>(Call)) {
    std::vector<std::pair<const Expr *, std::string>> Texts;
    for (const Argument &Item : llvm::drop_begin(Arguments, Object ? 1 : 0))
      Texts.emplace_back(Item.Code, Item.Value->Text);
    writeOutPacks(cast<CallExpr>(Call), Texts, Source);
  }
  if (!Callee && !UsesGlobals && isa<CallExpr>(Call))
    if (std::optional<Draft> Inlined = tryInlining(cast<CallExpr>(Call), Object, Arguments))
      return *Inlined;
  for (const auto &[Code, Value, Use, IsDivisor] : Arguments) {
    const ExprRef Passed = Use ? pass(Value, *Code, *Use) : Value;
    Result.add(IsDivisor ? ir::operation(ir::Expr::Divisor, Value->Ty, {Passed}) : Passed, Code);
  }
  if (Facts.LoadsPointers)
    followPointers(Call, Result);
  return Result;
}

Draft ExprReader::evaluateExtreme(const CallExpr &Code) {
  Functions.redirect(Code);
  Draft Result = draft(
      Code.getDirectCallee()->getName() == "min" ? ir::Expr::Minimum : ir::Expr::Maximum, Code);
  Result.Node.AddsChoice = true;
  for (const Expr *Operand : Code.arguments())
    Result.add(read(Operand), Operand);
  return Result;
}

Draft ExprReader::evaluateCudaAtomic(const CallExpr &Code) {
  const Expr *Pointer = Code.getArg(0);
  const ExprRef Place =
      finish(draft(ir::Expr::Element, Code).add(pointee(Pointer), Pointer), *Pointer);
  if (Place->Target && Place->Target->isWholeVariable()) {
    Place->Target->Var->Escapes = true;
    Place->Target->Var->IsResident = Place->Target->Var->IsOuter;
  }
  Draft Result = draft(ir::Expr::Opaque, Code);
  for (const Expr *Operand : llvm::drop_begin(Code.arguments()))
    Result.add(read(Operand), Operand);
  Result.Node.AddedCost = 16;
  return Result.add(touch(ir::operation(ir::Expr::Atomic, Place->Ty, {Place}), *Pointer,
                          {/*Reads=*/true, /*Writes=*/true}),
                    Pointer);
}

/// A kernel is no member of the class, and does not see its names.
void ExprReader::openMethod(const CallExpr &Code, const CXXMethodDecl &Method) {
  makePublic(Method, Source);
  const auto *Name = dyn_cast<DeclRefExpr>(Code.getCallee()->IgnoreParenImpCasts());
  if (Name && !Name->hasQualifier() && !isa<CXXOperatorCallExpr>(Code))
    Source.Text.replaceInKernel(
        Name->getLocation(),
        readType(Source.Ast->getCanonicalTagType(Method.getParent()), *Source.Ast).Name +
            (Name->hasExplicitTemplateArgs() ? "::template " : "::") + Method.getNameAsString());
}

/// In a template the same text may stand for several values.
static bool isSameInEachInstance(const CallExpr &Call, const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  bool IsSame = !Pattern;
  forEachNode(Pattern ? Pattern->getBody() : nullptr, [&](const Stmt &Node) {
    IsSame |= isa<CallExpr>(Node) && Node.getSourceRange() == Call.getSourceRange() &&
              !cast<Expr>(Node).isInstantiationDependent();
  });
  return IsSame;
}

Draft ExprReader::evaluateCall(const CallExpr &Code) {
  Draft Opaque = draft(ir::Expr::Opaque, Code);
  const FunctionDecl *Function = Code.getDirectCallee();
  if (!Function || isa<BinaryOperator>(Code.getCallee()->IgnoreParenImpCasts()))
    return evaluatePointerCall(Code);
  if (((!Callee || isSameInEachInstance(Code, *Callee)) &&
       Functions.foldLimit(Code, /*InKernel=*/!Callee)) ||
      evaluateNumberCall(Code, Opaque))
    return Opaque;
  if (isStandardExtreme(Code))
    return evaluateExtreme(Code);
  if (const Expr *Viewed = viewedObject(Code))
    return evaluateThroughView(Code, *Viewed);
  if (isCudaAtomic(*Function))
    return evaluateCudaAtomic(Code);
  if (const std::optional<Substitute> Own = substituteFor(Code, Source)) {
    passArguments(Own->Facts, Code, Opaque, Own->Stream);
    return Opaque;
  }
  ArrayRef<const Expr *> Arguments(Code.getArgs(), Code.getNumArgs());
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Code)) {
    Object = Member->getImplicitObjectArgument();
    if (const auto *Method = dyn_cast<MemberExpr>(Code.getCallee()->IgnoreParens()))
      spellImplicitObject(*Method);
  } else if (isa<CXXOperatorCallExpr>(Code) && isa<CXXMethodDecl>(Function) &&
             !Function->hasCXXExplicitFunctionObjectParameter()) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  const bool IsVirtual = isa<CXXMethodDecl>(Function) && cast<CXXMethodDecl>(Function)->isVirtual();
  if (IsVirtual && !reachesNamedFunction(Code)) {
    if (!Callee)
      openMethod(Code, cast<CXXMethodDecl>(*Function));
    return evaluateVirtualCall(Code, cast<CXXMethodDecl>(*Function));
  }
  const FunctionDecl &Target = boundCallee(Code);
  if (!Callee && isa<CXXMethodDecl>(Target))
    openMethod(Code, cast<CXXMethodDecl>(Target));
  Draft Result =
      evaluateArguments(Target, Code, isa<CXXMethodDecl>(Target) ? Object : nullptr, Arguments);
  if (isa<CXXDestructorDecl>(Function))
    destroy(cast<CXXMemberCallExpr>(Code).getObjectType(), Code, Result);
  if (IsVirtual)
    Functions.bindStatically(cast<CXXMemberCallExpr>(Code), /*InKernel=*/!Callee);
  return Result;
}

} // namespace acc2cuda::frontend
