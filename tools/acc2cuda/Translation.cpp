#include "Translation.h"

#include "CodeGen/HostEdits.h"
#include "CodeGen/Output.h"
#include "Driver/Installation.h"
#include "Files.h"
#include "Frontend/Limits.h"
#include "Frontend/LowerC.h"
#include "Frontend/Placement.h"
#include "Frontend/Preprocessing.h"
#include "Frontend/ScheduleFile.h"
#include "Report/Page.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/CompilationDatabase.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {

namespace tooling = clang::tooling;
using llvm::StringRef;

namespace {

/// What a translation has beside its source.
struct Job {
  CommandLine Given;
  ir::Schedule Tuning;
  std::vector<report::SiteProfile> Profile;
  /// Paths with their text. There are none if the input has errors.
  std::vector<std::pair<std::string, std::string>> Outputs;
  std::string Failure;
};

class Translator final : public clang::ASTFrontendAction {
public:
  explicit Translator(Job &Work) : Work(Work) {}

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
    Given.Writing.HasLineDirectives |= Source->AsksForPlace;
    frontend::Program Regions;
    const std::function<void()> Stages[] = {
        [&] { frontend::checkNesting(*Source); },
        [&] { frontend::placeDirectives(*Source); },
        [&] { frontend::checkRegionSizes(*Source); },
        [&] { frontend::lowerC(*Source); },
        [&] { Regions = frontend::readRegions(*Source); },
        [&] { transform(Regions); },
        [&] { codegen::editHostCode(*Source, Regions, Given.Writing); },
        [&] { Work.Failure = llvm::toString(write()); },
    };
    for (const std::function<void()> &Stage : Stages)
      if (!Source->Report.hasErrors())
        Stage();
  }

  void transform(frontend::Program &Regions) {
    for (auto &[Written, Code] : Regions.Regions) {
      Code.IsForCores = Given.Writing.IsMulticore;
      Code.Tuning = &Work.Tuning;
    }
    for (const frontend::Directive &Written : Source->Directives)
      if (Written.is(frontend::Compute) && !Written.isTemplated() && !Source->Report.hasErrors())
        transforms::runPipeline(Regions.Regions.at(&Written), Given.Passes, Source->Report,
                                llvm::errs());
    // The remarks so far are about kernels.
    if (Given.Writing.IsHostOnly)
      Source->Report.dropRemarks();
    else if (const clang::SourceManager &Sources = Source->Text.sources();
             !Source->Report.hasErrors())
      Work.Tuning.account(
          llvm::sys::path::filename(Given.Input).str(),
          Source->Report.locate(Sources.getLocForStartOfFile(Sources.getMainFileID())),
          Source->Report);
  }

  llvm::Error write() {
    for (const frontend::Inclusion &Item : Source->Inclusions)
      if (llvm::Error Failure =
              checkNotOverwritten(Item.Header->getName(), "a header of the input", Given))
        return Failure;
    const std::vector<support::Message> Messages = Source->Report.messages();
    for (const support::Message &Item : Messages)
      if (Given.PrintsRemarks && !Item.IsWarning)
        llvm::errs() << Item.File << ':' << Item.Line << ": remark: " << Item.Text << '\n';
    if (Given.ListsKnobs)
      frontend::printKnobs(Work.Tuning, llvm::outs());
    if (!Given.Remarks.empty())
      Work.Outputs.emplace_back(Given.Remarks, asJsonLines(Messages));
    llvm::Expected<std::string> Cuda = codegen::assemble(*Source, Given.Writing);
    if (!Cuda)
      return Cuda.takeError();
    if (!Given.Report.empty()) {
      const std::vector<support::Origin> Origins = support::takeLineMarks(*Cuda);
      llvm::Expected<std::string> Page =
          report::render({shownFiles(Origins, Messages), *Cuda, Origins, Messages, Work.Profile},
                         Given.Writing.Prefix);
      if (!Page)
        return Page.takeError();
      Work.Outputs.emplace_back(Given.Report, std::move(*Page));
    }
    Work.Outputs.emplace_back(Given.Writing.OutputPath, std::move(*Cuda));
    return llvm::Error::success();
  }

  /// The main file, and the headers that are in the output or have a message.
  std::vector<report::SourceFile> shownFiles(const std::vector<support::Origin> &Origins,
                                             const std::vector<support::Message> &Messages) const {
    const clang::SourceManager &Sources = Source->Text.sources();
    std::set<std::string> Wanted;
    for (const support::Origin &Item : Origins)
      Wanted.insert(Item.File);
    for (const support::Message &Item : Messages)
      Wanted.insert(Item.File);
    std::vector<report::SourceFile> Files;
    const auto Add = [&](clang::FileID File) {
      const std::string Name = Sources.getBufferName(Sources.getLocForStartOfFile(File)).str();
      if (Wanted.erase(Name) != 0 || Files.empty())
        Files.push_back({Name, Sources.getBufferData(File)});
    };
    Add(Sources.getMainFileID());
    for (const frontend::Inclusion &Item : Source->Inclusions)
      if (Item.Entered.isValid())
        Add(Item.Entered);
    return Files;
  }

  Job &Work;
  CommandLine &Given = Work.Given;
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

static llvm::Error readInputs(Job &Work) {
  std::vector<ir::KernelSchedule> Fixed;
  if (llvm::Error Failure = checkFiles(Work.Given))
    return Failure;
  if (llvm::Error Failure = readStored(Work.Given.Schedule, frontend::parseSchedule, Fixed))
    return Failure;
  Work.Tuning = ir::Schedule(std::move(Fixed));
  return readStored(Work.Given.Profile, report::parseProfile, Work.Profile);
}

llvm::Error translate(CommandLine Asked) {
  Job Work{std::move(Asked), ir::Schedule(), {}, {}, {}};
  CommandLine &Given = Work.Given;
  if (llvm::Error Failure = readInputs(Work))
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

  const auto Files = llvm::makeIntrusiveRefCnt<clang::FileManager>(
      clang::FileSystemOptions(), llvm::vfs::createPhysicalFileSystem());
  bool HasSucceeded = false;
  frontend::runWithLargeStack([&] {
    HasSucceeded =
        tooling::ToolInvocation(Command, std::make_unique<Translator>(Work), Files.get()).run();
  });
  if (!HasSucceeded || !Work.Failure.empty())
    return llvm::createStringError(Work.Failure);
  // With -verify, a run succeeds on the errors that it expects, and has no outputs.
  return writeOutputs(Work.Outputs);
}

} // namespace acc2cuda
