// The text of kernels and of their launches.
#ifndef ACC2CUDA_CODEGEN_CUDA_KERNELS_H
#define ACC2CUDA_CODEGEN_CUDA_KERNELS_H

#include "CodeGen/Options.h"
#include "IR/Region.h"

namespace acc2cuda::codegen {

/// The definitions of all of a region's kernels.
std::string printKernels(const ir::Region &Code, const Options &Settings, bool AreDeclared = false);
/// For kernels that are defined after their launches.
std::string declareKernels(const ir::Region &Code);

} // namespace acc2cuda::codegen

#endif
