#include "Frontend/Cxx/Containers.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

QualType elementOfContainer(QualType Ty) {
  const auto *Class = dyn_cast_if_present<ClassTemplateSpecializationDecl>(
      Ty.getNonReferenceType()->getAsCXXRecordDecl());
  if (!Class || !Class->isInStdNamespace() ||
      !llvm::is_contained<StringRef>({"vector", "array", "span"}, Class->getName()))
    return {};
  const QualType Element = Class->getTemplateArgs()[0].getAsType();
  // A vector of `bool` is packed.
  if (Class->getName() == "vector" && Element->isBooleanType())
    return {};
  return Ty.getNonReferenceType().isConstQualified() && Class->getName() != "span"
             ? Element.withConst()
             : Element;
}

bool isStandardArray(QualType Ty) {
  return !elementOfContainer(Ty).isNull() &&
         Ty.getNonReferenceType()->getAsCXXRecordDecl()->getName() == "array";
}

std::optional<ContainerCall> matchContainerCall(const Expr &Code) {
  const auto IsContainer = [](const Expr *Object) {
    return !elementOfContainer(Object->getType()).isNull();
  };
  if (const auto *Call = dyn_cast<CXXOperatorCallExpr>(&Code);
      Call && Call->getOperator() == OO_Subscript && IsContainer(Call->getArg(0)))
    return ContainerCall{ContainerCall::Element, Call->getArg(0), Call->getArg(1)};
  const auto *Call = dyn_cast<CXXMemberCallExpr>(&Code);
  if (!Call || !Call->getMethodDecl() || !IsContainer(Call->getImplicitObjectArgument()))
    return std::nullopt;
  const std::string Name = Call->getMethodDecl()->getNameAsString();
  if (Name != "data" && Name != "size")
    return std::nullopt;
  return ContainerCall{Name == "data" ? ContainerCall::Data : ContainerCall::Size,
                       Call->getImplicitObjectArgument(), nullptr};
}

} // namespace acc2cuda::frontend
