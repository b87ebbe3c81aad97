// Where the numbers of a struct lie, so that the runtime can compare them and name them.
#ifndef ACC2CUDA_FRONTEND_CLAUSES_LAYOUTS_H
#define ACC2CUDA_FRONTEND_CLAUSES_LAYOUTS_H

#include "clang/AST/ASTContext.h"

namespace acc2cuda::frontend {

/// For a struct, or an array of them or a pointer to them, what acc2cuda::Region::members takes.
/// Empty for other types, and if that cannot be said briefly.
std::string describeMembers(clang::QualType Ty, const clang::ASTContext &Ast);

} // namespace acc2cuda::frontend

#endif
