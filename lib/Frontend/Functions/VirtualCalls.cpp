#include "Frontend/Functions/VirtualCalls.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

struct OverriderFinder : ConstDynamicRecursiveASTVisitor {
  explicit OverriderFinder(const CXXMethodDecl &Base) : Base(Base.getCanonicalDecl()) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool VisitCXXMethodDecl(const CXXMethodDecl *Other) override {
    if (llvm::is_contained(Other->overridden_methods(), Base))
      Found.push_back(Other);
    return true;
  }

  const CXXMethodDecl *Base;
  std::vector<const CXXMethodDecl *> Found;
};

} // namespace

bool reachesNamedFunction(const CallExpr &Call) {
  const auto *Name = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
  const auto *Named = cast<CXXMethodDecl>(Call.getDirectCallee());
  if (!Name || !Named->getIdentifier())
    return false;
  if (Name->hasQualifier())
    return true;
  const CXXMethodDecl *Target =
      Named->getDevirtualizedMethod(Name->getBase(), /*IsAppleKext=*/false);
  // An element of an array is exactly of the element type.
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Name->getBase()->IgnoreParenImpCasts());
      Element && !Target && Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType())
    Target = Named->getCorrespondingMethodInClass(Element->getType()->getAsCXXRecordDecl());
  return Target && Target->getCanonicalDecl() == Named->getCanonicalDecl();
}

std::vector<const CXXMethodDecl *> relativesOf(const CXXMethodDecl &Method) {
  OverriderFinder Finder(Method);
  Finder.TraverseDecl(Method.getASTContext().getTranslationUnitDecl());
  llvm::append_range(Finder.Found, Method.overridden_methods());
  return Finder.Found;
}

} // namespace acc2cuda::frontend
