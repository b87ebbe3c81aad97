// From one source file to its object.
#include "Driver/Job.h"
#include "Driver/SimulatorChecks.h"
#include "Support/OutputNotes.h"
#include "Support/Tokens.h"
#include "Support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

namespace acc2cuda::driver {

using llvm::Error;
using llvm::StringRef;
using support::startsWithOneOf;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// NVIDIA's C++ compiler has the keyword. Where it is a name, no other name can follow it.
static bool hasRestrictedPointer(StringRef Text) {
  const std::vector<StringRef> Tokens = support::tokensOf(Text.contains("restrict") ? Text : "");
  for (std::size_t At = 1; At + 1 < Tokens.size(); ++At)
    if (Tokens[At] == "restrict" && Tokens[At - 1] == "*" &&
        (llvm::isAlpha(Tokens[At + 1].front()) || Tokens[At + 1].front() == '_') &&
        !support::isOneOf(Tokens[At + 1], "and or xor bitand bitor not_eq and_eq or_eq xor_eq"))
      return true;
  return false;
}

static bool choosesCode(StringRef OptionOfNvcc) {
  return startsWithOneOf(OptionOfNvcc,
                         "-arch -gencode -code -rdc -dc --gpu- --generate-code --relocatable");
}

namespace {

class SourceCompiler {
public:
  SourceCompiler(Job &Work, const CompilerArguments::Input &Source, std::string Stem,
                 std::string Object)
      : Work(Work), Given(Work.Given), File(Source.Text), Language(Source.Language),
        Stem(std::move(Stem)), Object(std::move(Object)) {}

  Error run() {
    if (Language == "cu")
      return compileCuda(File, Given.Macros + Given.ForcedIncludes + Given.Dependencies, Object);
    if (Given.IgnoresDirectives || (Language != "c" && Language != "c++"))
      return compileAsItIs(dependencyOptions());
    if (Error Failure = Work.run(Work.readerOf(Language) + dependencyOptions() +
                                 Arguments{"-x", Language, File, "-E", "-w", "-o", Stem + ".i"}))
      return Failure;
    const auto Preprocessed = llvm::MemoryBuffer::getFile(Stem + ".i");
    if (!Preprocessed)
      return llvm::createFileError(Stem + ".i", Preprocessed.getError());
    const auto HasLine = [&](StringRef Pattern) {
      return llvm::Regex(Pattern, llvm::Regex::Newline).match((*Preprocessed)->getBuffer());
    };
    if (Given.OffloadsOpenMp && HasLine("^[ \t]*#pragma omp +target"))
      Work.warn("OpenMP's target regions in '" + File + "' run on the host");
    if (Given.OffloadsAlgorithms && HasLine("^# 1 \".*/execution\" 1"))
      Work.warn("the parallel algorithms in '" + File + "' run on the host");
    const llvm::SaveAndRestore OwnMacros(Work.Given.Macros);
    if (Language == "c++" && hasRestrictedPointer((*Preprocessed)->getBuffer()))
      llvm::append_range(Work.Given.Macros, Arguments{"-D", "restrict=__restrict__"});
    if (!HasLine("^[ \t]*#pragma (acc|openarc)"))
      return compileAsItIs({});
    if (Error Failure = translate())
      return Failure;
    return Language == "c" ? compilePair() : compileCuda(Stem + ".cu", reservedMacros(), Object);
  }

private:
  /// CMake's FindOpenACC knows no option for Clang, and the drivers take those of GCC.
  Arguments disguise() const {
    if (!support::isOneOf(path::filename(File), "CMakeCCompilerId.c CMakeCXXCompilerId.cpp") ||
        !StringRef(
             outputOf({Work.compilerFor(Language).front(), "-dM", "-E", "-x", "c", "/dev/null"})
                 .Text)
             .contains("__clang__"))
      return {};
    return {"-U__clang__", "-fgnuc-version=12.1"};
  }

  Error compileAsItIs(const Arguments &Dependencies) const {
    return Work.run(
        Work.readerOf(Language) + Given.Warnings + Dependencies + disguise() +
        (Given.IsVerbose ? Arguments{"-v"} : Arguments()) +
        Arguments{"-x", Language, File, Given.WritesAssembly ? "-S" : "-c", "-o", Object});
  }

