#include "LowerC/ComplexLiterals.h"
#include "Frontend/Readers/Types.h"
#include "LowerC/ComplexClasses.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class Finder final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Finder(Unit &Source) : Source(Source) {}

  bool TraverseDecl(const Decl *Node) override {
    if (!Source.isOfUser(Node))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitImaginaryLiteral(const ImaginaryLiteral *Literal) override {
    const auto *Part = dyn_cast<FloatingLiteral>(Literal->getSubExpr());
    if (!Part)
      return true;
    const std::string Text = "acc2cuda::imaginary((" + Part->getType().getAsString() + ")" +
                             literal(APValue(Part->getValue())) + ")";
    Source.LateEdits.emplace_back([&Edited = Source.Text, Literal, Text] {
      Edited.replace(Literal->getSourceRange(), Text);
    });
    return true;
  }

private:
  Unit &Source;
};

} // namespace

void editComplexLiterals(Unit &Source) {
  if (hasComplexClasses(*Source.Ast))
    return;
  Finder(Source).TraverseDecl(Source.Ast->getTranslationUnitDecl());
  const SourceManager &Sources = Source.Text.sources();
  for (const Token &Seen : Source.Text.tokens())
    if (Seen.is(tok::kw__Complex) && Sources.isInSystemMacro(Seen.getLocation()))
      Source.Text.expand(Seen.getLocation());
}

} // namespace acc2cuda::frontend
