#include "Translator/Translation.h"

#include "CodeGen/Edits/DeviceFile.h"
#include "CodeGen/Edits/HostEdits.h"
#include "CodeGen/Edits/HostFile.h"
#include "CodeGen/Edits/Output.h"
#include "CodeGen/Edits/Standalone.h"
#include "Driver/Installation.h"
#include "Frontend/Cxx/Members.h"
#include "Frontend/Cxx/OlderCxx.h"
#include "Frontend/Cxx/VaryingCasts.h"
#include "Frontend/Directives/Limits.h"
#include "Frontend/Directives/Placement.h"
#include "Frontend/Directives/Preprocessing.h"
#include "Frontend/Functions/Libraries.h"
#include "Frontend/Names/Clashes.h"
#include "Frontend/Names/HostMacros.h"
#include "Frontend/Rewrites/Rewrites.h"
#include "IR/Printer.h"
#include "IR/Text/Text.h"
#include "IR/Walk.h"
#include "LowerC/CDifferences.h"
#include "LowerC/ComplexClasses.h"
#include "LowerC/LowerC.h"
#include "Report/Page.h"
#include "Support/Outputs.h"
#include "Support/Stack.h"
#include "Translator/ClangFlags.h"
#include "Translator/Files.h"
#include "Translator/HostCompiler.h"
#include "Tuning/ScheduleFile.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {

namespace tooling = clang::tooling;
using llvm::StringRef;

namespace {

/// What a translation has beside its source.
struct Job {
  CommandLine Given;
  std::vector<std::string> Command;
  ir::Schedule Tuning;
  std::vector<report::SiteProfile> Profile;
  /// Paths with their text. There are none if the input has errors.
  std::vector<std::pair<std::string, std::string>> Outputs;
  std::string Failure;
  // What earlier readings have asked for, and have said.
  frontend::ChangedFiles Changed;
  std::set<std::string> Flags, HostOnly;
  std::set<std::pair<unsigned, std::string>> Warnings;
  bool StartsAgain = false;
};

class Translator final : public clang::ASTFrontendAction {
public:
  explicit Translator(Job &Work) : Work(Work) {}

private:
  bool BeginInvocation(clang::CompilerInstance &Compiler) override {
    clang::FileManager &Files = Compiler.getFileManager();
    for (const auto &[Name, Text] : Work.Changed)
      if (const clang::OptionalFileEntryRef File = Files.getOptionalFileRef(Name))
        Compiler.getSourceManager().overrideFileContents(
            *File, llvm::MemoryBuffer::getMemBufferCopy(Text, Name));
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &Compiler,
                                                        StringRef /*File*/) override {
    Compiler.setVerboseOutputStream(llvm::nulls());
    Source = std::make_unique<frontend::Unit>(Compiler.getPreprocessor(), Given.Reading);
    Source->Again.Flags = Work.Flags;
    Source->Again.HostOnly = Work.HostOnly;
    Source->Report.Shown = Work.Warnings;
    Compiler.setExternalSemaSource(frontend::cudaAtomics());
    Watch = std::make_unique<frontend::Watcher>(Compiler.getPreprocessor(), *Source);
    llvm::Expected<std::string> Macros =
        hostMacros(Compiler.getLangOpts().CPlusPlus, Work.Command, Given);
    if (!Macros || (Compiler.getLangOpts().CPlusPlus && !Given.HostFile.empty())) {
      Work.Failure = Macros ? "--host-file is for C; the host code of C++ stays with its kernels"
                            : llvm::toString(Macros.takeError());
      return nullptr;
    }
    frontend::useHostMacros(Compiler.getPreprocessor(), *Macros,
                            [IsCxx = Compiler.getLangOpts().CPlusPlus != 0](
                                const std::string &Text) { return preprocessed(Text, IsCxx); });
    return std::make_unique<clang::ASTConsumer>();
  }

