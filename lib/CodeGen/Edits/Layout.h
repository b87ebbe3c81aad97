// Lays out generated code. The user's own text never passes through here, except inside kernels.
#ifndef ACC2CUDA_CODEGEN_EDITS_LAYOUT_H
#define ACC2CUDA_CODEGEN_EDITS_LAYOUT_H

#include "llvm/ADT/StringRef.h"

namespace acc2cuda::codegen {

/// Formats \p Code, and starts each line with \p Indent. The result has no final newline.
std::string layOut(llvm::StringRef Code, llvm::StringRef Indent = "");

/// Whether white space can go before the lines of \p Code without changing a string literal.
bool canIndent(llvm::StringRef Code);

} // namespace acc2cuda::codegen

#endif
