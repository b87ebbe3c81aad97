// Gives the edited text of the user's files. The headers stay as they are on disk, so one that has
// edits is copied into the text that includes it.
#ifndef ACC2CUDA_CODEGEN_EDITS_ASSEMBLER_H
#define ACC2CUDA_CODEGEN_EDITS_ASSEMBLER_H

#include "CodeGen/Edits/DirectiveEditor.h"

namespace acc2cuda::codegen {

class Assembler {
public:
  enum class Product : unsigned char {
    OneFile,
    /// The C file with the host code.
    HostFile,
    /// The parts that go with that into a CUDA file, and that must do without all the rest.
    Excerpts,
  };

  Assembler(frontend::Unit &Source, const Options &Settings, Product Kind);

  /// The lines for the command line's macros whose names are wanted.
  std::string macroLines(llvm::function_ref<bool(llvm::StringRef)> IsWanted) const;
  /// The headers of `-include`, and the main file.
  std::string program();
  std::string textOf(frontend::FileRange Range);

private:
  bool isInlined(const frontend::Inclusion &Item) const;
  void prepare(clang::FileID File);
  std::string textOf(clang::FileID File);
  std::string pathFromOutput(const frontend::Inclusion &Item) const;
  std::string lineFor(const frontend::Inclusion &Item);
  bool needsCLinkage(const frontend::Inclusion &Item) const;

  frontend::Unit &Source;
  frontend::SourceText &Text;
  const Options &Settings;
  Product Kind;
  DirectiveEditor Lines;
  std::set<const clang::FileEntry *> Inlined;
  std::set<clang::FileID> Prepared;
  std::set<const frontend::Inclusion *> Edited;
};

/// The comment with which each output starts.
std::string headingOf(const frontend::Unit &Source);
/// The `#define` line of a macro that a file or the command line defines.
std::string definitionOf(const clang::MacroInfo &Macro, const frontend::SourceText &Text);

} // namespace acc2cuda::codegen

#endif
