// Splits program text, so that a search in it passes over comments and the insides of literals.
#ifndef ACC2CUDA_SUPPORT_TOKENS_H
#define ACC2CUDA_SUPPORT_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace acc2cuda::support {

/// The words, literals and signs of \p Text, as parts of it. A sign is one character, but for `::`,
/// `->` and `--`.
std::vector<llvm::StringRef> tokensOf(llvm::StringRef Text);
/// Adds a space too if two words would join, as they could after an edit in `struct{` or
/// `return*p`.
void appendApart(std::string &Text, llvm::StringRef Next);
/// A space stands for each comment.
std::string withoutComments(llvm::StringRef Text);

} // namespace acc2cuda::support

#endif
