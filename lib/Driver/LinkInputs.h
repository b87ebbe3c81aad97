// Looks into the objects and libraries of a link, for what they need of it.
#ifndef ACC2CUDA_DRIVER_LINKINPUTS_H
#define ACC2CUDA_DRIVER_LINKINPUTS_H

#include "Driver/CompilerArguments.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda::driver {

/// Those of \p Words that are files, and the libraries that its `-l` options find through its `-L`,
/// other than in the toolkit's directory. A thin archive gives its members.
Arguments filesOfLink(const Arguments &Words, llvm::StringRef ToolkitLibraries);
/// Those of \p Files whose bytes hold \p Marker.
Arguments filesHolding(const Arguments &Files, llvm::StringRef Marker);
/// Whether the program's own objects and archives call `fork` or its like. Shared libraries are
/// left out: those of MPI, for one, fork only to start other programs.
bool callsFork(const Arguments &Files);

} // namespace acc2cuda::driver

#endif
