#include "Frontend/Host/CallsInRow.h"

#include "Frontend/Host/Interludes.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "llvm/ADT/StringSet.h"

namespace acc2cuda::frontend {

using namespace clang;

/// A number, or a pointer to numbers or to rows of them.
static bool canBeAnnounced(QualType Ty) {
  if (!Ty->isPointerType())
    return isPlainNumber(Ty);
  const Type *Element = Ty->getPointeeType()->getBaseElementTypeUnsafe();
  return !Ty->isVariablyModifiedType() && !Ty.isVolatileQualified() &&
         !Ty->getPointeeType().isVolatileQualified() &&
         (Element->isCharType() || isPlainNumber(QualType(Element, 0)));
}

/// Whether the linker keeps this very definition, and its only work is a compute construct.
static bool isOneRegion(const FunctionDecl &Function, const Unit &Source) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Function.getBody());
  const Directive *Last =
      Body && !Body->body_empty() ? Source.directiveAt(Body->body_back()) : nullptr;
  const auto DeclaresIndices = [](const Stmt *Node) {
    return isa<DeclStmt>(Node) && llvm::all_of(cast<DeclStmt>(Node)->decls(), [](const Decl *Item) {
             const auto *Var = dyn_cast<VarDecl>(Item);
             return Var && Var->hasLocalStorage() && !Var->hasInit() && !Var->hasAttrs() &&
                    isPlainNumber(Var->getType());
           });
  };
  return Last && Last->is(Compute) && !Function.isWeak() && !Function.isVariadic() &&
         !(Function.isInlined() && Function.isExternallyVisible()) &&
         Function.getTemplatedKind() == FunctionDecl::TK_NonTemplate &&
         Function.getLexicalDeclContext() == Function.getDeclContext() &&
         llvm::all_of(llvm::drop_end(Body->body()), DeclaresIndices) &&
         llvm::all_of(Function.parameters(), [&](const ParmVarDecl *Parameter) {
           return Parameter->getIdentifier() && canBeAnnounced(Parameter->getType()) &&
                  !Parameter->getOriginalType()->isVariablyModifiedType() &&
                  !assignsTo(*Body, *Parameter) && !isAddressed(Body, Parameter);
         });
}

/// Whether it can be computed twice, and earlier, if no variable in it changes.
static bool isPure(const Stmt &Node) {
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  const auto *Unary = dyn_cast<UnaryOperator>(&Node);
  const auto *Cast = dyn_cast<CastExpr>(&Node);
  const bool IsPlain =
      isa<DeclRefExpr, ParenExpr, IntegerLiteral, FloatingLiteral>(Node) ||
      (Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul)) ||
      (Unary && Unary->getOpcode() == UO_Minus) ||
      (Cast && llvm::is_contained({CK_LValueToRValue, CK_NoOp, CK_ArrayToPointerDecay, CK_BitCast,
                                   CK_IntegralCast, CK_FloatingCast, CK_IntegralToFloating},
                                  Cast->getCastKind()));
  return IsPlain && llvm::all_of(Node.children(), [](const Stmt *Part) { return isPure(*Part); });
}

static llvm::StringSet<> ownNamesOf(const FunctionDecl &Function) {
  llvm::StringSet<> Names;
  for (const ParmVarDecl *Parameter : Function.parameters())
    Names.insert(Parameter->getName());
  forEachNode(Function.getBody(), [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Item : Declarations->decls())
        if (const auto *Var = dyn_cast<VarDecl>(Item); Var && Var->getIdentifier())
          Names.insert(Var->getName());
  });
  return Names;
}

/// The words that may name something outside the function.
static llvm::StringSet<> outerNamesOf(const FunctionDecl &Function, const Unit &Source) {
  const llvm::StringSet<> Own = ownNamesOf(Function);
  const std::string Words = Source.Text.spellingsOf(Function.getSourceRange());
  llvm::StringSet<> Names;
  for (const StringRef Word : llvm::split(Words, ' '))
    if (!Own.contains(Word) && Word != Function.getNameAsString())
      Names.insert(Word);
  forEachNode(Function.getBody(), [&](const Stmt &Node) {
    if (const auto *Use = dyn_cast<DeclRefExpr>(&Node);
        Use && Use->getDecl()->isDefinedOutsideFunctionOrMethod())
      Names.insert(Use->getDecl()->getNameAsString());
  });
  return Names;
}

