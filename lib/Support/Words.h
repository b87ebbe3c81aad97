// Lists of words, written as one string with spaces between them.
#ifndef ACC2CUDA_SUPPORT_WORDS_H
#define ACC2CUDA_SUPPORT_WORDS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::support {

inline bool isOneOf(llvm::StringRef Word, llvm::StringRef List) {
  return llvm::is_contained(llvm::split(List, ' '), Word);
}

inline bool startsWithOneOf(llvm::StringRef Word, llvm::StringRef List) {
  return llvm::any_of(llvm::split(List, ' '),
                      [&](llvm::StringRef Prefix) { return Word.starts_with(Prefix); });
}

} // namespace acc2cuda::support

#endif
