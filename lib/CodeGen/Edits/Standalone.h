#ifndef ACC2CUDA_CODEGEN_EDITS_STANDALONE_H
#define ACC2CUDA_CODEGEN_EDITS_STANDALONE_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace acc2cuda::codegen {

/// The runtime and its headers as one text. It goes before the program, where the program's macros
/// and names cannot reach it.
llvm::Expected<std::string> runtimeSource(const std::string &Prefix);

/// The words of the runtime's headers, which generated code may use too.
llvm::StringSet<> vocabulary(const std::string &Prefix);

} // namespace acc2cuda::codegen

#endif
