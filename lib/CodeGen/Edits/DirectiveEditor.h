// Puts generated statements in the place of a directive, or round a statement, in the user's
// layout.
#ifndef ACC2CUDA_CODEGEN_EDITS_DIRECTIVEEDITOR_H
#define ACC2CUDA_CODEGEN_EDITS_DIRECTIVEEDITOR_H

#include "CodeGen/Options.h"
#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::codegen {

/// A loop of the host that keeps data on the device, or that waits for its regions at its end.
struct HostLoop {
  const clang::Stmt *Loop;
  /// The name of its acc2cuda::KeptData. Empty if it keeps none.
  std::string Keeper;
  bool Waits;
};

std::vector<HostLoop> findLoopsToSurround(const frontend::Program &Regions);

class DirectiveEditor {
public:
  DirectiveEditor(const frontend::Unit &Source, frontend::SourceText &Text, const Options &Settings)
      : Source(Source), Text(Text), Settings(Settings) {}

  /// With line directives, what makes the next line count as that of byte \p Offset.
  std::string resume(clang::FileID File, unsigned Offset) const;
  /// The text of the line that holds \p Offset, up to there.
  llvm::StringRef lineBefore(clang::FileID File, unsigned Offset) const;
  /// From the directive's line to the end of its statement, and of a comment on its last line.
  frontend::FileRange bytesOf(const frontend::Directive &Written) const;
  /// The file and the line of \p Where, as two arguments.
  std::string placeOf(clang::SourceLocation Where) const;

  /// Puts \p Head in place of the directive. If there is a \p Prologue, it and the directive's
  /// statement go into braces.
  void replace(const frontend::Directive &Written, const std::string &Head,
               const std::string &Prologue, bool DropsStatement = false,
               std::size_t OpenBraces = 1);
  /// Moves the statement two levels deeper.
  void indentStatement(const frontend::Directive &Written);
  /// Puts the loop into braces, between two statements that may be empty.
  void surround(const clang::Stmt &Loop, const std::string &First, const std::string &Last);
  /// Turns OpenARC's pragmas into comments.
  void hideAnnotations();

private:
  std::string comment(const std::string &Line) const;
  llvm::StringRef indentAt(clang::FileID File, unsigned Offset) const;
  std::string indentOf(const frontend::Directive &Written) const;

  const frontend::Unit &Source;
  frontend::SourceText &Text;
  const Options &Settings;
  /// The constructs whose statement has been indented.
  std::set<const frontend::Directive *> Indents;
};

} // namespace acc2cuda::codegen

#endif
