#include "Frontend/Functions/NarrowSubscripts.h"

#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool isNarrowAndSigned(QualType Ty, const ASTContext &Ast) {
  return Ty->isSignedIntegerType() && !Ty->isEnumeralType() && Ast.getIntWidth(Ty) < 32;
}

static bool comesFromNarrow(const Stmt *Node, const std::set<const VarDecl *> &Derived,
                            const ASTContext &Ast) {
  const auto *Code = dyn_cast_if_present<Expr>(Node);
  if (!Code || isa<ArraySubscriptExpr, MemberExpr>(Code) || Code->isEvaluatable(Ast))
    return false;
  if (isa<DeclRefExpr>(Code))
    return Derived.count(variableIn(Code)) != 0;
  const auto *Conversion = dyn_cast<CastExpr>(Code);
  const bool Narrows = Conversion && Conversion->getCastKind() == CK_IntegralCast;
  return ((Narrows || isa<CallExpr>(Code)) && isNarrowAndSigned(Code->getType(), Ast)) ||
         llvm::any_of(Code->children(),
                      [&](const Stmt *Child) { return comesFromNarrow(Child, Derived, Ast); });
}

static std::set<const VarDecl *> findDerived(const FunctionDecl &Definition) {
  const ASTContext &Ast = Definition.getASTContext();
  std::set<const VarDecl *> Derived;
  bool Grows = true;
  const auto Note = [&](const VarDecl *Var, const Expr *Value) {
    if (Var && Var->hasLocalStorage() && Var->getType()->isIntegerType() &&
        (isNarrowAndSigned(Var->getType(), Ast) || comesFromNarrow(Value, Derived, Ast)))
      Grows |= Derived.insert(Var).second;
  };
  for (const ParmVarDecl *Parameter : Definition.parameters())
    Note(Parameter, nullptr);
  while (std::exchange(Grows, false))
    forEachNode(Definition.getBody(), [&](const Stmt &Node) {
      if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
        for (const Decl *Item : Declarations->decls())
          if (const auto *Var = dyn_cast<VarDecl>(Item))
            Note(Var, Var->getInit());
      if (const auto *Store = dyn_cast<BinaryOperator>(&Node); Store && Store->isAssignmentOp())
        Note(variableIn(Store->getLHS()), Store->getRHS());
    });
  return Derived;
}

void shieldNarrowSubscripts(const FunctionDecl &Definition, Unit &Source,
                            std::set<SourceLocation> &Edited) {
  const std::set<const VarDecl *> Derived = findDerived(Definition);
  forEachNode(Definition.getBody(), [&](const Stmt &Node) {
    const auto *Sum = dyn_cast<BinaryOperator>(&Node);
    if (!isa<ArraySubscriptExpr>(Node) &&
        !(Sum && Sum->isAdditiveOp() && Sum->getType()->isPointerType()))
      return;
    for (const Stmt *Child : Node.children())
      if (const auto *Offset = cast<Expr>(Child); Offset->getType()->isIntegerType() &&
                                                  comesFromNarrow(Offset, Derived, *Source.Ast) &&
                                                  Source.Text.isUserCode(Offset->getBeginLoc()) &&
                                                  Edited.insert(Offset->getBeginLoc()).second)
        Source.Text.wrap(Offset->getSourceRange(), "acc2cuda::shielded(", ")");
  });
}

} // namespace acc2cuda::frontend