  /// The preprocessor's output goes to another file, so it must be told the usual names.
  Arguments dependencyOptions() const {
    Arguments Options = Given.Dependencies;
    const auto Has = [&](StringRef Option) {
      return llvm::any_of(Given.Dependencies,
                          [&](StringRef Word) { return Word.starts_with(Option); });
    };
    llvm::SmallString<256> List(Object);
    path::replace_extension(List, "d");
    if (!Options.empty() && !Has("-MF"))
      Options = Options + Arguments{"-MF", List.str().str()};
    return Options.empty() || Has("-MT") || Has("-MQ") ? Options
                                                       : Options + Arguments{"-MQ", Object};
  }

  Error translate() const {
    if (Given.WritesAssembly)
      return llvm::createStringError("-S is not supported for '" + File +
                                     "', which has directives; -gpu=keep shows its CUDA");
    if (!Given.HostOnly.empty() && Given.Device != Target::Host)
      return llvm::createStringError(Given.HostOnly.front() + " cannot reach the device code of '" +
                                     File + "'; compile that file without it");
    Arguments Command =
        Arguments{Work.Prefix + "/bin/acc2cuda", File, "--line-directives", "--full-paths",
                  "--share-summaries",           "-o", Stem + ".cu"} +
        Given.ForTranslator;
    if (Language == "c")
      Command.push_back("--host-file=" + Stem + ".c");
    if (Given.Device == Target::Host || Given.HasManagedHeap)
      Command.emplace_back(Given.Device == Target::Host ? "--host-only" : "--managed");
    for (const std::string &Word : Given.CodeGeneration)
      Command.push_back("--host-option=" + Word);
    Command = Command + Arguments{"--", "-x", Language} + Given.Macros + Work.includePaths() +
              Work.standardFor(Language) + Given.ForClang;
    if (llvm::is_contained(Given.Warnings, "-w"))
      Command.emplace_back("-w");
    // Clang's driver would take GCC's precompiled headers for its own.
    for (const std::string &Word : Work.forcedIncludes(Language))
      llvm::append_range(Command, Arguments{"-Xclang", Word});
    if (Error Failure = Work.run(Command))
      return Failure;
    for (const char *Extension : {".cu", ".c"}) {
      const std::string Kept = path::stem(File).str() + ".acc" + Extension;
      if (Given.KeepsFiles && fs::exists(Stem + Extension))
        if (const std::error_code Failure = fs::copy_file(Stem + Extension, Kept))
          return llvm::createFileError(Kept, Failure);
    }
    return Error::success();
  }

  /// Such macros set up the system's headers, which nvcc reads before the file itself.
  Arguments reservedMacros() const {
    Arguments Words;
    for (std::size_t Position = 0; Position < Given.Macros.size(); Position += 2)
      if (StringRef(Given.Macros[Position + 1]).starts_with("_") &&
          !StringRef(Given.Macros[Position + 1]).contains(','))
        Words.push_back(Given.Macros[Position] + Given.Macros[Position + 1]);
    return Words;
  }

  Arguments simulatorMacro() const {
    return Given.Device == Target::Simulator ? Arguments{"-DACC2CUDA_SIMULATOR"} : Arguments();
  }

  /// The object must hold machine code, since that of the CUDA file joins it.
  Error compilePair() const {
    if (Error Failure = Work.run(Work.compilerFor("c") + Given.Warnings + simulatorMacro() +
                                 Arguments{"-fno-lto", "-c", Stem + ".c", "-o", Object}))
      return Failure;
    Error Failure = llvm::errorCodeToError(fs::copy_file(Object, Stem + ".host.o"));
    if (!Failure)
      Failure = compileCuda(Stem + ".cu", {}, Stem + ".device.o");
    if (!Failure)
      Failure = Work.run({"ld", "-r", Stem + ".host.o", Stem + ".device.o", "-o", Object});
    // Half an object would pass for up to date.
    if (Failure && fs::is_regular_file(Object))
      Failure = llvm::joinErrors(std::move(Failure), llvm::errorCodeToError(fs::remove(Object)));
    return Failure;
  }

