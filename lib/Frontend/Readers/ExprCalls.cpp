// What calls do to their arguments.
#include "Frontend/Functions/VirtualCalls.h"
#include "Frontend/Readers/ExprReader.h"
#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

/// Widens \p What to all that a callee may reach from it: its row, or else the whole object.
static void widen(ir::Place &What) {
  if (What.IsInsideElement || What.Subscripts.empty())
    return;
  // A row with a constant subscript may stand for the whole matrix.
  What.Subscripts.pop_back();
  What.IsAnywhere |= llvm::all_of(
      What.Subscripts, [](const ir::ExprRef &Index) { return Index->constant().has_value(); });
}

void ExprReader::pass(const Expr &Argument, const Located &What, const ArgumentUse &Use,
                      ir::Expr &Into) {
  if (Use.Keeps)
    leak(What, Argument, Into);
  ir::Access *Item = touch(What, Argument, false, Use.Writes, Into);
  if (!Item)
    return;
  // An argument that the callee ignores is still evaluated.
  Item->Reads = Use.Reads || !Use.Writes;
  Item->IsConditional = !Use.AlwaysWrites;
  Item->TakesAddress = true;
  if (!Use.StaysInElement)
    widen(Item->What);
}

/// Adds what the function does to anything but its arguments.
const FunctionFacts &ExprReader::require(const FunctionDecl &Function, SourceLocation Where,
                                         ir::Expr &Into) {
  const FunctionFacts &Facts = Functions.require(Function, Where);
  Callees.push_back(Function.getCanonicalDecl());
  Into.HasEffects |= Facts.HasEffects;
  Into.MayChoose |= userDefinition(Function, Source) != nullptr;
  if (Callee)
    return Facts;
  for (const GlobalUse &Use : Functions.globalsOf(Function)) {
    ir::Variable *Var = Names.useInRoutine(*Use.Var, Where);
    Var->Symbol = Use.Symbol;
    const bool IsPointer = Var->Ty.Kind == ir::Type::Pointer;
    llvm::append_range(Into.Accesses, (Var->Ty.isScalar() ? ir::name : ir::mention)(Var)->Accesses);
    ir::Access &Item = Into.Accesses.emplace_back();
    Item.What = {Var, IsPointer, {}, "", false, IsPointer || !Var->Ty.isScalar()};
    Item.Where = Source.Report.locate(Where);
    Item.Reads = Item.IsConditional = true;
    Item.Writes = Use.Writes;
    Item.TakesAddress = Item.What.IsAnywhere;
  }
  if (const Directive *Loop = routines().parallelLoopIn(Function, /*OfGangs=*/true))
    Source.Report.error(Where, "'" + Function.getNameAsString() + "' has a gang loop at line " +
                                   Twine(Source.Report.locate(Loop->Where).Line) +
                                   ", and so must be inlined, which this call cannot be");
  else if (routines().parallelLoopIn(Function))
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

void ExprReader::evaluateArguments(const FunctionDecl &Function, const Expr &Call,
                                   const Expr *Object, ArrayRef<const Expr *> Arguments,
                                   ir::Expr &Into) {
  if (Function.isTrivial()) {
    for (const Expr *Argument : Arguments)
      touch(locate(Argument, Into), *Argument, true, false, Into);
    if (Object && Object->getType()->isPointerType())
      touch(pointee(Object, Into), *Object, false, true, Into);
    else if (Object)
      touch(locate(Object, Into), *Object, false, true, Into);
    return;
  }
  const FunctionFacts &Facts = require(Function, Call.getExprLoc(), Into);
  Into.Cost += Facts.Cost;
  if (Facts.LoadsPointers && PointerLoad.isInvalid())
    PointerLoad = Call.getExprLoc();

  // All arguments are evaluated before the callee touches any, and its reads come first.
  ir::Expr During;
  const auto Pass = [&](const Expr *Argument, bool IsReference, ArgumentUse Use) {
    Use.StaysInElement |= IsReference && !Argument->getType()->isArrayType() && !Use.Keeps;
    pass(*Argument, IsReference ? locate(Argument, Into) : pointee(Argument, Into), Use, During);
  };
  if (Object)
    Pass(Object, !Object->getType()->isPointerType(), Facts.Object);
  for (const auto &[Position, Argument] : llvm::enumerate(Arguments)) {
    const bool IsReference = Position < Function.getNumParams() &&
                             Function.getParamDecl(Position)->getType()->isReferenceType();
    const auto Known = Facts.Arguments.find(Position);
    if (IsReference || Argument->getType()->isPointerType())
      Pass(Argument, IsReference,
           Known == Facts.Arguments.end() ? ArgumentUse{true, false} : Known->second);
    else if (const ir::ExprRef Value = include(Argument, Into);
             Facts.Divisors.count(Position) != 0 && !Value->constant())
      Into.Divisors.push_back(Value);
  }
  for (const bool Reads : {true, false})
    llvm::copy_if(During.Accesses, std::back_inserter(Into.Accesses),
                  [&](const ir::Access &Item) { return Item.Reads == Reads; });
  if (Facts.LoadsPointers)
    followPointers(Call, Into);
}

void ExprReader::evaluateExtreme(const CallExpr &Code, ir::Expr &Into) {
  Functions.redirect(Code);
  Into.MayChoose = true;
  const ir::ExprRef First = include(Code.getArg(0), Into);
  const ir::ExprRef Second = include(Code.getArg(1), Into);
  if (!Code.getType()->isIntegerType())
    return;
  ir::Expr Test;
  Test.Kind = ir::Expr::Less;
  Test.IsUnsigned = Code.getType()->isUnsignedIntegerType();
  Test.Operands = Code.getDirectCallee()->getName() == "min" ? std::vector{First, Second}
                                                             : std::vector{Second, First};
  Into.Kind = ir::Expr::Select;
  Into.Operands = {ir::share(std::move(Test)), First, Second};
}

/// A kernel is no member of the class, and does not see its names.
void ExprReader::openMethod(const CallExpr &Code, const CXXMethodDecl &Method) {
  Functions.makePublic(Method);
  const auto *Name = dyn_cast<DeclRefExpr>(Code.getCallee()->IgnoreParenImpCasts());
  if (Name && !Name->hasQualifier() && !isa<CXXOperatorCallExpr>(Code))
    Source.Text.replaceInKernel(
        Name->getLocation(),
        readType(Source.Ast->getCanonicalTagType(Method.getParent()), *Source.Ast).Name +
            "::" + Method.getNameAsString());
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

void ExprReader::evaluateCall(const CallExpr &Code, ir::Expr &Into) {
  const FunctionDecl *Function = Code.getDirectCallee();
  if (!Function || isa<BinaryOperator>(Code.getCallee()->IgnoreParenImpCasts())) {
    Source.Report.unsupported(Code.getExprLoc(), "a call through a pointer on the device");
    return;
  }
  if ((!Callee || isSameInEachInstance(Code, *Callee)) &&
      Functions.foldLimit(Code, /*InKernel=*/!Callee))
    return;
  if (evaluateNumberCall(Code, Into))
    return;
  if (isStandardExtreme(Code)) {
    evaluateExtreme(Code, Into);
    return;
  }
  ArrayRef<const Expr *> Arguments(Code.getArgs(), Code.getNumArgs());
  const Expr *Object = nullptr;
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Code)) {
    Object = Member->getImplicitObjectArgument();
    if (const auto *Method = dyn_cast<MemberExpr>(Code.getCallee()->IgnoreParens()))
      spellImplicitObject(*Method);
    if (isa<CXXDestructorDecl>(Function))
      destroy(Member->getObjectType(), Code, Into);
  } else if (isa<CXXOperatorCallExpr>(Code) && isa<CXXMethodDecl>(Function) &&
             !Function->hasCXXExplicitFunctionObjectParameter()) {
    Object = Arguments.front();
    Arguments = Arguments.drop_front();
  }
  const bool IsVirtual = isa<CXXMethodDecl>(Function) && cast<CXXMethodDecl>(Function)->isVirtual();
  if (IsVirtual && !reachesNamedFunction(Code)) {
    Source.Report.error(Code.getExprLoc(),
                        "the target of this virtual call must be known on the device; make the "
                        "function or its class 'final', or qualify its name");
    return;
  }
  const FunctionDecl &Target = boundCallee(Code);
  if (!Callee && isa<CXXMethodDecl>(Target))
    openMethod(Code, cast<CXXMethodDecl>(Target));
  evaluateArguments(Target, Code, isa<CXXMethodDecl>(Target) ? Object : nullptr, Arguments, Into);
  if (IsVirtual)
    Functions.bindStatically(cast<CXXMemberCallExpr>(Code), /*InKernel=*/!Callee);
}

} // namespace acc2cuda::frontend