  void ExecuteAction() override {
    frontend::allowVaryingCasts(*Source, [&] { ASTFrontendAction::ExecuteAction(); });
    Source->Ast = &getCompilerInstance().getASTContext();
    Given.Writing.HasLineDirectives |= Source->AsksForPlace;
    Given.Writing.MarksLines = !Given.Report.empty() || isCInOneFile();
    if (!Given.HostFile.empty())
      Source->HostText.emplace(Source->Text);
    const std::function<void()> Stages[] = {
        [&] { frontend::checkNesting(*Source); },
        [&] { frontend::placeDirectives(*Source); },
        [&] { frontend::resolveGenericMath(*Source); },
        [&] { keep(Watch->expandMacros()); },
        [&] { frontend::dissolveNestedRegions(*Source); },
        [&] { frontend::checkRegionSizes(*Source); },
        [&] { frontend::checkUndeclaredRoutines(*Source); },
        [&] { frontend::avoidClashes(*Source, codegen::vocabulary(Given.Writing.Prefix)); },
        [&] { lowerC(); },
        [&] { frontend::lowerOlderCxx(*Source); },
        [&] { Regions = frontend::readRegions(*Source); },
        [&] { Regions.Code->IsForCores = Given.Writing.IsMulticore; },
    };
    runAll(Stages);
    if (Source->Report.isMuted())
      prepareNextReading();
    if (Given.EmitsIr)
      runAll({[&] { Work.Failure = llvm::toString(writeIr()); }});
    else
      runAll({[&] { transform(); }, [&] { codegen::editHostCode(*Source, Regions, Given.Writing); },
              [&] { Work.Failure = llvm::toString(write()); }});
  }

  /// Stops at the first error.
  void runAll(llvm::ArrayRef<std::function<void()>> Stages) const {
    for (const std::function<void()> &Stage : Stages)
      if (!Source->Report.hasErrors())
        Stage();
  }

  void keep(const frontend::ChangedFiles &Files) {
    for (const auto &[Name, Text] : Files) {
      Work.Changed[Name] = Text;
      Source->Report.mute();
    }
  }

  void prepareNextReading() {
    // The other changes are to text that may have moved then.
    if (Source->Again.Macros.empty())
      keep(Source->Again.changedFiles());
    else if (!Source->Report.succeeds([&] { keep(Watch->expandMacros()); }))
      Work.Failure = "a region needs a macro written out, at line " +
                     std::to_string(Source->Report.locate(Source->Again.Macros.front()).Line) +
                     ", which is not supported yet for this macro";
    Work.Flags = Source->Again.Flags;
    Work.HostOnly = Source->Again.HostOnly;
    Work.Warnings = Source->Report.Shown;
    Work.StartsAgain = Work.Failure.empty();
    frontend::forgetMembers();
  }

  bool isCInOneFile() const {
    return !Source->Ast->getLangOpts().CPlusPlus && Given.HostFile.empty();
  }

  void lowerC() {
    // The host compiler vectorises its own type better.
    if ((Source->HostText && !Given.Writing.IsHostOnly) ||
        Work.Flags.count(frontend::NeedsComplexClasses) != 0)
      frontend::useComplexClasses(*Source);
    if (!Source->HostText) {
      frontend::lowerC(*Source);
      return;
    }
    Parts = frontend::findDeviceParts(*Source);
    frontend::lowerC(*Source, Parts);
  }

  /// Returns the CUDA, and adds the host file to the outputs if there is one.
  codegen::CudaFile generate() {
    if (!Source->HostText)
      return codegen::wholeProgram(*Source, Given.Writing);
    const codegen::Interface Calls = codegen::planInterface(*Source, Parts, Regions, Given.Writing);
    Work.Outputs.emplace_back(Given.HostFile,
                              codegen::hostFile(*Source, Parts, Calls, Regions, Given.Writing));
    return codegen::deviceFile(*Source, Parts, Calls, Given.Writing);
  }

  /// The differences between C and C++ have no end, so a C++ compiler finds those that are left.
  bool isValidAsCxx(const codegen::CudaFile &Cuda) {
    const std::optional<Rejection> Found = rejectionOf(
        Cuda.Head + "#include <acc2cuda/acc2cuda.h>\n" + Cuda.Program, Work.Command, Given);
    clang::SourceManager &Sources = getCompilerInstance().getSourceManager();
    const clang::OptionalFileEntryRef File =
        Found ? Sources.getFileManager().getOptionalFileRef(Found->Place.File) : std::nullopt;
    if (Found)
      Source->Report.error(File ? Sources.translateFileLineCol(*File, Found->Place.Line, 1)
                                : Sources.getLocForStartOfFile(Sources.getMainFileID()),
                           "a .cu file is C++, which refuses this (" + Found->Reason + ")" +
                               frontend::AdviceToKeepHostApart);
    return !Found;
  }

