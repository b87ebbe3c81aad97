#include "Frontend/Cxx/Constructors.h"

#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

#include <set>

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class AddressFinder {
public:
  bool isIn(const CXXMethodDecl &Method) {
    const FunctionDecl *Definition = nullptr;
    if (!Method.isDefined(Definition))
      return Method.isUserProvided() &&
             (Method.isUsed() || !Method.getTemplateInstantiationPattern());
    if (!Visited.insert(Definition).second)
      return false;
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition);
    const auto IsInMember = [&](const CXXCtorInitializer *Member) {
      return isIn(Member->getInit(), false);
    };
    return (Constructor && llvm::any_of(Constructor->inits(), IsInMember)) ||
           isIn(Definition->getBody(), true);
  }

private:
  /// \p IsValueOnly says that nothing keeps the place that \p Node names.
  bool isIn(const Stmt *Node, bool IsValueOnly) {
    if (!Node || isa<UnaryExprOrTypeTraitExpr>(Node))
      return false;
    if (isa<CXXThisExpr>(Node))
      return true;
    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
      return isIn(Default->getExpr(), IsValueOnly);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node);
        Element && Element->getBase()->IgnoreImpCasts()->getType()->isArrayType())
      return isIn(Element->getBase()->IgnoreImpCasts(), IsValueOnly) ||
             isIn(Element->getIdx(), true);
    if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
      const Expr *Object = Member->getBase()->IgnoreParenImpCasts();
      const auto *Method = dyn_cast<CXXMethodDecl>(Member->getMemberDecl());
      if (isa<CXXThisExpr>(Object))
        return Method ? Method->isVirtual() || isIn(*Method) : !IsValueOnly;
      return isIn(Member->getBase(), IsValueOnly && !Method);
    }
    return llvm::any_of(Node->children(), [&](const Stmt *Child) {
      return isIn(Child, takesOnlyValues(*Node, IsValueOnly));
    });
  }

  std::set<const FunctionDecl *> Visited;
};

} // namespace

static bool givesOutAddress(const RecordDecl &Class) {
  AddressFinder Finder;
  const auto GivesOut = [&](const Decl *Member) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Member);
    return Constructor && Finder.isIn(*Constructor);
  };
  return llvm::any_of(Class.decls(), [&](const Decl *Member) {
    const auto *Template = dyn_cast<FunctionTemplateDecl>(Member);
    return Template ? llvm::any_of(Template->specializations(), GivesOut) : GivesOut(Member);
  });
}

bool mayGiveOutAddress(QualType Ty) { return anyRecord(Ty, givesOutAddress); }

} // namespace acc2cuda::frontend