  /// Of a C file's options, only these have a bearing on its launch code.
  Arguments hostOptions() const {
    Arguments Options;
    llvm::copy_if(Given.CodeGeneration, std::back_inserter(Options), [&](StringRef Word) {
      if (startsWithOneOf(Word, "-flto -ansi"))
        return false;
      return Language != "c" || support::isOneOf(Word, "-g -g1 -g2 -g3 -ggdb") ||
             startsWithOneOf(Word,
                             "-O -march= -mtune= -mcpu= -mavx -msse -mfma -mcmodel= -mlong-double "
                             "-fPI -fpi -fopenmp -fsanitize -fno-sanitize -fno-omit-frame "
                             "-funsigned- -fsigned-char -fno-signed-char -fno-unsigned-char "
                             "-fshort- -fpack-struct -fwrapv -ftrapv -fno-strict- "
                             "-fsingle-precision -ffp-contract -ffast-math -fno-math-errno "
                             "-pthread --sysroot=");
    });
    return Options;
  }

  /// Generated code needs C++17 or later.
  std::string cudaStandard() const {
    const StringRef Year = StringRef(Given.Standard).split("++").second;
    return Language != "c" && Year.starts_with("2") ? "++20" : "++17";
  }

  Error compileCuda(const std::string &Cuda, const Arguments &Preprocessing,
                    const std::string &Output) const {
    const Arguments Files{"-c", Cuda, "-o", Output};
    const auto Text = llvm::MemoryBuffer::getFile(Cuda);
    const StringRef Note = Text ? (*Text)->getBuffer().split('\n').second : "";
    // nvcc takes a second even for an empty file.
    if (Given.Device != Target::Gpu ||
        (Language == "c" && Note.starts_with(support::HasNoDeviceCode)))
      return Work.run(
          Arguments{hostCompiler(/*IsCxx=*/true), "-std=gnu" + cudaStandard(), "-x", "c++"} +
          simulatorMacro() + accessCheckOptions(Given) + hostOptions() + Preprocessing +
          Work.includePaths() + Files + (Language == "c" ? Arguments{"-w"} : Arguments()));
    if (Error Failure = Work.needToolkit())
      return Failure;
    // nvcc takes only the strict dialects, which hide C's <complex.h>.
    Arguments Command = Arguments{Work.Cuda.Nvcc, "-std=c" + cudaStandard(), "-x", "cu",
                                  "--expt-relaxed-constexpr"} +
                        Given.ForNvcc + Preprocessing;
    Arguments ForHost = Arguments{"-std=gnu" + cudaStandard()} + hostOptions();
    const Arguments Paths = Work.includePaths();
    for (std::size_t Position = 0; Position < Paths.size(); Position += 2)
      llvm::append_range(support::isOneOf(Paths[Position], "-I -isystem") ? Command : ForHost,
                         llvm::ArrayRef(Paths).slice(Position, 2));
    for (const std::string &Word : ForHost)
      Command.push_back("-Xcompiler=" + llvm::join(llvm::split(Word, ','), "\\,"));
    // The link may be on another machine, so objects that need one keep nvcc's architecture.
    if (Note.starts_with(support::NeedsDeviceLink))
      Command.emplace_back("-rdc=true");
    else if (Language != "cu" && llvm::none_of(Given.ForNvcc, choosesCode))
      Command = Command +
                defaultArchitectures(Work.Cuda, Note.starts_with(support::CopiesAsynchronously));
    // The C compiler has warned of the user's text, and unused variables are its business anyway.
    const bool IsQuiet = Language == "c" || llvm::is_contained(Given.Warnings, "-w");
    return Work.run(Command + Arguments{IsQuiet ? "-w" : "-diag-suppress=177,550,2464"} + Files);
  }

  Job &Work;
  const CompilerArguments &Given;
  std::string File, Language, Stem, Object;
};

} // namespace

Error compile(Job &Work, const CompilerArguments::Input &Source, const std::string &Stem,
              const std::string &Object) {
  if (Source.Text != "-" && !fs::exists(Source.Text))
    return llvm::createStringError("cannot read '" + Source.Text + "': No such file or directory");
  if (Source.Text != "-")
    return SourceCompiler(Work, Source, Stem, Object).run();
  // More than one program reads it.
  const auto Text = llvm::MemoryBuffer::getSTDIN();
  if (!Text)
    return llvm::createFileError("-", Text.getError());
  if (Error Failure = llvm::writeToOutput(Stem + "-stdin", [&](llvm::raw_ostream &Out) {
        Out << (*Text)->getBuffer();
        return Error::success();
      }))
    return Failure;
  return SourceCompiler(Work, {Stem + "-stdin", Source.Language}, Stem, Object).run();
}

} // namespace acc2cuda::driver
