// The IR's types for Clang's, and the spelling of names and constants.
#ifndef ACC2CUDA_FRONTEND_READERS_TYPES_H
#define ACC2CUDA_FRONTEND_READERS_TYPES_H

#include "IR/Variable.h"

#include "clang/AST/ASTContext.h"

namespace acc2cuda::frontend {

ir::Type readType(clang::QualType Ty, const clang::ASTContext &Ast);
inline bool isNumber(const ir::Variable &Var) {
  return Var.Ty.isScalar() && Var.Ty.Kind != ir::Type::Pointer;
}
/// Whether \p Test holds for the type, or for that of a base or a member at any depth.
bool anyRecord(clang::QualType Ty, llvm::function_ref<bool(const clang::RecordDecl &)> Test);
/// Whether an object of the type holds a pointer or a reference.
bool holdsPointers(clang::QualType Ty);
bool holdsReferences(clang::QualType Ty);
/// Whether it is a struct that has `_Complex` data.
bool holdsComplex(clang::QualType Ty);
bool isStandardComplex(clang::QualType Ty);
/// Whether the type is that, holds one, or points to such a type.
bool involvesStandardComplex(clang::QualType Ty);
/// What the type, or its element, is if nvcc has no arithmetic for it on the device. Otherwise
/// null.
const char *numberProblem(clang::QualType Ty);
/// What a kernel would get wrong about a variable of the type, or null.
const char *typeProblem(clang::QualType Ty, const clang::ASTContext &Ast);
/// In C, an array whose length is a `const int` has a variable length, which this finds too.
std::optional<std::int64_t> lengthOf(const clang::ArrayType &Array, const clang::ASTContext &Ast);

/// Whether code in \p Scope can spell the type at \p Place, and use objects of it there.
bool canName(clang::QualType Ty, clang::SourceLocation Place, const clang::DeclContext &Scope);
/// Likewise at the end of the file.
bool canNameLast(clang::QualType Ty, const clang::ASTContext &Ast);
/// A declaration of \p Name, which may be empty, that means the same in any scope.
std::string declareFully(clang::QualType Ty, const std::string &Name, const clang::ASTContext &Ast);

/// How code outside the class names the member of an object, or of a pointer's target, as an
/// ir::Operation::Pattern. It is empty for the usual spelling, and nothing if there is none.
std::optional<std::string> memberPattern(const clang::FieldDecl &Field, bool IsOfObject);
/// Such as `grid::cells`.
std::string fullName(const clang::NamedDecl &Named);
/// The value of a `const` number whose initialiser is constant, or null.
const clang::APValue *constantValue(const clang::VarDecl &Var);
/// An integer or a floating-point value as C++ text.
std::string literal(const clang::APValue &Value);

/// Those that matter to generated code, each after a space.
std::string attributesOf(const clang::TypedefNameDecl &Alias);

} // namespace acc2cuda::frontend

#endif
