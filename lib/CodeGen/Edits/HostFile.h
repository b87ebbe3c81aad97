// The C file: the user's own text, with a call into the CUDA file for each directive.
#ifndef ACC2CUDA_CODEGEN_EDITS_HOSTFILE_H
#define ACC2CUDA_CODEGEN_EDITS_HOSTFILE_H

#include "CodeGen/Edits/Entries.h"

namespace acc2cuda::codegen {

std::string hostFile(frontend::Unit &Source, const frontend::DeviceParts &Parts,
                     const Interface &Calls, frontend::Program &Regions, const Options &Settings);

} // namespace acc2cuda::codegen

#endif
