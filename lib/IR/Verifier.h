#ifndef ACC2CUDA_IR_VERIFIER_H
#define ACC2CUDA_IR_VERIFIER_H

#include "IR/Region.h"

namespace acc2cuda::ir {

/// Returns the first broken invariant, or an empty string.
std::string verify(const Region &Code);

} // namespace acc2cuda::ir

#endif
