// Finds each directive's carrier in the tree, and checks where the directive stands.
#ifndef ACC2CUDA_FRONTEND_PLACEMENT_H
#define ACC2CUDA_FRONTEND_PLACEMENT_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// Fills in the members of each directive that refer to the tree, and Unit::Carried.
void placeDirectives(Unit &Source);

/// Visits \p Root and all that is in it, parents first.
void forEachNode(const clang::Stmt *Root, llvm::function_ref<void(const clang::Stmt &)> Visit);

/// The first `break` or `continue` of class \p Kind that leaves \p Root, or null.
const clang::Stmt *findExit(const clang::Stmt *Root, clang::Stmt::StmtClass Kind);

} // namespace acc2cuda::frontend

#endif
