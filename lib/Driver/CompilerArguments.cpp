#include "Driver/CompilerArguments.h"

#include "Driver/OptionTable.h"
#include "Support/Words.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::driver {

using llvm::StringRef;
using support::isOneOf;

static std::string languageOf(StringRef File, const CompilerArguments &Given) {
  const StringRef Extension = llvm::sys::path::extension(File);
  if (!Given.Language.empty() && Given.Language != "none")
    return Given.Language == "cuda" ? "cu" : Given.Language;
  if (Extension == ".c")
    return Given.IsCxx ? "c++" : "c";
  if (Extension == ".cu")
    return "cu";
  if (isOneOf(Extension, ".cc .cp .cpp .cxx .c++ .C .CPP"))
    return "c++";
  return isOneOf(Extension.lower(),
                 ".s .sx .i .ii .h .hh .hpp .hxx .m .mm .f .for .ftn .fpp .f77 .f90 .f95 .f03 .f08")
             ? "none"
             : "";
}

/// Takes one option off \p Words, with its value, and puts back any that it stands for.
static llvm::Error readOption(std::deque<std::string> &Words, CompilerArguments &Result) {
  const std::string Word = Words.front();
  Words.pop_front();
  if (!StringRef(Word).starts_with("-") || Word == "-") {
    Result.Inputs.push_back({Word, languageOf(Word, Result)});
    return llvm::Error::success();
  }
  if (StringRef(Word).starts_with("-gpu=") && StringRef(Word).contains(',')) {
    const auto Parts = llvm::to_vector(llvm::split(StringRef(Word).split('=').second, ','));
    for (const StringRef Part : llvm::reverse(Parts))
      Words.push_front("-gpu=" + Part.str());
    return llvm::Error::success();
  }
  for (const Option &Row : optionTable()) {
    for (StringRef Name : llvm::split(Row.Names, ' ')) {
      const bool TakesNext = Name.consume_back("_");
      const bool TakesRest = Name.consume_back("*");
      if (TakesRest ? !StringRef(Word).starts_with(Name) : Word != Name)
        continue;
      Use Found{Name, Word.substr(Name.size()), {Word}, Result, {}, {}};
      if (TakesNext && Word == Name) {
        if (Words.empty())
          return llvm::createStringError(Word + " needs a value");
        Found.Value = Found.Words.emplace_back(Words.front());
        Words.pop_front();
      }
      Row.Act(Found);
      Words.insert(Words.begin(), Found.Instead.begin(), Found.Instead.end());
      return Found.Refusal.empty() ? llvm::Error::success()
                                   : llvm::createStringError(Found.Refusal);
    }
  }
  llvm_unreachable("the table's last row takes any option");
}

llvm::Expected<CompilerArguments> parseCompilerArguments(llvm::ArrayRef<const char *> Given,
                                                         bool IsCxx) {
  llvm::BumpPtrAllocator Memory;
  llvm::SmallVector<const char *> Expanded(Given);
  if (llvm::Error Failure = llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
                                .expandResponseFiles(Expanded))
    return Failure;
  CompilerArguments Result;
  Result.IsCxx = IsCxx;
  for (std::deque<std::string> Words(Expanded.begin(), Expanded.end()); !Words.empty();)
    if (llvm::Error Failure = readOption(Words, Result))
      return Failure;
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
