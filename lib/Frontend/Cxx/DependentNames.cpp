#include "Frontend/Cxx/DependentNames.h"

#include "Frontend/Cxx/LateTypes.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class DependentNames final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit DependentNames(Unit &Source) : Source(Source) {}

  bool TraverseStmt(const Stmt *Node) override {
    const Directive *Inner = Source.directiveAt(Node);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(Inner ? &Inner->statement() : Node);
  }

  bool TraverseNestedNameSpecifierLoc(NestedNameSpecifierLoc Scope) override {
    if (Scope && Scope.getAsTypeLoc())
      ScopeEnds.insert(Scope.getAsTypeLoc().getEndLoc());
    return ConstDynamicRecursiveASTVisitor::TraverseNestedNameSpecifierLoc(Scope);
  }

  bool VisitMemberExpr(const MemberExpr *Use) override {
    if (Use->hasExplicitTemplateArgs() && !Use->hasTemplateKeyword() &&
        (!Use->isImplicitAccess() || Use->hasQualifier()))
      prefix(Use->getMemberLoc(), "template ");
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    if (Use->hasExplicitTemplateArgs() && !Use->hasTemplateKeyword() &&
        isLate(Use->getQualifierLoc()))
      prefix(Use->getLocation(), "template ");
    return true;
  }

  bool VisitTagTypeLoc(TagTypeLoc Use) override { return markType(Use); }
  bool VisitTypedefTypeLoc(TypedefTypeLoc Use) override { return markType(Use); }
  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc Use) override {
    if (Use.getTemplateKeywordLoc().isInvalid() && isLate(Use.getQualifierLoc()))
      prefix(Use.getTemplateNameLoc(), "template ");
    return markType(Use);
  }

private:
  static bool isLate(NestedNameSpecifierLoc Scope) {
    return Scope && Scope.getAsTypeLoc() && !lateSpelling(Scope.getAsTypeLoc().getType()).empty();
  }

  /// What stands before a `::` is known to be a type.
  template <typename Name> bool markType(Name Use) {
    if (Use.getElaboratedKeywordLoc().isInvalid() && isLate(Use.getQualifierLoc()) &&
        ScopeEnds.count(Use.getEndLoc()) == 0)
      prefix(Use.getBeginLoc(), "typename ");
    return true;
  }

  void prefix(SourceLocation Where, const char *Keyword) {
    if (Source.GivenKeyword.insert(Where).second)
      Source.Text.wrap(Where, Keyword, "");
  }

  Unit &Source;
  std::set<SourceLocation> ScopeEnds;
};

} // namespace

void markDependentNames(const Stmt &Code, Unit &Source) {
  if (!Source.LateTags.empty())
    DependentNames(Source).TraverseStmt(&Code);
}

} // namespace acc2cuda::frontend
