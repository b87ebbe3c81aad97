// Reads a call to a small function as the expression that the function returns, so that
// `a[index(i, j)]` and `at(a, i, j)` have the subscripts of `a[i * n + j]`.
#ifndef ACC2CUDA_FRONTEND_READERS_INLINING_H
#define ACC2CUDA_FRONTEND_READERS_INLINING_H

#include "Frontend/Functions/Routines.h"
#include "IR/Builders.h"

namespace acc2cuda::frontend {

struct InlinedCall {
  /// Its text is valid wherever that of the arguments is. Null if the function is not of that kind.
  ir::ExprRef Result;
  /// What the call evaluates, and the result may not.
  std::vector<ir::ExprRef> Skipped;
};

/// Makes the place \p Field of the place or the pointer \p Object. Returns null if it cannot.
using MemberMaker =
    llvm::function_ref<ir::ExprRef(const ir::ExprRef &Object, const clang::FieldDecl &Field)>;

/// \p Object, which may be null, and \p Arguments change nothing. Each is a place if the parameter
/// is a reference or a struct.
InlinedCall inlineCall(const clang::CallExpr &Call, const ir::ExprRef &Object,
                       llvm::ArrayRef<ir::ExprRef> Arguments, const Unit &Source,
                       const Routines &Declared, MemberMaker MakeMember);

} // namespace acc2cuda::frontend

#endif
