// Passes move statements and declarations between the scopes of a region, where a name must still
// mean the same. So a local variable that hides another of the region's gets a new name.
#ifndef ACC2CUDA_FRONTEND_NAMES_HIDING_H
#define ACC2CUDA_FRONTEND_NAMES_HIDING_H

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

#include <set>

namespace acc2cuda::frontend {

/// The variables declared in \p Code with the name of one in a scope round them, or of a variable
/// or a member from outside that \p Code uses anywhere.
std::set<const clang::VarDecl *> findHidingVariables(const clang::Stmt &Code);

} // namespace acc2cuda::frontend

#endif
