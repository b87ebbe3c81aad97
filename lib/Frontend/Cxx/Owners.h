// The standard's types that own other memory, when they lie in device data: `std::vector`, and
// `std::unique_ptr` and `std::shared_ptr`. Device code sees them through acc2cuda/Owners.h.
#ifndef ACC2CUDA_FRONTEND_CXX_OWNERS_H
#define ACC2CUDA_FRONTEND_CXX_OWNERS_H

#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

struct Owner {
  /// As acc2cuda::OwnedPart names it.
  llvm::StringRef Form;
  clang::QualType Element;
};

/// Nothing unless the type has the layout that the runtime expects.
std::optional<Owner> ownerOf(clang::QualType Ty);
/// The `T` of `std::unique_ptr<T[]>` or `std::shared_ptr<T[]>`, or null.
clang::QualType elementOfSmartArray(clang::QualType Ty);
bool isVector(clang::QualType Ty);
bool isVectorIterator(clang::QualType Ty);
/// The owner or the iterator that \p Call works on, if a view of it can make the call. Otherwise
/// null.
const clang::Expr *viewedObject(const clang::CallExpr &Call);

} // namespace acc2cuda::frontend

#endif
