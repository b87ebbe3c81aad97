#include "Translator/CommandLine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {

using llvm::StringRef;

const char *const Usage = R"(usage: acc2cuda [options] FILE [-- CLANG-FLAGS]

Translates C or C++ with OpenACC directives into CUDA. Build the result with
  nvcc FILE.cu $(acc2cuda --nvcc-flags)

  -o FILE               Write to FILE, or with - to the standard output (default: NAME.cu)
  --host-file=FILE      Keep the host code of a C file in C, and write it to FILE
  --host-option=OPTION  Take the branches that the host compiler takes with OPTION
  -I, -D, -U, -std=     As for a compiler
  -p DIR                Take the file's flags from DIR/compile_commands.json
  -Minfo=accel          Say what became of each loop and variable
  --remarks=FILE        Write that, and the warnings, as lines of JSON
  --report FILE         Write a page with the source beside its CUDA
  --profile=FILE        Add a run's profile, from ACC2CUDA_TIME=FILE, to that page
  --schedule=FILE       Use the sizes that acc2cuda-tune has found
  --list-knobs          Print the sizes that a schedule can set
  --strict              Refuse what the standard does not allow
  --dialect=openarc     Read directives as OpenARC does
  --legacy-sections     Read p[n] in a clause as p[0:n]
  --ignore-async        Run each directive as if it had no async clause
  --share-summaries     Leave out waits across calls between files that have this option
  --full-paths          Let the output hold absolute paths
  --standalone          Put the runtime in the output, so that plain nvcc builds it
  --line-directives     Make compilers and debuggers refer to the input's lines
  --host-only           Leave out kernels and data transfers
  --multicore           Likewise, and share loops among the cores with OpenMP
  --managed             Assume that host and device share the heap
  -O0                   Run no optional pass
  --list-passes         List the passes, in order
  --disable-pass=NAME   Skip an optional pass
  --print-after=NAME    Print each region after a pass
  --emit-ir             Write the IR in place of CUDA, for acc2cuda-opt (default: NAME.ir)
  --load-pass=FILE.so   Add the passes of a plug-in
  --nvcc-flags          Print what nvcc needs to find the runtime
  --version, --help
)";

static constexpr std::pair<StringRef, std::string CommandLine::*> FileOptions[] = {
    {"-p", &CommandLine::Database},         {"--host-file", &CommandLine::HostFile},
    {"--schedule", &CommandLine::Schedule}, {"--profile", &CommandLine::Profile},
    {"--remarks", &CommandLine::Remarks},   {"--report", &CommandLine::Report}};

static void readNames(StringRef List, std::set<std::string> &Into) {
  for (const StringRef Name : llvm::split(List, ','))
    Into.insert(Name.str());
}

/// This waits until all plug-ins are loaded.
static llvm::Error checkPassNames(const CommandLine &Given) {
  for (const std::string &Name :
       llvm::concat<const std::string>(Given.Disabled, Given.PrintAfter)) {
    llvm::Expected<const transforms::Pass &> Found = Given.Passes.find(Name);
    if (!Found)
      return Found.takeError();
    if (!Found->IsOptional && Given.Disabled.count(Name) != 0)
      return llvm::createStringError("the pass '" + Name + "' is required, and cannot be disabled");
  }
  return llvm::Error::success();
}

/// Returns false if \p Word is no option that stands alone.
static bool readSwitch(StringRef Word, CommandLine &Result) {
  using Task = CommandLine::Task;
  const std::pair<StringRef, Task> Tasks[] = {{"--help", Task::Help},
                                              {"-h", Task::Help},
                                              {"--version", Task::Version},
                                              {"--nvcc-flags", Task::NvccFlags},
                                              {"--list-passes", Task::ListPasses}};
  const std::tuple<StringRef, bool *, bool> Switches[] = {
      {"-Minfo=accel", &Result.PrintsRemarks, true},
      {"-Minfo=all", &Result.PrintsRemarks, true},
      {"-Minfo", &Result.PrintsRemarks, true},
      {"--list-knobs", &Result.ListsKnobs, true},
      {"--emit-ir", &Result.EmitsIr, true},
      {"--strict", &Result.Reading.IsStrict, true},
      {"--dialect=openarc", &Result.Reading.IsOpenArc, true},
      {"--legacy-sections", &Result.Reading.HasLegacySections, true},
      {"--share-summaries", &Result.Reading.SharesSummaries, true},
      {"--ignore-async", &Result.Reading.IgnoresAsync, true},
      {"--full-paths", &Result.Reading.KeepsFullPaths, true},
      {"--managed", &Result.Reading.HasManagedHeap, true},
      {"--standalone", &Result.Writing.IsStandalone, true},
      {"--line-directives", &Result.Writing.HasLineDirectives, true},
      {"--host-only", &Result.Writing.IsHostOnly, true},
      {"--multicore", &Result.Writing.IsMulticore, true},
      {"-O0", &Result.Optimises, false},
      {"-O1", &Result.Optimises, true},
      {"-O2", &Result.Optimises, true},
      {"-O3", &Result.Optimises, true}};
  for (const auto &[Name, Wanted] : Tasks) {
    if (Word == Name) {
      Result.Wanted = Wanted;
      return true;
    }
  }
  for (const auto &[Name, Flag, Value] : Switches) {
    if (Word == Name) {
      *Flag = Value;
      return true;
    }
  }
  return false;
}

