// What the translator asks of the host compiler.
#ifndef ACC2CUDA_TRANSLATOR_HOSTCOMPILER_H
#define ACC2CUDA_TRANSLATOR_HOSTCOMPILER_H

#include "Support/LineMarks.h"
#include "Translator/CommandLine.h"

#include <optional>

namespace acc2cuda {

/// Its predefined macros as `#define` lines, with those of \p Flags that have a bearing on them.
llvm::Expected<std::string> hostMacros(bool IsCxx, llvm::ArrayRef<std::string> Flags,
                                       const CommandLine &Given);

/// What its preprocessor makes of \p Text.
std::string preprocessed(const std::string &Text, bool IsCxx);

struct Rejection {
  support::Origin Place;
  std::string Reason;
};

/// The first error in the user's own lines that keeps \p Cuda, which has line marks, from being
/// C++. There is none if the compiler stops at anything else.
std::optional<Rejection> rejectionOf(std::string Cuda, llvm::ArrayRef<std::string> Flags,
                                     const CommandLine &Given);

} // namespace acc2cuda

#endif
