// Puts the CUDA file together: a short prologue, the runtime or its header, and the program.
#ifndef ACC2CUDA_CODEGEN_EDITS_OUTPUT_H
#define ACC2CUDA_CODEGEN_EDITS_OUTPUT_H

#include "CodeGen/Options.h"
#include "Frontend/Unit.h"

namespace acc2cuda::codegen {

struct CudaFile {
  /// What stands before the runtime's header, and what after it.
  std::string Head, Program;
};

/// The edited main file and the edited headers.
CudaFile wholeProgram(frontend::Unit &Source, const Options &Settings);
llvm::Expected<std::string> assemble(const CudaFile &Parts, const frontend::Unit &Source,
                                     const Options &Settings);

} // namespace acc2cuda::codegen

#endif
