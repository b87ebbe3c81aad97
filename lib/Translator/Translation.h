// Runs Clang on one file, and the translator's stages on the result.
#ifndef ACC2CUDA_TRANSLATOR_TRANSLATION_H
#define ACC2CUDA_TRANSLATOR_TRANSLATION_H

#include "Translator/CommandLine.h"

namespace acc2cuda {

/// Writes each output whole, or not at all.
llvm::Error translate(CommandLine Asked);

} // namespace acc2cuda

#endif
