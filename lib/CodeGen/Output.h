// Puts the output file together: a short prologue, the edited main file and the edited headers.
#ifndef ACC2CUDA_CODEGEN_OUTPUT_H
#define ACC2CUDA_CODEGEN_OUTPUT_H

#include "CodeGen/Options.h"
#include "Frontend/Unit.h"

namespace acc2cuda::codegen {

llvm::Expected<std::string> assemble(frontend::Unit &Source, const Options &Settings);

} // namespace acc2cuda::codegen

#endif
