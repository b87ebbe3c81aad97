// Replaces each directive in the user's text with host code, and puts kernels before its function.
#ifndef ACC2CUDA_CODEGEN_HOSTEDITS_H
#define ACC2CUDA_CODEGEN_HOSTEDITS_H

#include "CodeGen/Options.h"
#include "Frontend/RegionReader.h"

namespace acc2cuda::codegen {

void editHostCode(frontend::Unit &Source, frontend::Program &Regions, const Options &Settings);

/// The line that makes the next one count as that of byte \p Offset, with its newlines.
std::string lineDirective(const clang::SourceManager &Sources, clang::FileID File, unsigned Offset);

} // namespace acc2cuda::codegen

#endif
