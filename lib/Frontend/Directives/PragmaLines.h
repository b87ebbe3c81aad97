// Reads a pragma's line into tokens. Macros are expanded: those of C, and then those that
// `#pragma openarc #define` has made for directives alone.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_PRAGMALINES_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_PRAGMALINES_H

#include "Source/SourceText.h"

#include "clang/Lex/Pragma.h"

namespace acc2cuda::frontend {

struct PragmaLine {
  /// Of the pragma's name.
  clang::SourceLocation Where;
  FileRange Bytes;
  /// As written, on one line.
  std::string Text;
  /// Those after the name, with the end of the line.
  std::vector<clang::Token> Tokens;
  /// No file has the text of its tokens.
  bool IsQuoted = false;
  /// It was a `#define`, which has taken effect.
  bool IsDefinition = false;
};

using DirectiveMacros = std::map<const clang::IdentifierInfo *, std::vector<clang::Token>>;

class LineHandler final : public clang::PragmaHandler {
public:
  LineHandler(llvm::StringRef Name, const SourceText &Source, DirectiveMacros &Macros,
              std::function<void(const PragmaLine &)> Act)
      : PragmaHandler(Name), Source(Source), Macros(Macros), Act(std::move(Act)) {}

  void HandlePragma(clang::Preprocessor &PP, clang::PragmaIntroducer Introducer,
                    clang::Token &Name) override;

private:
  void append(const clang::Token &Next, clang::Preprocessor &PP, PragmaLine &Line) const;

  const SourceText &Source;
  DirectiveMacros &Macros;
  std::function<void(const PragmaLine &)> Act;
};

} // namespace acc2cuda::frontend

#endif
