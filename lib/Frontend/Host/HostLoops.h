// Reads a host loop whose regions the first of them could run by itself.
#ifndef ACC2CUDA_FRONTEND_HOST_HOSTLOOPS_H
#define ACC2CUDA_FRONTEND_HOST_HOSTLOOPS_H

#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::frontend {

/// Sets ir::Region::HostLoop if the loop is one. \p CanMove says whether the text of a construct
/// means the same at the first.
void readHostLoop(const clang::ForStmt &Node, const Unit &Source, Program &Result,
                  llvm::function_ref<bool(const Directive &, const Directive &)> CanMove);

} // namespace acc2cuda::frontend

#endif
