// Ways to keep mapped data closer to the threads. Each returns why it cannot be done, or null. The
// caller makes sure that no other name reaches the same memory.
#ifndef ACC2CUDA_TRANSFORMS_MEMORY_CACHING_H
#define ACC2CUDA_TRANSFORMS_MEMORY_CACHING_H

#include "IR/Region.h"

namespace acc2cuda::transforms {

/// Loads the part of \p Array that a gang uses into shared memory, and stores back what changes.
/// With \p IsAdvice it takes only as much as any device has.
const char *stageInSharedMemory(ir::Region &Code, ir::Launch &Kernel, ir::Variable *Array,
                                bool IsAdvice);

/// Loads the element that \p Clause names once, and stores it back if it changes.
const char *keepInRegister(ir::Region &Code, ir::Launch &Kernel, ir::Variable *Array,
                           const ir::Hint &Clause);

} // namespace acc2cuda::transforms

#endif
