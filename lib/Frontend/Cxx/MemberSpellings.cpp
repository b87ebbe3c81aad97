#include "Frontend/Cxx/MemberSpellings.h"

#include "Frontend/Cxx/Members.h"
#include "Frontend/Readers/Types.h"
#include "Source/Syntax.h"

#include "clang/AST/ParentMapContext.h"

namespace acc2cuda::frontend {

using namespace clang;

static bool isInTemplate(const DynTypedNode &Node, ASTContext &Ast) {
  const auto *Function = Node.get<FunctionDecl>();
  return (Function && Function->getTemplateInstantiationPattern()) ||
         llvm::any_of(Ast.getParents(Node),
                      [&](const DynTypedNode &Parent) { return isInTemplate(Parent, Ast); });
}

bool nameStatically(const MemberExpr &Use, const VarDecl &Var, Unit &Source) {
  if (Use.isNonOdrUse() != NOUR_None)
    return true;
  if (Use.getBase()->HasSideEffects(*Source.Ast) || !Source.Text.isUserCode(Use.getBeginLoc()) ||
      isInTemplate(DynTypedNode::create(Use), *Source.Ast))
    return false;
  if (!Source.Again.expandMacrosAt({Use.getBeginLoc(), Use.getEndLoc()}))
    Source.Again.change(
        Source.Again.keepingLines(Source.Text.bytesOf(Use.getSourceRange()), "::" + fullName(Var)));
  return true;
}

static void findUses(const Stmt *Node, const FieldDecl &Field, const Unit &Source,
                     std::vector<const MemberExpr *> &Found) {
  if (!Node)
    return;
  const auto *Use = dyn_cast<MemberExpr>(Node);
  if (const Directive *Inner = Source.directiveAt(Node))
    findUses(&Inner->statement(), Field, Source, Found);
  else if (Use && Use->getMemberDecl() == &Field && memberVariable(*Use))
    Found.push_back(Use);
  else
    for (const Stmt *Child : Node->children())
      findUses(Child, Field, Source, Found);
}

bool nameThroughObject(const Directive *Construct, const FieldDecl &Field, Unit &Source) {
  std::vector<const MemberExpr *> Uses;
  for (const Directive &Written : Source.Directives)
    if (Written.is(Compute) && (!Construct || &Written == Construct))
      findUses(&Written.statement(), Field, Source, Uses);
  std::vector<SourceLocation> Places;
  for (const MemberExpr *Use : Uses)
    llvm::append_range(Places, std::array{Use->getBeginLoc(), Use->getEndLoc()});
  if (Source.Again.expandMacrosAt(Places))
    return true;
  for (const MemberExpr *Use : Uses) {
    const SourceLocation Name =
        Use->hasQualifier() ? Use->getQualifierLoc().getBeginLoc() : Use->getMemberLoc();
    Source.Again.change(Source.Again.keepingLines(
        Source.Text.bytesOf(Use->getSourceRange()),
        "(*this)." + Source.Text.original(Source.Text.bytesOf({Name, Use->getEndLoc()})).str()));
  }
  return !Uses.empty();
}

} // namespace acc2cuda::frontend