/// Whether the text of \p Guest has the same meaning in \p Host.
static bool canMove(const FunctionDecl &Guest, const FunctionDecl &Host, const Unit &Source) {
  if (&Guest == &Host)
    return true;
  if (Guest.getLexicalDeclContext() != Host.getLexicalDeclContext() ||
      !Source.Text.sources().isWrittenInSameFile(Guest.getBeginLoc(), Host.getBeginLoc()))
    return false;
  const bool IsLater = Source.isBefore(Host.getBeginLoc(), Guest.getBeginLoc());
  const FunctionDecl &First = IsLater ? Host : Guest;
  const FunctionDecl &Last = IsLater ? Guest : Host;
  const auto IsBetween = [&](SourceLocation Where) {
    return Source.isBefore(First.getBeginLoc(), Where) && Source.isBefore(Where, Last.getEndLoc());
  };
  const llvm::StringSet<> Outer = outerNamesOf(Guest, Source);
  for (const Decl *Item = &First; Item != &Last; Item = Item->getNextDeclInContext()) {
    const auto *Named = dyn_cast_if_present<DeclaratorDecl>(Item);
    if (!Named || !Named->getIdentifier() ||
        (!Named->isImplicit() && Outer.contains(Named->getName())))
      return false;
  }
  return llvm::none_of(Source.OtherPragmas, IsBetween) &&
         llvm::none_of(Source.MacroChanges,
                       [&](const MacroChange &Change) { return IsBetween(Change.Where); }) &&
         llvm::none_of(ownNamesOf(Host),
                       [&](const auto &Name) { return Outer.contains(Name.getKey()); });
}

unsigned CallsInRow::numberOf(const Expr &Argument) {
  const auto Known = llvm::find_if(
      Arguments, [&](const Expr *Other) { return areSame(Other, &Argument, *Source.Ast); });
  const auto Number = static_cast<unsigned>(Known - Arguments.begin());
  if (Known == Arguments.end())
    Arguments.push_back(&Argument);
  return Number;
}

void CallsInRow::add(const Stmt &Node, ir::HostStmt &Read) {
  const auto *Call = dyn_cast<CallExpr>(&Node);
  const FunctionDecl *Callee = Call && Read.Kind == ir::HostStmt::Call && Read.CanBeSurrounded
                                   ? Call->getDirectCallee()->getDefinition()
                                   : nullptr;
  const auto Passes = [](const Expr *Argument, const ParmVarDecl *Parameter) {
    return isPure(*Argument) && Argument->getType().getCanonicalType().getUnqualifiedType() ==
                                    Parameter->getType().getCanonicalType().getUnqualifiedType();
  };
  if (!Callee || !isOneRegion(*Callee, Source) ||
      !llvm::equal(Call->arguments(), Callee->parameters(), Passes) ||
      llvm::any_of(Earlier,
                   [&](const FunctionDecl *Host) { return !canMove(*Callee, *Host, Source); })) {
    Earlier.clear();
    Arguments.clear();
    return;
  }
  Earlier.insert(Callee);
  Read.CanBeJoined = true;
  for (const Expr *Argument : Call->arguments()) {
    Read.Arguments.push_back(numberOf(*Argument));
    forEachNode(Argument, [&](const Stmt &Part) {
      if (const VarDecl *Var = isa<DeclRefExpr>(Part) ? variableIn(cast<Expr>(&Part)) : nullptr)
        Read.Names.push_back(Source.Text.nameOf(*Var));
    });
  }
  ir::Function &Known = *Read.Callee;
  Known.Parameters.clear();
  Known.Locals.clear();
  for (const ParmVarDecl *Parameter : Callee->parameters())
    Known.Parameters.emplace_back(Source.Text.nameOf(*Parameter),
                                  readType(Parameter->getType().getCanonicalType(), *Source.Ast));
  for (const Stmt *Part : llvm::drop_end(cast<CompoundStmt>(Callee->getBody())->body()))
    for (const Decl *Item : cast<DeclStmt>(Part)->decls())
      Known.Locals.push_back(Source.Text.nameOf(*cast<VarDecl>(Item)));
}

} // namespace acc2cuda::frontend
