// Private data that is too large for the memory where it would otherwise be. CUDA takes a kernel's
// local memory for all the threads that the GPU can hold, however few of them run.
#ifndef ACC2CUDA_TRANSFORMS_MEMORY_PRIVATEDATA_H
#define ACC2CUDA_TRANSFORMS_MEMORY_PRIVATEDATA_H

#include "IR/Region.h"

namespace acc2cuda::transforms {

/// The most shared memory that any GPU gives a block, less a little for reductions.
constexpr std::uint64_t MostSharedBytes = 226 << 10;

/// Whether the variable is an array or an object that global memory could hold.
bool canBeSliced(const ir::Variable &Var);
/// Whether the kernel is likely to keep private data in global memory. It can be asked before the
/// variables have their places.
bool hasLargePrivates(ir::Launch &Kernel);

} // namespace acc2cuda::transforms

#endif
