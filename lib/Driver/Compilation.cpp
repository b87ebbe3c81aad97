#include "Driver/Compilation.h"

#include "Driver/Installation.h"
#include "Driver/Job.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace acc2cuda::driver {

using llvm::Error;
namespace fs = llvm::sys::fs;

static Error passOn(const Job &Work) {
  const CompilerArguments &Given = Work.Given;
  const auto Source =
      llvm::find_if(Given.Inputs, [](const auto &Item) { return !Item.Language.empty(); });
  const char *Own = Given.IsCxx ? "c++" : "c";
  Arguments Command = Work.readerOf(Source == Given.Inputs.end() ? Own : Source->Language) +
                      Given.Warnings + Given.Dependencies;
  if (Given.IsVerbose)
    Command.emplace_back("-v");
  for (const auto &[Text, Language] : Given.Inputs)
    Command =
        Command + (Language.empty() ? Arguments{Text}
                                    : Arguments{"-x", Language == "cu" ? "c++" : Language, Text});
  return Work.run(Given.Output.empty() ? Command : Command + Arguments{"-o", Given.Output});
}

static Error runSteps(Job &Work) {
  const CompilerArguments &Given = Work.Given;
  for (const std::string &Text : Given.Notices)
    Work.warn(Text);
  if (Error Failure = Given.UsesToolkit ? Work.needToolkit() : Error::success())
    return Failure;
  if (Given.IsForHostCompiler)
    return passOn(Work);
  const auto Sources =
      llvm::count_if(Given.Inputs, [](const auto &Item) { return !Item.Language.empty(); });
  if (Given.CompilesOnly && Sources > 1 && !Given.Output.empty())
    return llvm::createStringError("-o cannot name the output of -c for several files");
  Arguments Objects;
  for (const CompilerArguments::Input &Item : Given.Inputs) {
    if (!Given.Output.empty() && fs::equivalent(Item.Text, Given.Output))
      return llvm::createStringError("the output '" + Given.Output + "' is also an input");
    if (Item.Language.empty() && Given.CompilesOnly && Sources == 0 && Item.Text.front() != '-')
      return llvm::createStringError("the language of '" + Item.Text +
                                     "' is not known; name it with -x");
    if (Item.Language.empty()) {
      Objects.push_back(Item.Text);
      continue;
    }
    const std::string Stem = Work.Scratch + "/" + std::to_string(Objects.size());
    const std::string Own =
        llvm::sys::path::stem(Item.Text).str() + (Given.WritesAssembly ? ".s" : ".o");
    const std::string Named = Given.Output.empty() ? Own : Given.Output;
    const std::string &Object = Objects.emplace_back(Given.CompilesOnly ? Named : Stem + ".o");
    if (Error Failure = compile(Work, Item, Stem, Object))
      return Failure;
    if (Error Failure = Given.WritesAssembly ? Error::success() : redirectAllocations(Work, Object))
      return Failure;
  }
  return Given.CompilesOnly ? Error::success() : link(Work, Objects);
}

Error runCompilation(CompilerArguments Given) {
  llvm::SmallString<128> Scratch;
  if (const std::error_code Failure = fs::createUniqueDirectory("acc2cuda", Scratch))
    return llvm::createStringError("cannot make a temporary directory: " + Failure.message());
  Job Work{std::move(Given), {}, installPrefix(), Scratch.str().str()};
  Error Result = runSteps(Work);
  return llvm::joinErrors(std::move(Result),
                          llvm::errorCodeToError(fs::remove_directories(Scratch)));
}

} // namespace acc2cuda::driver
