#ifndef ACC2CUDA_FRONTEND_NAMES_TAKENNAMES_H
#define ACC2CUDA_FRONTEND_NAMES_TAKENNAMES_H

#include "llvm/ADT/StringRef.h"

namespace acc2cuda::frontend {

/// Whether each file that nvcc compiles has a global declaration of this name, from CUDA or from
/// the parts of the C library that CUDA includes.
bool isTakenByCuda(llvm::StringRef Name);

} // namespace acc2cuda::frontend

#endif
