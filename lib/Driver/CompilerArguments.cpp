#include "Driver/CompilerArguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::driver {

using llvm::StringRef;

static bool isOneOf(StringRef Word, StringRef List) {
  return llvm::is_contained(llvm::split(List, ' '), Word);
}

static bool startsWithOneOf(StringRef Word, StringRef List) {
  return llvm::any_of(llvm::split(List, ' '),
                      [&](StringRef Prefix) { return Word.starts_with(Prefix); });
}

static llvm::Error readTarget(StringRef Name, CompilerArguments &Result) {
  if (Name == "multicore")
    return llvm::createStringError("-acc=multicore is not supported yet");
  if (!isOneOf(Name, "gpu host sim"))
    return llvm::createStringError("unknown target in -acc=" + Name + "; use gpu, host or sim");
  const Target OnCpu = Name == "host" ? Target::Host : Target::Simulator;
  Result.Device = Name == "gpu" ? Target::Gpu : OnCpu;
  return llvm::Error::success();
}

static llvm::Error readGpuOptions(StringRef List, CompilerArguments &Result) {
  for (StringRef Option : llvm::split(List, ',')) {
    if (Option == "noopt")
      Result.ForTranslator.emplace_back("-O0");
    else if (Option == "lineinfo")
      Result.ForNvcc.emplace_back("-lineinfo");
    else if (Option.size() > 2 && llvm::isDigit(Option[2]) && Option.consume_front("cc"))
      Result.ForNvcc.push_back(
          ("-gencode=arch=compute_" + Option + ",code=[sm_" + Option + ",compute_" + Option + "]")
              .str());
    else
      return llvm::createStringError("-gpu=" + Option +
                                     " is not supported; use ccNN, lineinfo or noopt");
  }
  return llvm::Error::success();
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
    return;
  }
  if (startsWithOneOf(Word, "-Minfo --strict --dialect= --disable-pass= --print-after="))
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

llvm::Expected<CompilerArguments> parseCompilerArguments(llvm::ArrayRef<const char *> Words,
                                                         bool IsCxx) {
  CompilerArguments Result;
  std::string Language;
  for (; !Words.empty(); Words = Words.drop_front()) {
    StringRef Word = Words.front();
    Arguments Option{Word.str()};
    if (isOneOf(Word,
                "-o -x -D -U -I -L -l -isystem -iquote -idirafter -include -MF -MT -MQ -Xlinker")) {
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
  return Result;
}

} // namespace acc2cuda::driver
