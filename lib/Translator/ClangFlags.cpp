#include "Translator/ClangFlags.h"

#include "Driver/Installation.h"

#include "clang/Tooling/CompilationDatabase.h"
#include "clang/Tooling/Tooling.h"

namespace acc2cuda {

namespace tooling = clang::tooling;
using llvm::StringRef;

/// The flags and the file, without the name of a compiler.
static llvm::Expected<std::vector<std::string>> argumentsFor(const CommandLine &Given) {
  std::vector<std::string> Words = Given.ClangFlags;
  if (Given.Database.empty()) {
    Words.push_back(Given.Input);
    return Words;
  }
  std::string Problem;
  const auto Database = tooling::CompilationDatabase::loadFromDirectory(Given.Database, Problem);
  if (!Database)
    return llvm::createStringError("cannot read a compilation database in '" + Given.Database +
                                   "'");
  const auto Commands = Database->getCompileCommands(tooling::getAbsolutePath(Given.Input));
  if (Commands.empty())
    return llvm::createStringError("'" + Given.Input + "' is not in the compilation database");
  const tooling::CompileCommand &Command = Commands.front();
  const auto Adjust = tooling::combineAdjusters(tooling::getClangStripOutputAdjuster(),
                                                tooling::getClangStripDependencyFileAdjuster());
  const std::vector<std::string> Stored = Adjust(Command.CommandLine, Command.Filename);
  Words.push_back("-working-directory=" + Command.Directory);
  llvm::copy_if(llvm::drop_begin(Stored), std::inserter(Words, Words.begin()), [](StringRef Word) {
    return !Word.starts_with("-fopenacc") && !Word.starts_with("-acc") &&
           !Word.starts_with("-gpu=") && !Word.starts_with("-Minfo") && !Word.starts_with("-W");
  });
  return Words;
}

llvm::Expected<std::vector<std::string>> clangCommand(const CommandLine &Given) {
  llvm::Expected<std::vector<std::string>> Words = argumentsFor(Given);
  if (!Words)
    return Words.takeError();
  // Clang's warnings about the host code are left to the compiler that builds it.
  std::vector<std::string> Command{ACC2CUDA_CLANG,
                                   "-resource-dir",
                                   ACC2CUDA_CLANG_FILES,
                                   "-fsyntax-only",
                                   "-Wno-everything",
                                   "-Wno-implicit-int",
                                   "-Wno-implicit-function-declaration",
                                   "-Wno-int-conversion",
                                   "-Wno-incompatible-pointer-types",
                                   "-Wno-return-mismatch",
                                   "-isystem",
                                   Given.Writing.Prefix + "/include"};
  llvm::append_range(Command, driver::identifyingMacros());
  // GCC lets a program have a variable of this name.
  Command.emplace_back("-fno-builtin-index");
  // With GCC's macros, Eigen would use built-in functions that Clang lacks.
  for (const char *Folder : {"Eigen/", "unsupported/Eigen/", "eigen3/"})
    Command.push_back(std::string("--system-header-prefix=") + Folder);
  if (Given.Reading.IsOpenArc)
    Command.emplace_back("-D_OPENARC_");
  // CUDA's headers are never the user's own, however they are found.
  for (const auto &[Position, Word] : llvm::enumerate(*Words)) {
    const bool IsApart = Position > 0 && (*Words)[Position - 1] == "-I";
    if (const std::string Directory =
            IsApart ? Word : Word.substr(StringRef(Word).starts_with("-I") ? 2 : Word.size());
        !Directory.empty() && llvm::sys::fs::exists(Directory + "/cuda_runtime.h"))
      llvm::append_range(Command, std::vector<std::string>{"-isystem", Directory});
  }
  llvm::append_range(Command, *Words);
  return Command;
}

} // namespace acc2cuda
