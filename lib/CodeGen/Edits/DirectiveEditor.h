// Puts generated statements in the place of a directive, or round a statement, in the user's
// layout.
#ifndef ACC2CUDA_CODEGEN_EDITS_DIRECTIVEEDITOR_H
#define ACC2CUDA_CODEGEN_EDITS_DIRECTIVEEDITOR_H

#include "CodeGen/Options.h"
#include "Frontend/Readers/RegionReader.h"

namespace acc2cuda::codegen {

/// Host statements that keep data on the device, or that wait for their regions at their end.
struct HostStretch {
  const clang::Stmt *First, *Last;
  /// The names of their acc2cuda::KeptData and acc2cuda::DeferredWaits. Either may be empty.
  std::string Keeper, Waiter;
  /// When the waiter is to act. Empty means always.
  std::string Condition;
};

std::vector<HostStretch> findStretchesToSurround(const frontend::Program &Regions);
/// What their conditions need at the start of the file.
std::string offersWanted(ir::Module &Program);
/// What the end of the file tells such conditions in other files.
std::string offersMade(const ir::Module &Program);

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

  /// Puts \p Head in place of the directive. If there is a \p Prologue, it and the directive's
  /// statement go into braces.
  void replace(const frontend::Directive &Written, const std::string &Head,
               const std::string &Prologue, bool DropsStatement = false,
               std::size_t OpenBraces = 1);
  /// Moves the statement two levels deeper.
  void indentStatement(const frontend::Directive &Written);
  /// Puts the loop into braces, between two statements that may be empty.
  void surround(const HostStretch &Code, const std::string &Keeper, const std::string &Waiter);
  /// Turns OpenARC's pragmas into comments.
  void hideAnnotations();
  /// Tells each region that may do the work of the next calls what their arguments will be.
  void announceCalls(const frontend::Program &Regions);

private:
  void announce(llvm::ArrayRef<ir::HostStmt> Calls, const frontend::Program &Regions);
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
