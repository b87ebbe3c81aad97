#include "Frontend/Cxx/MemberUses.h"

#include "Frontend/Cxx/Members.h"

namespace acc2cuda::frontend {

using namespace clang;

bool MemberUses::Parts::includes(const FieldDecl &Field) const {
  const auto *Owner = dyn_cast<CXXRecordDecl>(Field.getParent());
  return Fields.count(&Field) != 0 || llvm::any_of(Objects, [&](const CXXRecordDecl *Class) {
           return Owner && (Class == Owner || Class->isDerivedFrom(Owner));
         });
}

void MemberUses::visitCall(const FunctionDecl *Callee, const Stmt &Call) {
  const FunctionDecl *Definition = nullptr;
  if (Callee && !Callee->isTrivial() && Callee->hasBody(Definition)) {
    if (!Visited.insert(Definition).second)
      return;
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Definition))
      for (const CXXCtorInitializer *Member : Constructor->inits())
        visit(Member->getInit(), false);
    visit(Definition->getBody(), false);
    return;
  }
  // A plain copy, or a function from elsewhere, may use all of each object that it is given.
  for (const Stmt *Child : Call.children()) {
    const auto *Argument = cast<Expr>(Child);
    if (const auto *Method = dyn_cast<MemberExpr>(Argument);
        Method && isa<CXXMethodDecl>(Method->getMemberDecl()))
      Argument = Method->getBase();
    const auto ObjectOf = [](QualType Ty) {
      return Ty->isPointerType() ? Ty->getPointeeType() : Ty;
    };
    const CXXRecordDecl *Class =
        ObjectOf(Argument->IgnoreParenCasts()->getType())->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition())
      continue;
    Used.Objects.insert(Class->getDefinition());
    if (!ObjectOf(Argument->getType()).isConstQualified())
      Changed.Objects.insert(Class->getDefinition());
  }
}

void MemberUses::visit(const Stmt *Node, bool IsInRegion, bool IsLoaded) {
  if (!Node)
    return;
  if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    if (Field && !(IsInRegion && memberVariable(*Member))) {
      Used.Fields.insert(Field);
      if (!IsLoaded && !Member->getType().isConstQualified())
        Changed.Fields.insert(Field);
    }
  } else if (const auto *Pair = dyn_cast<BinaryOperator>(Node); Pair && Pair->isPtrMemOp()) {
    const CXXRecordDecl *Class = Pair->getRHS()
                                     ->getType()
                                     ->castAs<MemberPointerType>()
                                     ->getMostRecentCXXRecordDecl()
                                     ->getDefinition();
    Used.Objects.insert(Class);
    if (!IsLoaded)
      Changed.Objects.insert(Class);
  } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    visitCall(Call->getDirectCallee(), *Call);
  } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(Node)) {
    visitCall(Construction->getConstructor(), *Construction);
    if (const CXXDestructorDecl *End = Construction->getConstructor()->getParent()->getDestructor();
        End && !End->isTrivial())
      visitCall(End, *Construction);
  }
  const auto *Conversion = dyn_cast<CastExpr>(Node);
  const bool Loads =
      (Conversion && (Conversion->getCastKind() == CK_LValueToRValue ||
                      (Conversion->isGLValue() && Conversion->getType().isConstQualified()))) ||
      (IsLoaded && isa<ParenExpr, ConditionalOperator>(Node));
  for (const Stmt *Child : Node->children())
    visit(Child, IsInRegion, Loads);
}

} // namespace acc2cuda::frontend
