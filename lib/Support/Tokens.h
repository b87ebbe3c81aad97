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
/// A space stands for each comment.
std::string withoutComments(llvm::StringRef Text);
/// Whether the token at \p Position follows `.`, `->` or a qualifier, and so is not looked up in
/// the scope round it.
bool isMemberAt(llvm::ArrayRef<llvm::StringRef> Tokens, std::size_t Position);

/// Copies a text, with some runs of its tokens replaced.
class TokenEditor {
public:
  explicit TokenEditor(llvm::StringRef Text) : Rest(Text) {}

  /// Runs must come in the order of the text.
  void replace(llvm::ArrayRef<llvm::StringRef> Run, llvm::StringRef With);
  std::string result() const { return Done + Rest.str(); }

private:
  std::string Done;
  llvm::StringRef Rest;
};

} // namespace acc2cuda::support

#endif
