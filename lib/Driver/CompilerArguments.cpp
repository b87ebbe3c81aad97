#include "Driver/CompilerArguments.h"

#include "Support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::driver {

using llvm::StringRef;

using support::isOneOf;

static bool startsWithOneOf(StringRef Word, StringRef List) {
  return llvm::any_of(llvm::split(List, ' '),
                      [&](StringRef Prefix) { return Word.starts_with(Prefix); });
}

static llvm::Error readTarget(StringRef Name, CompilerArguments &Result) {
  Result.UsesAllCores = Name == "multicore";
  if (!isOneOf(Name, "gpu host multicore sim"))
    return llvm::createStringError("unknown target in -acc=" + Name +
                                   "; use gpu, host, multicore or sim");
  const Target OnCpu = Name == "sim" ? Target::Simulator : Target::Host;
  Result.Device = Name == "gpu" ? Target::Gpu : OnCpu;
  return llvm::Error::success();
}

static llvm::Error readGpuOptions(StringRef List, CompilerArguments &Result) {
  static constexpr std::pair<StringRef, StringRef> ForNvcc[] = {
      {"lineinfo", "-lineinfo"},    {"fastmath", "--use_fast_math"},
      {"nofma", "--fmad=false"},    {"ptxinfo", "--ptxas-options=-v"},
      {"ccall", "-arch=all-major"}, {"ccnative", "-arch=native"}};
  for (StringRef Option : llvm::split(List, ',')) {
    const auto *Row =
        llvm::find_if(ForNvcc, [&](const auto &Item) { return Item.first == Option; });
    if (Row != std::end(ForNvcc))
      Result.ForNvcc.push_back(Row->second.str());
    else if (Option == "noopt")
      Result.ForTranslator.emplace_back("-O0");
    else if (isOneOf(Option, "managed mem:managed nomanaged mem:separate"))
      Result.HasManagedHeap = isOneOf(Option, "managed mem:managed");
    else if (Option.consume_front("maxregcount:"))
      Result.ForNvcc.push_back("--maxrregcount=" + Option.str());
    else if (Option.size() > 2 && llvm::isDigit(Option[2]) && Option.consume_front("cc"))
      Result.ForNvcc.push_back(
          ("-gencode=arch=compute_" + Option + ",code=[sm_" + Option + ",compute_" + Option + "]")
              .str());
    // These ask for what is done anyway.
    else if (!Option.empty() && !isOneOf(Option, "fma rdc") && !Option.starts_with("cuda"))
      return llvm::createStringError("-gpu=" + Option + " is not supported; see --help");
  }
  return llvm::Error::success();
}

/// The options that Makefiles have for NVIDIA's compilers, as those of ours and of the host's.
static Arguments respelled(StringRef Word) {
  if (Word.consume_front("-ta=") || Word.consume_front("-target=")) {
    const StringRef Target = Word.take_front(Word.find_first_of(":,"));
    const StringRef Options = Word.substr(Target.size() + 1);
    if (isOneOf(Target, "tesla nvidia gpu"))
      return {"-gpu=" + Options.str()};
    return {"-acc=" + Target.str()};
  }
  if (Word.consume_front("-cudalib=")) {
    Arguments Libraries{"-I" ACC2CUDA_CUDA_INCLUDES, "-L" ACC2CUDA_CUDA_LIBRARIES,
                        "-Wl,-rpath," ACC2CUDA_CUDA_LIBRARIES};
    for (const StringRef Name : llvm::split(Word, ','))
      Libraries.push_back("-l" + Name.str());
    return Libraries;
  }
  if (Word.starts_with("-Minfo="))
    return llvm::any_of(llvm::split(Word.split('=').second, ','),
                        [](StringRef Topic) { return isOneOf(Topic, "accel acc all"); })
               ? Arguments{"-Minfo=accel"}
               : Arguments();
  if (Word.starts_with("-Minform=") || Word.starts_with("-tp="))
    return {};
  if (Word == "-mp" || Word == "-mp=multicore")
    return {"-fopenmp"};
  if (isOneOf(Word, "-c89 -c99 -c11"))
    return {"-std=gnu" + Word.drop_front(2).str()};
  return {Word == "-fast" ? "-O3" : Word.str()};
}

static std::string languageOf(StringRef File, bool IsCxx) {
  const StringRef Extension = llvm::sys::path::extension(File);
  if (Extension == ".c")
    return IsCxx ? "c++" : "c";
  if (Extension == ".cu")
    return "cu";
  return isOneOf(Extension, ".cc .cp .cpp .cxx .c++ .C .CPP") ? "c++" : "";
}

