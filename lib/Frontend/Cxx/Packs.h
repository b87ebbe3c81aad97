// A region may pass a pack of its function's parameters to a call. Each instance gets a variable
// for each of them, and a kernel that lists those.
#ifndef ACC2CUDA_FRONTEND_CXX_PACKS_H
#define ACC2CUDA_FRONTEND_CXX_PACKS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Nothing unless \p Var is a parameter that comes from a pack.
std::optional<unsigned> positionInPack(const clang::VarDecl &Var);
/// Puts the texts of the arguments of \p Call, which have been read, in place of each `...`.
void writeOutPacks(const clang::CallExpr &Call,
                   llvm::ArrayRef<std::pair<const clang::Expr *, std::string>> Arguments,
                   Unit &Source);
/// Any other use of a pack has to be written out.
void checkPacks(const Directive &Construct, Unit &Source);

} // namespace acc2cuda::frontend

#endif