  void transform() {
    std::vector<const transforms::Pass *> Chosen;
    for (const transforms::Pass &Step : Given.Passes.passes())
      if ((Given.Optimises || !Step.IsOptional || Step.IsAdded) &&
          Given.Disabled.count(Step.Name) == 0)
        Chosen.push_back(&Step);
    transforms::runPasses(Chosen, *Regions.Code, Work.Tuning, Source->Report,
                          [&](const transforms::Pass &Step, const ir::Region &Code) {
                            if (Given.PrintAfter.count(Step.Name) != 0)
                              llvm::errs() << "after " << Step.Name << ": " << ir::dump(Code);
                          });
    for (const ir::Region &Code : Regions.Code->Regions)
      for (const ir::Launch *Kernel : ir::collect<ir::Launch>(Code.Statements))
        Source->CopiesAsynchronously |=
            Kernel->Nest &&
            (std::holds_alternative<ir::Contraction>(Kernel->Nest->Plan) ||
             std::holds_alternative<ir::Lines>(Kernel->Nest->Plan)) &&
            !Given.Writing.IsHostOnly;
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

  llvm::Error checkHeaders() const {
    for (const frontend::Inclusion &Item : Source->Inclusions)
      if (llvm::Error Failure =
              checkNotOverwritten(Item.Header->getName(), "a header of the input", Given))
        return Failure;
    return llvm::Error::success();
  }

  llvm::Error writeIr() {
    Work.Outputs.emplace_back(Given.Writing.OutputPath, ir::toText(*Regions.Code));
    return checkHeaders();
  }

  llvm::Error write() {
    if (llvm::Error Failure = checkHeaders())
      return Failure;
    const codegen::CudaFile Generated = generate();
    if (isCInOneFile() && !isValidAsCxx(Generated))
      return llvm::Error::success();
    const std::vector<support::Message> Messages = Source->Report.messages();
    for (const support::Message &Item : Messages)
      if (Given.PrintsRemarks && !Item.IsWarning)
        llvm::errs() << Item.File << ':' << Item.Line << ": remark: " << Item.Text << '\n';
    if (Given.ListsKnobs)
      frontend::printKnobs(Work.Tuning, llvm::outs());
    if (!Given.Remarks.empty())
      Work.Outputs.emplace_back(Given.Remarks, asJsonLines(Messages));
    llvm::Expected<std::string> Cuda = codegen::assemble(Generated, *Source, Given.Writing);
    if (!Cuda)
      return Cuda.takeError();
    const std::vector<support::Origin> Origins = support::takeLineMarks(*Cuda);
    if (!Given.Report.empty()) {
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

  /// As the user wrote it, which is what line numbers refer to.
  StringRef savedText(clang::FileID File) {
    const clang::SourceManager &Sources = Source->Text.sources();
    auto Saved = Sources.getFileManager().getBufferForFile(*Sources.getFileEntryRefForID(File));
    return Saved ? SavedFiles.emplace_back(std::move(*Saved))->getBuffer()
                 : Sources.getBufferData(File);
  }

  /// The main file, and the headers that are in the output or have a message.
  std::vector<report::SourceFile> shownFiles(const std::vector<support::Origin> &Origins,
                                             const std::vector<support::Message> &Messages) {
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
        Files.push_back({Name, savedText(File)});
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
  frontend::DeviceParts Parts;
  frontend::Program Regions;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> SavedFiles;
};

} // namespace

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
  Job Work;
  Work.Given = std::move(Asked);
  CommandLine &Given = Work.Given;
  if (llvm::Error Failure = readInputs(Work))
    return Failure;
  Given.Reading.IsForCores = Given.Writing.IsMulticore;
  Given.Writing.Prefix = driver::installPrefix();
  if (llvm::Error Failure = clangCommand(Given).moveInto(Work.Command))
    return Failure;

  bool HasSucceeded = false;
  unsigned Readings = 0;
  do {
    if (constexpr unsigned Most = 64; ++Readings > Most)
      return llvm::createStringError("the program's lambdas, macros and libraries nest too deeply");
    std::vector<std::string> Command = Work.Command;
    llvm::append_range(Command, Work.Flags);
    const auto Files = llvm::makeIntrusiveRefCnt<clang::FileManager>(
        clang::FileSystemOptions(), llvm::vfs::createPhysicalFileSystem());
    support::runWithLargeStack([&] {
      HasSucceeded =
          tooling::ToolInvocation(Command, std::make_unique<Translator>(Work), Files.get()).run();
    });
  } while (HasSucceeded && std::exchange(Work.StartsAgain, false));
  if (!HasSucceeded || !Work.Failure.empty())
    return llvm::createStringError(Work.Failure);
  // With -verify, a run succeeds on the errors that it expects, and has no outputs.
  return support::writeOutputs(Work.Outputs);
}

} // namespace acc2cuda
