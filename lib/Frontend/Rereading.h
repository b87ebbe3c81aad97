// Some code becomes simple to translate once it is spelled another way, or read with other flags.
// The stage that finds it asks here, and the translator then starts again on the changed program.
#ifndef ACC2CUDA_FRONTEND_REREADING_H
#define ACC2CUDA_FRONTEND_REREADING_H

#include "Source/Reporter.h"
#include "Source/SourceText.h"

namespace acc2cuda::frontend {

/// The new text of files, by their names.
using ChangedFiles = std::map<std::string, std::string>;

struct TextChange {
  FileRange Bytes;
  std::string Text;
};

/// \p Range with those of \p Changes that lie in it.
std::string withChanges(FileRange Range, std::vector<TextChange> Changes, const SourceText &Text);

/// Each request silences this reading, whose messages would be about the old program.
class Rereading {
public:
  Rereading(const SourceText &Text, Reporter &Report) : Text(Text), Report(Report) {}

  /// If the changes touch earlier ones, they are left for the next reading to ask for.
  void change(llvm::ArrayRef<TextChange> Together);
  /// Asks that the macro uses which hold any of \p Places be written out. False if there are none.
  bool expandMacrosAt(llvm::ArrayRef<clang::SourceLocation> Places);
  /// Returns false if Clang has the flag already.
  bool addFlag(const std::string &Flag);
  /// Whether any of these has been asked for.
  bool changesProgram() const { return !Changes.empty() || !Macros.empty() || HasNewFlags; }

  ChangedFiles changedFiles() const;
  /// A line break, after which the text has the line number of \p Where again.
  std::string resumeAt(clang::SourceLocation Where) const;
  /// Puts \p New in place of \p Bytes, so that later lines keep their numbers.
  TextChange keepingLines(FileRange Bytes, const std::string &New) const;

  std::vector<clang::SourceLocation> Macros;
  /// With those of earlier readings.
  std::set<std::string> Flags;
  /// The functions that a call through a pointer might reach, and that cannot run on the device.
  std::set<std::string> HostOnly;

private:
  const SourceText &Text;
  Reporter &Report;
  std::vector<TextChange> Changes;
  bool HasNewFlags = false;
};

} // namespace acc2cuda::frontend

#endif
