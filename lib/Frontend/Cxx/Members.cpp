#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/Containers.h"
#include "clang/AST/ASTContext.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

/// The classes from that of `this` down to a base, which tell two copies of the base apart.
using BasePath = std::vector<const CXXRecordDecl *>;

/// The nodes belong to the tree that is being read.
struct MadeVariables {
  static MadeVariables &get() {
    static MadeVariables Made;
    return Made;
  }

  /// By the member or the container, which is null for `this`, by the type and by the base.
  std::map<std::tuple<const ValueDecl *, const void *, BasePath>, const VarDecl *> ByOrigin;
  llvm::DenseMap<const VarDecl *, const ValueDecl *> Origins;
  llvm::DenseMap<const VarDecl *, const MemberExpr *> LatestUses;
};

} // namespace

static const VarDecl *variableFor(ASTContext &Ast, const ValueDecl *Origin, const std::string &Name,
                                  QualType Ty, const BasePath &Path = {}) {
  const VarDecl *&Known =
      MadeVariables::get().ByOrigin[{Origin, Ty.getCanonicalType().getAsOpaquePtr(), Path}];
  if (Known)
    return Known;
  VarDecl *New = VarDecl::Create(Ast, Ast.getTranslationUnitDecl(), {}, {}, &Ast.Idents.get(Name),
                                 Ty, nullptr, SC_Extern);
  New->setImplicit();
  MadeVariables::get().Origins[New] = Origin;
  return Known = New;
}

void forgetMembers() { MadeVariables::get() = MadeVariables(); }

static const ValueDecl *originOf(const VarDecl &Var) {
  return MadeVariables::get().Origins.lookup(&Var);
}

static BasePath pathOf(const Expr &Object) {
  const auto *Cast = dyn_cast<CastExpr>(Object.IgnoreParens());
  if (!Cast)
    return {Object.getType()->getPointeeCXXRecordDecl()};
  BasePath Path = pathOf(*Cast->getSubExpr());
  for (const CXXBaseSpecifier *Base : Cast->path()) {
    // All the ways to a virtual base lead to the same object.
    if (Base->isVirtual())
      Path = {Path.front(), nullptr};
    Path.push_back(Base->getType()->getAsCXXRecordDecl());
  }
  return Path;
}

const VarDecl *memberVariable(const Expr &Code) {
  if (isa<CXXThisExpr>(Code))
    return variableFor(Code.getType()->getPointeeCXXRecordDecl()->getASTContext(), nullptr, "self",
                       Code.getType());
  const auto *Member = dyn_cast<MemberExpr>(&Code);
  const auto *Field = Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field || !Field->getIdentifier() || Field->isBitField() ||
      !isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    return nullptr;
  ASTContext &Ast = Field->getASTContext();
  const VarDecl *Var =
      variableFor(Ast, Field, Field->getNameAsString(), Ast.getLValueReferenceType(Code.getType()),
                  pathOf(*Member->getBase()));
  MadeVariables::get().LatestUses[Var] = Member;
  return Var;
}

std::string throughThis(const VarDecl &Var, const SourceText &Text) {
  const MemberExpr *Use = MadeVariables::get().LatestUses.lookup(&Var);
  return "this->" + Text.tokensOf(Use->getQualifierLoc().getSourceRange()) + Var.getNameAsString();
}

const VarDecl &elementsOf(const VarDecl &Container) {
  ASTContext &Ast = Container.getASTContext();
  return *variableFor(Ast, &Container, Container.getNameAsString() + "_data",
                      Ast.getPointerType(elementOfContainer(Container.getType())));
}

const VarDecl &sizeOfContainer(const VarDecl &Container) {
  ASTContext &Ast = Container.getASTContext();
  return *variableFor(Ast, &Container, Container.getNameAsString() + "_size",
                      Ast.UnsignedLongTy.withConst());
}

const FieldDecl *fieldOf(const VarDecl &Var) {
  return dyn_cast_if_present<FieldDecl>(originOf(Var));
}

const VarDecl *containerOf(const VarDecl &Var) {
  return dyn_cast_if_present<VarDecl>(originOf(Var));
}

bool standsForThis(const VarDecl &Var) {
  return MadeVariables::get().Origins.contains(&Var) && !originOf(Var);
}

bool isFlexible(const FieldDecl *Field) {
  if (!Field)
    return false;
  const RecordDecl *Inner = Field->getType()->getAsRecordDecl();
  return (Inner && Inner->hasFlexibleArrayMember()) ||
         (Field->getType()->isArrayType() && !Field->getParent()->isUnion() &&
          Decl::isFlexibleArrayMemberLike(
              Field->getASTContext(), Field, Field->getType(),
              LangOptions::StrictFlexArraysLevelKind::OneZeroOrIncomplete,
              /*IgnoreTemplateOrMacroSubstitution=*/true));
}

} // namespace acc2cuda::frontend
