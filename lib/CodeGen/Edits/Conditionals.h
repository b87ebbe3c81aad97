// The branch that the analysis saw must be the one that is compiled. So an `#if` that a later
// compiler could decide otherwise gives way to that branch.
#ifndef ACC2CUDA_CODEGEN_EDITS_CONDITIONALS_H
#define ACC2CUDA_CODEGEN_EDITS_CONDITIONALS_H

#include "Frontend/Unit.h"

namespace acc2cuda::codegen {

/// Whether it asks about the compiler, its options or the system's headers.
bool asksAboutCompiler(const frontend::Conditional &Test);
/// Whether nvcc is likely to take another branch, so that even a header has to be copied for it.
bool differsUnderNvcc(const frontend::Conditional &Test, const frontend::Unit &Source);

void keepTakenBranch(const frontend::Conditional &Test, frontend::SourceText &Text,
                     bool KeepsLines);

} // namespace acc2cuda::codegen

#endif