/// \p Option is one word, or two if its value stands apart.
static void sortOption(const Arguments &Option, CompilerArguments &Result) {
  const StringRef Word = Option.front();
  Arguments *List = &Result.CodeGeneration;
  if (startsWithOneOf(Word, "-l -L -Wl, -Xlinker -shared -static -rdynamic")) {
    for (const std::string &Part : Option)
      Result.Inputs.push_back({Part, ""});
    Result.MakesLibrary |= Word == "-shared";
    return;
  }
  if (startsWithOneOf(Word, "-Minfo --strict --dialect= --disable-pass= --print-after= --schedule "
                            "--list-knobs --remarks=-"))
    List = &Result.ForTranslator;
  else if (startsWithOneOf(Word, "-D -U"))
    List = &Result.Macros;
  else if (startsWithOneOf(Word, "-I -isystem -iquote -idirafter -include"))
    List = &Result.IncludePaths;
  else if (startsWithOneOf(Word, "-MD -MMD -MF -MT -MQ -MP"))
    List = &Result.Dependencies;
  else if (startsWithOneOf(Word, "-W -pedantic") || Word == "-w")
    List = &Result.Warnings;
  Result.IsForHostCompiler |= isOneOf(Word, "-E -M -MM -fsyntax-only");
  llvm::append_range(*List, Option);
}

llvm::Expected<CompilerArguments> parseCompilerArguments(llvm::ArrayRef<const char *> Given,
                                                         bool IsCxx) {
  llvm::BumpPtrAllocator Memory;
  llvm::SmallVector<const char *> Expanded(Given);
  if (llvm::Error Failure = llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
                                .expandResponseFiles(Expanded))
    return Failure;
  Arguments All;
  // The libraries of -cudalib must follow the files, wherever it stands.
  Arguments Last;
  for (const StringRef Word : Expanded)
    llvm::append_range(Word.starts_with("-cudalib=") ? Last : All, respelled(Word));
  llvm::append_range(All, Last);
  llvm::ArrayRef<std::string> Words = All;
  CompilerArguments Result;
  std::string Language;
  for (; !Words.empty(); Words = Words.drop_front()) {
    StringRef Word = Words.front();
    Arguments Option{Word.str()};
    if (isOneOf(Word, "-o -x -D -U -I -L -l -isystem -iquote -idirafter -include -MF -MT -MQ "
                      "-Xlinker --schedule")) {
      if (Words.size() < 2)
        return llvm::createStringError(Word + " needs a value");
      Words = Words.drop_front();
      Option.emplace_back(Words.front());
    }
    const auto Value = [&] { return Option.size() > 1 ? Option.back() : Word.drop_front(2).str(); };
    if (!Word.starts_with("-")) {
      Result.Inputs.push_back({Word.str(), Language.empty() ? languageOf(Word, IsCxx) : Language});
    } else if (Word.starts_with("-o")) {
      Result.Output = Value();
    } else if (Word.starts_with("-x")) {
      Language = Value() == "none" ? "" : Value();
    } else if (Word == "-S") {
      return llvm::createStringError("-S is not supported; to see the CUDA, run acc2cuda");
    } else if (Word.starts_with("-acc=") || Word.starts_with("-gpu=")) {
      if (llvm::Error Failure = (Word.starts_with("-acc=") ? readTarget : readGpuOptions)(
              Word.split('=').second, Result))
        return Failure;
    } else if (Word.consume_front("-std=")) {
      Result.Standard = Word.str();
    } else if (isOneOf(Word, "-c -v -acc -fopenacc")) {
      Result.CompilesOnly |= Word == "-c";
      Result.IsVerbose |= Word == "-v";
    } else {
      sortOption(Option, Result);
    }
  }
  Result.IsForHostCompiler |= Result.Inputs.empty();
  const auto ChecksHeap = [](StringRef Word) {
    return Word.starts_with("-fsanitize=") && Word.contains("address");
  };
  if (Result.HasManagedHeap && Result.Device != Target::Host &&
      llvm::any_of(Result.CodeGeneration, ChecksHeap))
    return llvm::createStringError(
        "-gpu=managed and -fsanitize=address both replace 'free'; use one of them");
  if (Result.UsesAllCores) {
    Result.ForTranslator.emplace_back("--multicore");
    Result.CodeGeneration.emplace_back("-fopenmp");
  }
  return Result;
}

} // namespace acc2cuda::driver
