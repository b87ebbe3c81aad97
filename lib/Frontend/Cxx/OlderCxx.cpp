#include "Frontend/Cxx/OlderCxx.h"

#include "Support/Words.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/TypeLoc.h"

namespace acc2cuda::frontend {

using namespace clang;

bool isOlderCxx(const Unit &Source) {
  return Source.Ast->getLangOpts().CPlusPlus && !Source.Ast->getLangOpts().CPlusPlus17;
}

bool isNewInStandardLibrary(StringRef Name) {
  return support::isOneOf(
      Name, "any apply as_const assoc_laguerre assoc_legendre beta byte cbegin cend clamp "
            "cyl_bessel_i cyl_bessel_j cyl_bessel_k cyl_neumann data destroy empty exchange "
            "exclusive_scan expint gcd hermite inclusive_scan index_sequence invoke laguerre "
            "launder lcm legendre make_unique negation optional quoted rbegin reduce rend "
            "riemann_zeta sample size sph_bessel sph_legendre sph_neumann string_view "
            "transform_reduce variant visit void_t");
}

namespace {

class Lowerer final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Lowerer(Unit &Source) : Source(Source) {}

  bool TraverseDecl(const Decl *Node) override {
    return !Source.isOfUser(Node) || ConstDynamicRecursiveASTVisitor::TraverseDecl(Node);
  }

  bool VisitFunctionProtoTypeLoc(FunctionProtoTypeLoc Use) override {
    const SourceRange List = Use.getExceptionSpecRange();
    if (Use.getTypePtr()->getExceptionSpecType() == EST_Dynamic && List.isValid() &&
        Edited.insert(List.getBegin()).second)
      Source.Text.replaceKeepingLines(List, "noexcept(false)");
    return true;
  }

private:
  Unit &Source;
  std::set<SourceLocation> Edited;
};

} // namespace

void lowerOlderCxx(Unit &Source) {
  if (!isOlderCxx(Source))
    return;
  Source.Text.respell(&Source.Ast->Idents.get("register"), "");
  Lowerer(Source).TraverseDecl(Source.Ast->getTranslationUnitDecl());
}

} // namespace acc2cuda::frontend
