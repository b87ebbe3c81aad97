// Generated code replaces a directive's text, so it needs that text in a file. If a macro has a
// directive among its other code, the file is read once more with that use of the macro written
// out.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_MACROEXPANSIONS_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_MACROEXPANSIONS_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

class MacroExpansions {
public:
  MacroExpansions(clang::Preprocessor &PP, Unit &Found) : PP(PP), Found(Found) {}

  /// The preprocessor is about to read the words of a `_Pragma`.
  void notePragma(clang::SourceLocation Where);
  /// The next \p Count tokens stand for a directive.
  void noteCarrier(std::size_t Count);

  /// Writes out the uses that hold \p Places. Each keeps its lines.
  ChangedFiles expand(llvm::ArrayRef<clang::SourceLocation> Places) const;

private:
  std::string textOf(const FileRange &Use, clang::SourceLocation Blamed) const;
  bool wouldExpandAgain(const clang::Token &Word) const;

  clang::Preprocessor &PP;
  Unit &Found;
  /// By the position of the token after each.
  std::multimap<std::size_t, std::pair<clang::SourceLocation, std::string>> Pragmas;
  /// The position of each carrier's first token, and its length.
  std::map<std::size_t, std::size_t> Carriers;
};

} // namespace acc2cuda::frontend

#endif
