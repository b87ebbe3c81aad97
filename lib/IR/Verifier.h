// Checks what every pass may rely on: that nodes are whole, that expressions are well typed, that
// each variable is declared, and that a region has only what its phase allows.
#ifndef ACC2CUDA_IR_VERIFIER_H
#define ACC2CUDA_IR_VERIFIER_H

#include "IR/Region.h"

namespace acc2cuda::ir {

/// What the statement itself lacks, or null.
const char *missingPart(Stmt &Node);
/// The first fault, or nothing.
std::string verify(const Region &Code);

} // namespace acc2cuda::ir

#endif
