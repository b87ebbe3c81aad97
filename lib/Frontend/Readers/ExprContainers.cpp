// Elements of the standard's containers.
#include "Frontend/Cxx/Containers.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/Owners.h"
#include "Frontend/Readers/ExprReader.h"
#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

const VarDecl *ExprReader::outerContainer(const Expr &Object) const {
  const VarDecl *Var = Callee ? nullptr : variableIn(&Object);
  if (!Var || elementOfContainer(Var->getType()).isNull())
    return nullptr;
  // Its copies are whole objects.
  for (const Directive &Written : Source.Directives)
    for (const ClauseKind Kind : {ClauseKind::FirstPrivate, ClauseKind::Reduction})
      if (!Written.isTemplated() && llvm::any_of(Written.items(Kind), [&](const DataItem *Item) {
            return Item->root() == Var;
          }))
        return nullptr;
  if (!Names.isLocal(*Var))
    return Var;
  // A parameter of an inlined function may stand for it.
  for (const auto &[Declared, Entry] : Names.outers())
    if (Entry.Var == Names.use(*Var, {}))
      return Declared;
  return nullptr;
}

bool ExprReader::takesContainerCall(const Expr &Code) const {
  const std::optional<ContainerCall> Call = matchContainerCall(Code);
  return Call && (outerContainer(*Call->Object) || (isStandardArray(Call->Object->getType()) &&
                                                    Call->Kind == ContainerCall::Element));
}

/// The element, or the variable that holds the result of `data()` or `size()`.
Draft ExprReader::locateInContainer(const Expr &Code) {
  const ContainerCall Call = *matchContainerCall(Code);
  const VarDecl *Container = outerContainer(*Call.Object);
  if (!Container) {
    Draft Element = draft(ir::Expr::Member, Code).add(locate(Call.Object));
    Element.add(read(Call.Index), Call.Index);
    Functions.openArray(*Call.Object);
    return Element;
  }
  const bool IsSize = Call.Kind == ContainerCall::Size;
  const bool IsQualified = isa<DeclRefExpr>(Call.Object->IgnoreParenImpCasts()) &&
                           cast<DeclRefExpr>(Call.Object->IgnoreParenImpCasts())->hasQualifier();
  ir::Variable *Var = Names.use(IsSize ? sizeOfContainer(*Container) : elementsOf(*Container),
                                Code.getExprLoc(), IsQualified || Names.IsInlining);
  Source.Text.replaceInKernel((Call.Index ? Call.Object : &Code)->getSourceRange(), Var->Name);
  Draft Result = draft(ir::Expr::Element, Code);
  if (Call.Index)
    return Result.add(ir::name(Var), Call.Object).add(read(Call.Index), Call.Index);
  Result.Node = *ir::variable(Var);
  return Result;
}

void ExprReader::openRange(const Stmt &Node) {
  const auto *Loop = dyn_cast<CXXForRangeStmt>(&Node);
  if (Loop && isVector(Loop->getRangeInit()->getType()))
    Functions.openOwner(*Loop->getRangeInit(), "rangeOf");
}

/// A reference or a pointer that the call gives may lead anywhere.
Draft ExprReader::evaluateThroughView(const CallExpr &Code, const Expr &Object) {
  const VarDecl *Var = variableIn(&Object);
  // A range-based `for` has variables that the text does not show.
  const bool IsShown = !Var || !Var->isImplicit() || !Var->isLocalVarDecl();
  const bool IsArrow = Object.getType()->isPointerType();
  if (IsShown)
    Functions.openOwner(Object, "opened");
  const auto *Method = dyn_cast<CXXMethodDecl>(Code.getDirectCallee());
  const bool Moves = Method && !Method->isConst() && isVectorIterator(Object.getType());
  for (const Expr *Operand : Code.arguments())
    if (isVectorIterator(Operand->getType()))
      Source.ReachedFields.insert(*Operand->getType()->getAsRecordDecl()->field_begin());
  Draft Result = draft(ir::Expr::Opaque, Code);
  Result.add(touch(IsArrow ? pointee(&Object) : locate(&Object), Object,
                   {/*Reads=*/true, Moves, /*TakesAddress=*/true}),
             &Object);
  for (const Expr *Argument : Code.arguments())
    if (Argument != &Object)
      Result.add(Argument->isGLValue() ? touch(locate(Argument), *Argument, {/*Reads=*/true})
                                       : read(Argument),
                 Argument);
  PointerLoad = PointerLoad.isValid() ? PointerLoad : Code.getExprLoc();
  return Result;
}

} // namespace acc2cuda::frontend
