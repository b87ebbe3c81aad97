// Puts parts of a program together in the order of its text, with the macros and the system headers
// that they use.
#ifndef ACC2CUDA_CODEGEN_EDITS_EXCERPTS_H
#define ACC2CUDA_CODEGEN_EDITS_EXCERPTS_H

#include "Frontend/Unit.h"

#include <list>

namespace acc2cuda::codegen {

class Excerpts {
public:
  explicit Excerpts(const frontend::Unit &Source) : Source(Source) {}

  /// \p Text goes after all that ends before \p Place does, and first if that is invalid. With
  /// \p IsPrivate, it cannot meet a declaration of the same name in another file.
  void add(clang::SourceRange Place, std::string Text, bool IsPrivate);
  /// Some part has the user's text of \p Range.
  void useMacrosOf(frontend::FileRange Range) { Ranges.push_back(Range); }
  /// Includes the system header that leads to \p Where.
  void includeHeaderOf(clang::SourceLocation Where);

  std::string text();

private:
  struct Part {
    clang::SourceRange Place;
    std::string Text;
    bool IsPrivate;
  };

  bool isUsed(clang::SourceLocation Where) const;
  std::vector<const clang::IdentifierInfo *> findMacros();

  const frontend::Unit &Source;
  std::list<Part> Parts;
  std::vector<frontend::FileRange> Ranges;
  std::set<std::pair<const frontend::Inclusion *, std::string>> Included;
};

} // namespace acc2cuda::codegen

#endif