static llvm::Error readWord(StringRef Word, CommandLine &Result, std::string &Output) {
  if (readSwitch(Word, Result))
    return llvm::Error::success();
  for (const auto &[Name, Path] : FileOptions) {
    if (Word.split('=').first == Name) {
      Result.*Path = Word.split('=').second.str();
      return (Result.*Path).empty() ? llvm::createStringError(Name + " needs a value")
                                    : llvm::Error::success();
    }
  }
  if (Word.consume_front("--load-pass="))
    return Result.Passes.loadPlugin(Word.str());
  if (Word.consume_front("--disable-pass="))
    readNames(Word, Result.Disabled);
  else if (Word.consume_front("--print-after="))
    readNames(Word, Result.PrintAfter);
  else if (Word.starts_with("-I") || Word.starts_with("-D") || Word.starts_with("-U") ||
           Word.starts_with("-std="))
    Result.ClangFlags.push_back(Word.str());
  else if (Word.consume_front("--host-option="))
    Result.HostFlags.push_back(Word.str());
  else if (Word.consume_front("-o"))
    Output = Word.str();
  else if (Word.starts_with("-"))
    return llvm::createStringError("unknown option '" + Word +
                                   "'; options for Clang go after '--'");
  else if (!Result.Input.empty())
    return llvm::createStringError("more than one input file: '" + Result.Input + "' and '" + Word +
                                   "'");
  else
    Result.Input = Word.str();
  return llvm::Error::success();
}

llvm::Expected<CommandLine> parseCommandLine(llvm::ArrayRef<const char *> Words) {
  CommandLine Result;
  std::string Output;
  for (; !Words.empty() && StringRef(Words.front()) != "--"; Words = Words.drop_front()) {
    std::string Word = Words.front();
    const bool NamesFile = llvm::is_contained(llvm::make_first_range(FileOptions), Word);
    if (NamesFile || llvm::is_contained<StringRef>({"-o", "-I", "-D", "-U"}, Word)) {
      if (Words.size() < 2 || *Words[1] == '\0')
        return llvm::createStringError(Word + " needs a value");
      Words = Words.drop_front();
      Word += (NamesFile ? "=" : "") + std::string(Words.front());
    }
    if (llvm::Error Failure = readWord(Word, Result, Output))
      return Failure;
  }
  llvm::append_range(Result.ClangFlags, Words.drop_front(Words.empty() ? 0 : 1));
  if (llvm::Error Failure = checkPassNames(Result))
    return Failure;
  if (Result.Wanted == CommandLine::Task::Translate && Result.Input.empty())
    return llvm::createStringError("no input file; see --help");
  if (!Result.Profile.empty() && Result.Report.empty())
    return llvm::createStringError("--profile needs --report");
  if (!Result.HostFile.empty() && Result.Writing.IsStandalone)
    return llvm::createStringError(
        "--standalone makes one file, and --host-file two; use one of them");
  if (Result.EmitsIr && (Result.ListsKnobs || !Result.Report.empty() || !Result.Remarks.empty()))
    return llvm::createStringError("--emit-ir runs no pass, so it has no remarks, report or knobs");
  Result.Reading.CustomClauses = Result.Passes.clauses();
  Result.Writing.HostPath = Result.HostFile;
  Result.Reading.HasLegacySections |= Result.Reading.IsOpenArc;
  Result.Writing.IsHostOnly |= Result.Writing.IsMulticore;
  if (Output != "-")
    Result.Writing.OutputPath = Output.empty() ? llvm::sys::path::stem(Result.Input).str() +
                                                     (Result.EmitsIr ? ".ir" : ".cu")
                                               : Output;
  return Result;
}

} // namespace acc2cuda
