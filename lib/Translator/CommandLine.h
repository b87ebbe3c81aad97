#ifndef ACC2CUDA_TRANSLATOR_COMMANDLINE_H
#define ACC2CUDA_TRANSLATOR_COMMANDLINE_H

#include "CodeGen/Options.h"
#include "Frontend/Options.h"
#include "Transforms/Pipeline.h"

#include "llvm/Support/Error.h"

namespace acc2cuda {

struct CommandLine {
  enum class Task : unsigned char { Translate, Help, Version, NvccFlags, ListPasses };

  Task Wanted = Task::Translate;
  std::string Input;
  /// The directory of a compilation database, or nothing.
  std::string Database;
  std::vector<std::string> ClangFlags;
  /// Options that decide which macros the host compiler defines, beside those among ClangFlags.
  std::vector<std::string> HostFlags;
  bool PrintsRemarks = false;
  bool ListsKnobs = false;
  /// The output is the IR, before any pass.
  bool EmitsIr = false;
  /// Files to read, or nothing.
  std::string Schedule, Profile;
  /// Files to write beside the output, or nothing.
  std::string HostFile, Remarks, Report;
  frontend::Options Reading;
  transforms::Pipeline Passes;
  bool Optimises = true;
  /// Names of passes.
  std::set<std::string> Disabled, PrintAfter;
  codegen::Options Writing;
};

extern const char *const Usage;

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> Words);

} // namespace acc2cuda

#endif
