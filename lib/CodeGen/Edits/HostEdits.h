// Replaces each directive in the user's text with host code, and puts kernels before its function.
#ifndef ACC2CUDA_CODEGEN_EDITS_HOSTEDITS_H
#define ACC2CUDA_CODEGEN_EDITS_HOSTEDITS_H

#include "CodeGen/Options.h"
#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::codegen {

/// If the host code stays apart, it edits only the text that the CUDA file takes.
void editHostCode(frontend::Unit &Source, frontend::Program &Regions, const Options &Settings);

} // namespace acc2cuda::codegen

#endif
