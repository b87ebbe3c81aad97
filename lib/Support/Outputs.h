// Writes files whole or not at all.
#ifndef ACC2CUDA_SUPPORT_OUTPUTS_H
#define ACC2CUDA_SUPPORT_OUTPUTS_H

#include "llvm/Support/Error.h"

#include <vector>

namespace acc2cuda::support {

/// The name of the regular file, or the free name, that \p Path leads to. Empty if it leads to
/// anything else: a pipe, a device, or a descriptor such as /dev/stdout.
std::string replaceableFile(llvm::StringRef Path);
/// Takes paths with their text. An empty path, or `-`, is the standard output.
llvm::Error writeOutputs(const std::vector<std::pair<std::string, std::string>> &Outputs);

} // namespace acc2cuda::support

#endif
