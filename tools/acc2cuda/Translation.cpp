#include "Translation.h"

#include "CodeGen/HostEdits.h"
#include "CodeGen/Output.h"
#include "Driver/Installation.h"
#include "Frontend/LowerC.h"
#include "Frontend/Placement.h"
#include "Frontend/Preprocessing.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"

namespace acc2cuda {

namespace fs = llvm::sys::fs;
namespace tooling = clang::tooling;
using llvm::StringRef;

namespace {

struct Outcome {
  /// Empty if the input has errors.
  std::string Text;
  std::string Failure;
};

class Translator final : public clang::ASTFrontendAction {
public:
  Translator(CommandLine &Given, Outcome &Result) : Given(Given), Result(Result) {}

private:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        StringRef /*File*/) override {
    Compiler.setVerboseOutputStream(llvm::nulls());
    Source = std::make_unique<frontend::Unit>(Compiler.getPreprocessor(), Given.Reading);
    Watch = std::make_unique<frontend::Watcher>(Compiler.getPreprocessor(), *Source);
    // Kernels depend on the values that macros had here, so the output fixes them.
    for (const auto &[Macro, IsUndefined] : Compiler.getPreprocessorOpts().Macros) {
      const auto [Name, Value] = StringRef(Macro).split('=');
      const StringRef Body = StringRef(Macro).contains('=') ? Value.split('\n').first : "1";
      if (!Name.starts_with("__GCC_HAVE") && Name != "_OPENMP")
        Given.Writing.MacroLines.push_back(IsUndefined ? ("#undef " + Name).str()
                                                       : ("#define " + Name + " " + Body).str());
    }
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    ASTFrontendAction::ExecuteAction();
    Source->Ast = &getCompilerInstance().getASTContext();
    frontend::Program Regions;
    const std::function<void()> Stages[] = {
        [&] { frontend::placeDirectives(*Source); },
        [&] { frontend::lowerC(*Source); },
        [&] { Regions = frontend::readRegions(*Source); },
        [&] { transform(Regions); },
        [&] { write(Regions); },
    };
    for (const std::function<void()> &Stage : Stages)
      if (!Source->Report.hasErrors())
        Stage();
  }

  void transform(frontend::Program &Regions) {
    Given.Writing.IsHostOnly |= Given.Writing.IsMulticore;
    for (auto &[Written, Code] : Regions.Regions)
      Code.IsForCores = Given.Writing.IsMulticore;
    for (const frontend::Directive &Written : Source->Directives)
      if (Written.is(frontend::Compute) && !Written.isTemplated() && !Source->Report.hasErrors())
        transforms::runPipeline(Regions.Regions.at(&Written), Given.Passes, Source->Report,
                                llvm::errs());
  }

  void write(frontend::Program &Regions) {
    for (const frontend::Inclusion &Item : Source->Inclusions)
      if (fs::equivalent(Item.Header->getName(), Given.Writing.OutputPath))
        Result.Failure = "the output '" + Given.Writing.OutputPath + "' is a header of the input";
    // Those so far are about kernels.
    if (Given.Writing.IsHostOnly)
      Source->Report.dropRemarks();
    codegen::editHostCode(*Source, Regions, Given.Writing);
    if (Given.PrintsRemarks)
      Source->Report.printRemarks(llvm::errs());
    if (Source->Report.hasErrors())
      return;
    llvm::Expected<std::string> Text = codegen::assemble(*Source, Given.Writing);
    if (Text)
      Result.Text = std::move(*Text);
    else
      Result.Failure = llvm::toString(Text.takeError());
  }

  CommandLine &Given;
  Outcome &Result;
  std::unique_ptr<frontend::Unit> Source;
  std::unique_ptr<frontend::Watcher> Watch;
};

} // namespace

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

static llvm::Error checkFiles(const CommandLine &Given) {
  std::error_code Problem = fs::is_directory(Given.Input)
                                ? std::make_error_code(std::errc::is_a_directory)
                                : llvm::MemoryBuffer::getFile(Given.Input).getError();
  if (Problem)
    return llvm::createStringError("cannot read '" + Given.Input + "': " + Problem.message());
  if (fs::equivalent(Given.Input, Given.Writing.OutputPath))
    return llvm::createStringError("the output '" + Given.Writing.OutputPath + "' is the input");
  return llvm::Error::success();
}

static llvm::Error writeOutput(const std::string &Path, const std::string &Text) {
  llvm::Error Failure = llvm::writeToOutput(Path.empty() ? "-" : Path, [&](llvm::raw_ostream &Out) {
    Out << Text;
    Out.flush();
    if (Path == "/dev/null")
      return llvm::Error(llvm::Error::success());
    // Left in the stream, a full disk would abort the process.
    auto &File = static_cast<llvm::raw_fd_ostream &>(Out);
    const std::error_code Problem = File.error();
    File.clear_error();
    return llvm::errorCodeToError(Problem);
  });
  if (!Failure)
    return Failure;
  return llvm::createStringError("cannot write '" + Path +
                                 "': " + llvm::errorToErrorCode(std::move(Failure)).message());
}

llvm::Error translate(CommandLine Given) {
  if (llvm::Error Failure = checkFiles(Given))
    return Failure;
  llvm::Expected<std::vector<std::string>> Arguments = argumentsFor(Given);
  if (!Arguments)
    return Arguments.takeError();
  Given.Writing.Prefix = driver::installPrefix();
  // Clang's warnings about the host code are left to the compiler that builds it.
  std::vector<std::string> Command{ACC2CUDA_CLANG,
                                   "-resource-dir",
                                   ACC2CUDA_CLANG_FILES,
                                   "-fsyntax-only",
                                   "-Wno-everything",
                                   "-Wno-implicit-int",
                                   "-Wno-implicit-function-declaration",
                                   "-isystem",
                                   Given.Writing.Prefix + "/include",
                                   std::string("-D_OPENACC=") + driver::OpenAccVersion};
  if (Given.Reading.IsOpenArc)
    Command.emplace_back("-D_OPENARC_");
  llvm::append_range(Command, *Arguments);

  Outcome Result;
  const auto Files = llvm::makeIntrusiveRefCnt<clang::FileManager>(
      clang::FileSystemOptions(), llvm::vfs::createPhysicalFileSystem());
  if (!tooling::ToolInvocation(Command, std::make_unique<Translator>(Given, Result), Files.get())
           .run() ||
      !Result.Failure.empty())
    return llvm::createStringError(Result.Failure);
  // With -verify, a run succeeds on the errors that it expects.
  return Result.Text.empty() ? llvm::Error::success()
                             : writeOutput(Given.Writing.OutputPath, Result.Text);
}

} // namespace acc2cuda
