#include "Frontend/Cxx/Owners.h"

#include "Support/Words.h"

#include "clang/AST/DeclTemplate.h"

namespace acc2cuda::frontend {

using namespace clang;
using support::isOneOf;

static const ClassTemplateSpecializationDecl *instanceOf(QualType Ty) {
  const auto *Class =
      dyn_cast_if_present<ClassTemplateSpecializationDecl>(Ty->getAsCXXRecordDecl());
  return Class && Class->hasDefinition() && !Ty->isDependentType() ? Class : nullptr;
}

std::optional<Owner> ownerOf(QualType Ty) {
  const ClassTemplateSpecializationDecl *Class = instanceOf(Ty);
  if (!Class || !Class->isInStdNamespace() ||
      !isOneOf(Class->getName(), "vector unique_ptr shared_ptr"))
    return std::nullopt;
  const ASTContext &Ast = Class->getASTContext();
  const std::uint64_t Words = Ast.getTypeSize(Ty) / Ast.getTypeSize(Ast.VoidPtrTy);
  const QualType Element = Class->getTemplateArgs()[0].getAsType();
  if (Class->getName() == "vector")
    return Words == 3 && !Element->isIncompleteType() ? std::optional(Owner{"Vector", Element})
                                                      : std::nullopt;
  const bool IsUnique = Class->getName() == "unique_ptr";
  const ClassTemplateSpecializationDecl *Deleter =
      IsUnique ? instanceOf(Class->getTemplateArgs()[1].getAsType()) : nullptr;
  if (IsUnique && (!Deleter || Deleter->getName() != "default_delete"))
    return std::nullopt;
  // The length of an array is not known.
  if (Element->isArrayType() || Element->isIncompleteType())
    return Owner{"Pointer", Ast.CharTy};
  return Owner{IsUnique ? "Unique" : "Shared", Element};
}

QualType elementOfSmartArray(QualType Ty) {
  const ArrayType *Array =
      ownerOf(Ty) && !isVector(Ty)
          ? instanceOf(Ty)->getTemplateArgs()[0].getAsType()->getAsArrayTypeUnsafe()
          : nullptr;
  return Array ? Array->getElementType() : QualType();
}

bool isVector(QualType Ty) {
  const std::optional<Owner> Found = ownerOf(Ty);
  return Found && Found->Form == "Vector";
}

bool isVectorIterator(QualType Ty) {
  const ClassTemplateSpecializationDecl *Class = instanceOf(Ty);
  return Class && Class->getName() == "__normal_iterator" &&
         Class->getTemplateArgs()[0].getAsType()->isPointerType();
}

const Expr *viewedObject(const CallExpr &Call) {
  const FunctionDecl *Function = Call.getDirectCallee();
  const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call);
  if (!Function || (!Member && !isa<CXXOperatorCallExpr>(Call)))
    return nullptr;
  const Expr *Object = Member ? Member->getImplicitObjectArgument() : Call.getArg(0);
  QualType Written = Object->IgnoreParenImpCasts()->getType();
  Written = Member && Written->isPointerType() ? Written->getPointeeType() : Written;
  const std::string Name = Function->getNameAsString();
  if (isVectorIterator(Written))
    return !Member && !Function->isConstexpr() && Name != "operator=" &&
                   StringRef(Function->getQualifiedNameAsString()).starts_with("__gnu_cxx::")
               ? Object
               : nullptr;
  if (isVector(Written))
    return (Member ? isOneOf(Name, "size empty data front back at begin end cbegin cend")
                   : Name == "operator[]")
               ? Object
               : nullptr;
  const bool ComparesWithNull = !Member && isOneOf(Name, "operator== operator!=") &&
                                Call.getArg(1)->getType()->isNullPtrType();
  const bool Fits = Member ? Name == "get" || isa<CXXConversionDecl>(Function)
                           : ComparesWithNull || isOneOf(Name, "operator* operator-> operator[]");
  return ownerOf(Written) && Fits ? Object : nullptr;
}

} // namespace acc2cuda::frontend
