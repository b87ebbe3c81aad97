// The CUDA file that goes with a C file: the kernels, a function for each directive, and only those
// types, functions and macros of the program that they reach.
#ifndef ACC2CUDA_CODEGEN_EDITS_DEVICEFILE_H
#define ACC2CUDA_CODEGEN_EDITS_DEVICEFILE_H

#include "CodeGen/Edits/Entries.h"
#include "CodeGen/Edits/Output.h"

namespace acc2cuda::codegen {

/// It comes after editHostCode.
CudaFile deviceFile(frontend::Unit &Source, const frontend::DeviceParts &Parts,
                    const Interface &Calls, const Options &Settings);

} // namespace acc2cuda::codegen

#endif
