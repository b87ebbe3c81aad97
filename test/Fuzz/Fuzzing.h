// What the fuzzers share: an input that gets past its parser goes through the whole translator.
#ifndef ACC2CUDA_FUZZ_FUZZING_H
#define ACC2CUDA_FUZZ_FUZZING_H

#include "Translator/Translation.h"

namespace acc2cuda::fuzz {

/// The files lie in the current directory.
inline void save(llvm::StringRef Path, const llvm::Twine &Text) {
  llvm::cantFail(llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Text;
    return llvm::Error::success();
  }));
}

/// An error is a good outcome. The fuzzer looks for crashes and hangs.
inline void translateWith(llvm::ArrayRef<const char *> Words) {
  llvm::consumeError(translate(llvm::cantFail(parseCommandLine(Words))));
}

} // namespace acc2cuda::fuzz

#endif
