#include "Source/Syntax.h"

#include "Frontend/Cxx/Members.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

void forEachNode(const Stmt *Root, llvm::function_ref<void(const Stmt &)> Visit) {
  if (!Root)
    return;
  Visit(*Root);
  for (const Stmt *Child : Root->children())
    forEachNode(Child, Visit);
}

const Stmt *findExit(const Stmt *Root, Stmt::StmtClass Kind) {
  if (!Root || isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Root) ||
      (isa<SwitchStmt>(Root) && Kind == Stmt::BreakStmtClass))
    return nullptr;
  if (Root->getStmtClass() == Kind)
    return Root;
  for (const Stmt *Child : Root->children())
    if (const Stmt *Found = findExit(Child, Kind))
      return Found;
  return nullptr;
}

const Expr *withoutWrapping(const Expr *Code) {
  const Expr *Inner = Code->IgnoreImplicit()->IgnoreParens();
  return Inner == Code ? Code : withoutWrapping(Inner);
}

const VarDecl *variableOf(const BindingDecl &Binding) {
  // The nodes belong to the one tree that the process has.
  static llvm::DenseMap<const BindingDecl *, VarDecl *> Made;
  const Expr *Part = Binding.getBinding();
  if (!Part || Part->isTypeDependent() || Part->refersToBitField())
    return nullptr;
  VarDecl *&Var = Made[&Binding];
  if (Var)
    return Var;
  ASTContext &Ast = Binding.getASTContext();
  auto *Whole = cast<VarDecl>(Binding.getDecomposedDecl());
  Var = VarDecl::Create(Ast, Whole->getDeclContext(), Binding.getLocation(), Binding.getLocation(),
                        Binding.getIdentifier(), Ast.getLValueReferenceType(Part->getType()),
                        nullptr, Whole->getStorageClass());
  if (Whole->getType()->isReferenceType())
    Var->setInit(Whole->getInit());
  return Var;
}

const VarDecl *variableIn(const Expr *Code) {
  const auto *Use = dyn_cast<DeclRefExpr>(withoutWrapping(Code));
  if (!Use)
    return memberVariable(*withoutWrapping(Code));
  const auto *Binding = dyn_cast<BindingDecl>(Use->getDecl());
  return Binding ? variableOf(*Binding) : dyn_cast<VarDecl>(Use->getDecl()->getCanonicalDecl());
}

bool mentions(const Stmt *Code, const VarDecl *Var) {
  bool Found = false;
  forEachNode(Code, [&](const Stmt &Node) {
    Found |= isa<DeclRefExpr, MemberExpr>(Node) && variableIn(cast<Expr>(&Node)) == Var;
  });
  return Found;
}

const Expr *storedBy(const Stmt &Node) {
  if (const auto *Store = dyn_cast<BinaryOperator>(&Node); Store && Store->isAssignmentOp())
    return Store->getLHS();
  const auto *Step = dyn_cast<UnaryOperator>(&Node);
  return Step && Step->isIncrementDecrementOp() ? Step->getSubExpr() : nullptr;
}

bool assignsTo(const Stmt &Code, const VarDecl &Var) {
  bool Found = false;
  forEachNode(&Code, [&](const Stmt &Node) {
    const Expr *Target = storedBy(Node);
    Found |= Target && variableIn(Target) == &Var;
  });
  return Found;
}

bool takesOnlyValues(const Stmt &Node, bool IsValueOnly) {
  const auto *Code = dyn_cast<Expr>(&Node);
  if (!Code)
    return !isa<DeclStmt, ReturnStmt, AsmStmt>(Node);
  if (const auto *Conversion = dyn_cast<CastExpr>(Code))
    return llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, Conversion->getCastKind());
  const auto *Unary = dyn_cast<UnaryOperator>(Code);
  const auto *Binary = dyn_cast<BinaryOperator>(Code);
  // In C++ the result of these is the operand itself.
  return ((Unary && Unary->isIncrementDecrementOp()) ||
          (Binary && (Binary->isAssignmentOp() || Binary->isCommaOp())) ||
          isa<ParenExpr, ConditionalOperator, FullExpr>(Code)) &&
         (IsValueOnly || !Code->isGLValue());
}

/// \p IsValueOnly says that nothing keeps the place that \p Node names.
static bool isAddressed(const Stmt *Node, const VarDecl *Var, bool IsValueOnly) {
  if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
    return false;
  if (const auto *Use = dyn_cast<DeclRefExpr>(Node))
    return !IsValueOnly && Use->getDecl()->getCanonicalDecl() == Var;
  return llvm::any_of(Node->children(), [&](const Stmt *Child) {
    return isAddressed(Child, Var, takesOnlyValues(*Node, IsValueOnly));
  });
}

bool isAddressed(const Stmt *Code, const VarDecl *Var) { return isAddressed(Code, Var, true); }

bool areSame(const Expr *First, const Expr *Second, const ASTContext &Ast) {
  llvm::FoldingSetNodeID One;
  llvm::FoldingSetNodeID Other;
  withoutWrapping(First)->Profile(One, Ast, true);
  withoutWrapping(Second)->Profile(Other, Ast, true);
  return One == Other && !First->HasSideEffects(Ast, false);
}

std::optional<std::int64_t> foldedValue(const Expr &Code, const ASTContext &Ast) {
  Expr::EvalResult Folded;
  return Code.getType()->isIntegralOrEnumerationType() && Code.EvaluateAsInt(Folded, Ast)
             ? Folded.Val.getInt().tryExtValue()
             : std::nullopt;
}

} // namespace acc2cuda::frontend
