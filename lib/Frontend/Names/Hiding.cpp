#include "Frontend/Names/Hiding.h"

#include "Source/Syntax.h"

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

static auto variablesIn(const DeclStmt &Declarations) {
  return llvm::map_range(llvm::make_filter_range(Declarations.decls(), llvm::IsaPred<VarDecl>),
                         [](const Decl *Item) { return cast<VarDecl>(Item); });
}

static void findHiding(const Stmt *Node, std::vector<const IdentifierInfo *> &Visible,
                       std::set<const VarDecl *> &Found) {
  // A lambda keeps its text, which no pass takes apart.
  if (!Node || isa<LambdaExpr>(Node))
    return;
  const auto *Declarations = dyn_cast<DeclStmt>(Node);
  const std::size_t Outside = Visible.size();
  if (Declarations)
    for (const VarDecl *Var : variablesIn(*Declarations)) {
      if (Var->getIdentifier() && !Var->isImplicit() && Var->hasLocalStorage() &&
          llvm::is_contained(Visible, Var->getIdentifier()))
        Found.insert(Var);
      Visible.push_back(Var->getIdentifier());
    }
  for (const Stmt *Child : Node->children())
    findHiding(Child, Visible, Found);
  if (!Declarations)
    Visible.resize(Outside);
}

std::set<const VarDecl *> findHidingVariables(const Stmt &Code) {
  std::set<const Decl *> Known;
  std::vector<const IdentifierInfo *> Visible;
  forEachNode(&Code, [&](const Stmt &Node) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Node))
      Known.insert(Declarations->decl_begin(), Declarations->decl_end());
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
      Known.insert(Lambda->getCallOperator()->param_begin(),
                   Lambda->getCallOperator()->param_end());
    const auto *Use = dyn_cast<DeclRefExpr>(&Node);
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    const ValueDecl *Named = Use ? Use->getDecl() : nullptr;
    if (Member && isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
      Named = Member->getMemberDecl();
    if (isa_and_present<VarDecl, FieldDecl>(Named) && Known.insert(Named).second)
      Visible.push_back(Named->getIdentifier());
  });
  std::set<const VarDecl *> Found;
  findHiding(&Code, Visible, Found);
  return Found;
}

} // namespace acc2cuda::frontend
