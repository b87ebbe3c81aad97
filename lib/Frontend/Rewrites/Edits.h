// Collects the changes of one rewrite.
#ifndef ACC2CUDA_FRONTEND_REWRITES_EDITS_H
#define ACC2CUDA_FRONTEND_REWRITES_EDITS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

class Edits {
public:
  explicit Edits(Unit &Source) : Source(Source) {}

  void replace(clang::SourceRange Range, const std::string &Text);
  void before(clang::SourceLocation Token, const std::string &Text);
  void after(clang::SourceLocation Token, const std::string &Text);
  /// Puts \p Text in front of the directive.
  void before(const Directive &Written, const std::string &Text);
  /// Puts \p Text and a directive of \p Words, unless they are empty, in place of the directive.
  void replace(const Directive &Written, const std::string &Text, const std::string &Words);
  /// Puts \p Text, which was written at \p Origin, in front of \p Outermost and its `routine`.
  void hoist(const clang::Decl &Outermost, clang::SourceLocation Origin, const std::string &Text);
  /// Asks for the changes. If any is inside a macro, asks for that to be written out first.
  bool submit();

private:
  FileRange bytesOf(clang::SourceRange Range);

  Unit &Source;
  std::vector<TextChange> Changes;
  std::vector<clang::SourceLocation> Touched;
};

/// The operand as the preprocessor left it.
std::string wordsOf(const Operand &Written, const Unit &Source);
/// \p Hint, with a number if the program has that word.
std::string unusedName(const std::string &Hint, const Unit &Source);
/// The declaration in a namespace that holds \p Where, or null.
const clang::Decl *outermostAt(clang::SourceLocation Where, const Unit &Source);
/// The statement that declares \p Local in its function, or null.
const clang::DeclStmt *statementOf(const clang::Decl &Local);

} // namespace acc2cuda::frontend

#endif
