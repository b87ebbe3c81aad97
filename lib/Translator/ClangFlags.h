#ifndef ACC2CUDA_TRANSLATOR_CLANGFLAGS_H
#define ACC2CUDA_TRANSLATOR_CLANGFLAGS_H

#include "Translator/CommandLine.h"

namespace acc2cuda {

/// The command with which Clang is to read the input.
llvm::Expected<std::vector<std::string>> clangCommand(const CommandLine &Given);

} // namespace acc2cuda

#endif
