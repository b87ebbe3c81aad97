#include "Translator/HostCompiler.h"

#include "Driver/Programs.h"
#include "Support/Words.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace acc2cuda {

using llvm::StringRef;

llvm::Expected<std::string> hostMacros(bool IsCxx, llvm::ArrayRef<std::string> Flags,
                                       const CommandLine &Given) {
  driver::Arguments Command{driver::hostCompiler(IsCxx), "-dM",      "-E", "-w", "-x",
                            IsCxx ? "c++" : "c",         "/dev/null"};
  llvm::copy_if(Flags, std::back_inserter(Command), [](StringRef Word) {
    return support::startsWithOneOf(Word, "-std= -O -march= -mavx -msse -mfma") ||
           support::isOneOf(Word, "-ansi -pthread -fopenmp -ffast-math -funsigned-char "
                                  "-fsigned-char -fPIC -fno-exceptions -fno-rtti");
  });
  llvm::append_range(Command, Given.HostFlags);
  const driver::Outcome Result = driver::outputOf(Command);
  if (!Result.HasSucceeded)
    return llvm::createStringError("cannot ask '" + Command.front() +
                                   "' for its macros: " + StringRef(Result.Text).split('\n').first);
  return Result.Text;
}

/// Empty if there is no room for it.
static std::string temporaryFile(const std::string &Text) {
  llvm::SmallString<128> File;
  int Descriptor = 0;
  if (llvm::sys::fs::createTemporaryFile("acc2cuda", "cpp", Descriptor, File))
    return "";
  llvm::raw_fd_ostream(Descriptor, /*shouldClose=*/true) << Text;
  return File.str().str();
}

std::string preprocessed(const std::string &Text, bool IsCxx) {
  const std::string File = temporaryFile(Text);
  const llvm::FileRemover Remover(File);
  // A word that is no possible answer draws an error, and the others are still answered.
  return driver::outputOf(
             {driver::hostCompiler(IsCxx), "-E", "-P", "-x", IsCxx ? "c++" : "c", File})
      .Text;
}

std::optional<Rejection> rejectionOf(std::string Cuda, llvm::ArrayRef<std::string> Flags,
                                     const CommandLine &Given) {
  const std::vector<support::Origin> Origins = support::takeLineMarks(Cuda);
  // The compiler is to count the lines of this text.
  for (std::size_t At = 0; (At = Cuda.find("\n#line ", At)) != std::string::npos;)
    Cuda.replace(At + 1, 2, "//");
  const std::string File = temporaryFile(Cuda);
  const llvm::FileRemover Remover(File);

  const StringRef Directory = llvm::sys::path::parent_path(
      Given.Writing.OutputPath.empty() ? Given.Input : Given.Writing.OutputPath);
  driver::Arguments Command{driver::hostCompiler(/*IsCxx=*/true),
                            "-std=gnu++17",
                            "-fsyntax-only",
                            "-Wfatal-errors",
                            "-isystem",
                            Given.Writing.Prefix + "/include",
                            "-iquote",
                            Directory.empty() ? "." : Directory.str(),
                            File};
  for (const auto &[Position, Word] : llvm::enumerate(Flags))
    if (support::startsWithOneOf(Word, "-I -isystem -iquote -m") ||
        (Position > 0 && support::isOneOf(Flags[Position - 1], "-I -isystem -iquote")))
      Command.push_back(Word);
  const driver::Outcome Result = driver::outputOf(Command);
  llvm::SmallVector<StringRef, 5> Parts;
  unsigned Line = 0;
  if (Result.HasSucceeded ||
      !llvm::Regex("^(.*):([0-9]+):[0-9]+: (fatal )?error: (.*)$", llvm::Regex::Newline)
           .match(Result.Text, &Parts) ||
      Parts[1] != File || !llvm::to_integer(Parts[2], Line) || Line > Origins.size() ||
      Origins[Line - 1].Line == 0 || Parts[4].contains("No such file") ||
      Parts[4].contains("file not found"))
    return std::nullopt;
  return Rejection{Origins[Line - 1], Parts[4].str()};
}

} // namespace acc2cuda
