// Room for the recursion of Clang, the passes and the reader of the IR's text.
#ifndef ACC2CUDA_SUPPORT_STACK_H
#define ACC2CUDA_SUPPORT_STACK_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstddef>

namespace acc2cuda::support {

/// How many levels of statements and expressions a program may have.
constexpr unsigned DeepestNesting = 4000;

/// Runs \p Work with enough stack for any input within that limit.
void runWithLargeStack(llvm::function_ref<void()> Work);
/// The bytes of that stack that are in use, or zero on another.
std::size_t stackInUse();

} // namespace acc2cuda::support

#endif
