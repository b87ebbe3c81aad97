#include "Frontend/Clauses/Layouts.h"

#include "clang/AST/DeclCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

static constexpr std::size_t LongestText = 200;

static bool append(const std::string &Path, QualType Ty, std::int64_t Offset, const ASTContext &Ast,
                   std::string &Text) {
  const QualType Element = Ast.getBaseElementType(Ty);
  if (Ty->isIncompleteType() || Text.size() > LongestText)
    return false;
  if (Element->isPointerType())
    return true;
  const std::int64_t Size = Ast.getTypeSizeInChars(Element).getQuantity();
  if (Element->isRealType() && Size != 0) {
    const char *Integer = Element->isSignedIntegerType() ? "i" : "u";
    Text +=
        (Text.empty() ? "" : " ") + Path + ":" + (Element->isFloatingType() ? "f" : Integer) +
        std::to_string(Size) + "@" + std::to_string(Offset) +
        (Ty->isArrayType() ? "*" + std::to_string(Ast.getTypeSizeInChars(Ty).getQuantity() / Size)
                           : "");
    return true;
  }
  const RecordDecl *Record = Ty->getAsRecordDecl();
  const auto *Class = dyn_cast_if_present<CXXRecordDecl>(Record);
  return Record && !Record->isUnion() && (!Class || Class->getNumBases() == 0) &&
         llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
           return !Field->isBitField() &&
                  append(Path + (Path.empty() || !Field->getIdentifier() ? "" : ".") +
                             Field->getNameAsString(),
                         Field->getType(),
                         Offset + static_cast<std::int64_t>(Ast.getFieldOffset(Field) / 8), Ast,
                         Text);
         });
}

std::string describeMembers(QualType Ty, const ASTContext &Ast) {
  Ty = Ty.getNonReferenceType();
  Ty = Ast.getBaseElementType(Ty->isPointerType() ? Ty->getPointeeType() : Ty);
  std::string Text;
  return Ty->isRecordType() && append("", Ty, 0, Ast, Text) ? Text : "";
}

} // namespace acc2cuda::frontend
