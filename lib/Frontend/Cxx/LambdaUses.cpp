#include "Frontend/Cxx/LambdaUses.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class UseFinder final : public ConstDynamicRecursiveASTVisitor {
public:
  UseFinder(SourceLocation Start, const Unit &Source) : Start(Start), Source(Source) {}

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool TraverseLambdaExpr(const LambdaExpr *Code) override {
    const bool IsWanted = !Found.Code && Code->getLambdaClass()->getLocation() == Start;
    Found.Code = IsWanted ? Code : Found.Code;
    Found.HasNestedLambda |= Depth > 0;
    const llvm::SaveAndRestore Inside(Depth, Depth + (IsWanted || Depth > 0 ? 1 : 0));
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaExpr(Code) && !IsWanted;
  }

  bool TraverseLambdaCapture(const LambdaExpr *Code, const LambdaCapture *Capture,
                             const Expr *Init) override {
    // These initialisers stay where they are.
    if (Code == Found.Code)
      return true;
    if (Depth > 0 && Capture->capturesThis() && Capture->isExplicit())
      Found.Objects[Capture->getLocation()] = false;
    if (Capture->capturesVariable())
      note(*Capture->getCapturedVar(), /*IsEvaluated=*/true);
    return ConstDynamicRecursiveASTVisitor::TraverseLambdaCapture(Code, Capture, Init);
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Load) override {
    if (Depth > 0 && Load->getCastKind() == CK_LValueToRValue)
      Loaded.insert(Load->getSubExpr()->IgnoreParens());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    if (Depth > 0 && Loaded.count(Use) == 0)
      Found.Addressed.insert(Use->getDecl());
    if (Depth > 0 && isa<FunctionDecl>(Use->getDecl()))
      Found.Functions.insert(Use->getDecl()->getCanonicalDecl());
    return isa<FunctionDecl, NonTypeTemplateParmDecl>(Use->getDecl()) ||
           note(*Use->getDecl(), Use->isNonOdrUse() != NOUR_Unevaluated);
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override { return note(*Use.getDecl(), false); }
  bool VisitTagTypeLoc(TagTypeLoc Use) override { return note(*Use.getDecl(), false); }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc Use) override {
    if (const auto *Name = dyn_cast<DeclRefExpr>(Use.getUnderlyingExpr()); Name && Depth > 0)
      Found.Inspected.insert(Name->getDecl());
    return true;
  }

  bool VisitCXXThisExpr(const CXXThisExpr *Object) override {
    return noteObject(!Object->isImplicit(), *Object, /*IsImplicit=*/false);
  }
  bool VisitMemberExpr(const MemberExpr *Use) override {
    return noteObject(Use->isImplicitAccess(), *Use);
  }
  bool VisitUnresolvedMemberExpr(const UnresolvedMemberExpr *Use) override {
    return noteObject(Use->isImplicitAccess(), *Use);
  }
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *Use) override {
    return noteObject(Use->isImplicitAccess(), *Use);
  }

  LambdaUses Found;

private:
  bool noteObject(bool Applies, const Expr &Use, bool IsImplicit = true) {
    if (Applies && Depth > 0)
      Found.Objects[Use.getBeginLoc()] = IsImplicit;
    return true;
  }

  bool note(const NamedDecl &Named, bool IsEvaluated) {
    if (Depth == 0 || !Named.getParentFunctionOrMethod() ||
        (Named.getDeclContext()->isRecord() && !isa<EnumConstantDecl>(Named)) ||
        !Source.isBefore(Named.getLocation(), Start))
      return true;
    Found.Locals[&Named] |= IsEvaluated;
    if (Depth > 1)
      Found.Nested.insert(&Named);
    return true;
  }

  SourceLocation Start;
  const Unit &Source;
  std::set<const Expr *> Loaded;
  /// How many lambdas are open, from the wanted one.
  int Depth = 0;
};

} // namespace

LambdaUses findUses(const CXXRecordDecl &Closure, const Unit &Source) {
  UseFinder Search(Closure.getLocation(), Source);
  Search.TraverseDecl(Source.Ast->getTranslationUnitDecl());
  return Search.Found;
}

} // namespace acc2cuda::frontend
