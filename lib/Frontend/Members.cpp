#include "Frontend/Members.h"
#include "clang/AST/ASTContext.h"

namespace acc2cuda::frontend {

using namespace clang;

/// By the member, which is null for `this`, and the type that it has in the function.
using MadeVariables = std::map<std::pair<const FieldDecl *, const void *>, const VarDecl *>;

/// The nodes belong to the one tree that the process has.
static MadeVariables &madeVariables() {
  static MadeVariables Made;
  return Made;
}

static const VarDecl *variableFor(const Decl &Origin, const FieldDecl *Field, QualType Ty) {
  const VarDecl *&Known = madeVariables()[{Field, Ty.getCanonicalType().getAsOpaquePtr()}];
  if (Known)
    return Known;
  ASTContext &Ast = Origin.getASTContext();
  VarDecl *New = VarDecl::Create(Ast, Ast.getTranslationUnitDecl(), {}, {},
                                 Field ? Field->getIdentifier() : &Ast.Idents.get("self"),
                                 Field ? Ast.getLValueReferenceType(Ty) : Ty, nullptr, SC_Extern);
  New->setImplicit();
  return Known = New;
}

const VarDecl *memberVariable(const Expr &Code) {
  if (isa<CXXThisExpr>(Code))
    return variableFor(*Code.getType()->getPointeeCXXRecordDecl(), nullptr, Code.getType());
  const auto *Member = dyn_cast<MemberExpr>(&Code);
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || !Field->getIdentifier() || Field->isBitField() ||
      !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    return nullptr;
  return variableFor(*Field, Field, Code.getType());
}

const FieldDecl *fieldOf(const VarDecl &Var) {
  for (const auto &[Key, Made] : madeVariables())
    if (Made == &Var)
      return Key.first;
  return nullptr;
}

bool standsForThis(const VarDecl &Var) {
  return llvm::any_of(madeVariables(),
                      [&](const auto &Item) { return Item.second == &Var && !Item.first.first; });
}

} // namespace acc2cuda::frontend
