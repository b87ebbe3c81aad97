// The files that the translator reads and writes, beside what Clang reads.
#ifndef ACC2CUDA_TRANSLATOR_FILES_H
#define ACC2CUDA_TRANSLATOR_FILES_H

#include "Support/Message.h"
#include "Translator/CommandLine.h"

#include "llvm/Support/MemoryBuffer.h"

namespace acc2cuda {

/// Fails if an output is the file \p Input, which \p Role describes.
llvm::Error checkNotOverwritten(llvm::StringRef Input, llvm::StringRef Role,
                                const CommandLine &Given);
/// Fails unless the source can be read, and each output is a file of its own.
llvm::Error checkFiles(const CommandLine &Given);

/// An empty \p Path leaves \p Result alone.
template <typename Content>
llvm::Error readStored(const std::string &Path, llvm::Expected<Content> (*Parse)(llvm::StringRef),
                       Content &Result) {
  if (Path.empty())
    return llvm::Error::success();
  const auto File = llvm::MemoryBuffer::getFile(Path);
  if (llvm::Error Failure = File ? Parse((*File)->getBuffer()).moveInto(Result)
                                 : llvm::errorCodeToError(File.getError()))
    return llvm::createStringError("cannot read '" + Path +
                                   "': " + llvm::toString(std::move(Failure)));
  return llvm::Error::success();
}

std::string asJsonLines(const std::vector<support::Message> &Messages);

} // namespace acc2cuda

#endif
