// The user's files see the macros that the host compiler predefines, so that they take its
// branches. System headers see Clang's own, since Clang has to parse what those select.
#ifndef ACC2CUDA_FRONTEND_NAMES_HOSTMACROS_H
#define ACC2CUDA_FRONTEND_NAMES_HOSTMACROS_H

#include "clang/Lex/Preprocessor.h"

namespace acc2cuda::frontend {

/// Gives what the host compiler's preprocessor makes of some text.
using HostPreprocessor = std::function<std::string(const std::string &)>;

/// \p Definitions are the `#define` lines that the host compiler prints for `-dM -E`.
void useHostMacros(clang::Preprocessor &PP, llvm::StringRef Definitions, HostPreprocessor Ask);

} // namespace acc2cuda::frontend

#endif
