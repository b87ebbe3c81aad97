// Looks into the objects and libraries of a link, for what they need of it.
#ifndef ACC2CUDA_DRIVER_LINKINPUTS_H
#define ACC2CUDA_DRIVER_LINKINPUTS_H

#include "Driver/CompilerArguments.h"
#include "llvm/ADT/StringRef.h"

namespace acc2cuda::driver {

/// Those of \p Words that are files, and the libraries that its `-l` options find through its `-L`.
Arguments filesOfLink(const Arguments &Words);
/// Those of \p Files whose bytes hold \p Marker.
Arguments filesHolding(const Arguments &Files, llvm::StringRef Marker);

} // namespace acc2cuda::driver

#endif
