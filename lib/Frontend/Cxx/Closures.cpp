#include "Frontend/Cxx/Closures.h"
#include "Frontend/Cxx/Members.h"
#include "Source/Syntax.h"

using namespace clang;

namespace acc2cuda::frontend {

const CXXRecordDecl *passedLambda(QualType Ty, const Directive &Construct) {
  const CXXRecordDecl *Class = Ty.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Class || !Class->isLambda() || !Construct.Pattern)
    return nullptr;
  const DeclContext *Scope = Class->getDeclContext();
  const bool IsAtHand = Scope->Encloses(Construct.Function) &&
                        (Scope->isFunctionOrMethod() || Class->getLocation() < Construct.Where);
  return IsAtHand ? nullptr : Class;
}

bool isCaptured(const VarDecl &Var, const FunctionDecl &Home) {
  return Var.isLocalVarDeclOrParm() && !Var.getDeclContext()->Encloses(&Home);
}

std::vector<const VarDecl *> capturesOf(const CXXRecordDecl &Lambda) {
  llvm::SetVector<const VarDecl *> Found;
  for (const LambdaCapture &Capture : Lambda.captures())
    if (Capture.capturesVariable())
      Found.insert(cast<VarDecl>(Capture.getCapturedVar()));
  forEachNode(Lambda.getLambdaCallOperator()->getBody(), [&](const Stmt &Node) {
    if (const VarDecl *Member = isa<MemberExpr>(Node) ? memberVariable(cast<Expr>(Node)) : nullptr)
      Found.insert(Member);
  });
  return {Found.begin(), Found.end()};
}

bool isCopiedInto(const CXXRecordDecl &Lambda, const VarDecl &Var) {
  return llvm::any_of(Lambda.captures(), [&](const LambdaCapture &Capture) {
    return Capture.getCaptureKind() == LCK_ByCopy && Capture.getCapturedVar() == &Var;
  });
}

static bool isRepeatable(const LambdaCapture &Capture) {
  const auto *Var =
      Capture.capturesVariable() ? dyn_cast<VarDecl>(Capture.getCapturedVar()) : nullptr;
  if (!Var)
    return Capture.getCaptureKind() == LCK_This;
  return !Var->isInitCapture() && (Capture.getCaptureKind() == LCK_ByRef ||
                                   !Var->getType().getNonReferenceType()->isArrayType());
}

static bool canExpose(const CXXRecordDecl &Lambda, const Unit &Source) {
  // The instances of a template would share one number.
  for (const DeclContext *Scope = Lambda.getParent(); Scope; Scope = Scope->getParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope);
        Function && Function->isTemplateInstantiation())
      return false;
  const CXXMethodDecl &Call = *Lambda.getLambdaCallOperator();
  int WholeObjects = 0;
  forEachNode(Call.getBody(), [&](const Stmt &Node) {
    WholeObjects += isa<CXXThisExpr>(Node) ? 1 : 0;
    WholeObjects -= isa<MemberExpr>(Node) && memberVariable(cast<Expr>(Node)) ? 1 : 0;
  });
  return Source.Text.isUserCode(Lambda.getLocation()) && Call.isConst() && WholeObjects == 0 &&
         Lambda.getLambdaExplicitTemplateParameters().empty() &&
         llvm::all_of(Lambda.captures(), isRepeatable);
}

unsigned exposeClosure(const CXXRecordDecl &Lambda, Unit &Source) {
  if (!canExpose(Lambda, Source))
    return 0;
  const auto [Entry, IsNew] = Source.Closures.emplace(&Lambda, Source.Closures.size() + 1);
  if (!IsNew)
    return Entry->second;
  std::string Arguments;
  for (const VarDecl *Var : capturesOf(Lambda)) {
    Arguments += std::string(isCopiedInto(Lambda, *Var) ? ", acc2cuda::byCopy("
                                                        : ", acc2cuda::byReference(") +
                 (fieldOf(*Var) ? throughThis(*Var, Source.Text) : Var->getNameAsString()) + ")";
  }
  Source.LateEdits.emplace_back([&Text = Source.Text, &Lambda, Arguments, Number = Entry->second] {
    Text.wrap({Lambda.getLocation(), Lambda.getLambdaCallOperator()->getBody()->getEndLoc()},
              "acc2cuda::closure<" + std::to_string(Number) + ">(", Arguments + ")");
  });
  return Entry->second;
}

} // namespace acc2cuda::frontend
