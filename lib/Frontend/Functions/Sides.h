// `acc_on_device` with a constant argument is a constant on the device, so the other branch of an
// `if` on it may hold code that only the host can run.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_SIDES_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_SIDES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

/// The branch that the device never takes, if \p Node is such an `if` and has one. Otherwise null.
const clang::Stmt *hostBranchOf(const clang::Stmt &Node);
/// A region then keeps both branches, since its host version may be made from the IR.
bool hasBarriers(const Unit &Source);
/// Like forEachNode, without the branches of the host.
void forEachDeviceNode(const clang::Stmt *Root,
                       llvm::function_ref<void(const clang::Stmt &)> Visit);

} // namespace acc2cuda::frontend

#endif
