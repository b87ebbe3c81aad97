#include "Files.h"

#include "Support/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

static std::vector<StringRef> outputsOf(const CommandLine &Given) {
  std::vector<StringRef> Paths{Given.Writing.OutputPath, Given.Remarks, Given.Report};
  llvm::erase_if(Paths,
                 [](StringRef Path) { return Path.empty() || Path == "-" || Path == "/dev/null"; });
  return Paths;
}

llvm::Error checkNotOverwritten(StringRef Input, StringRef Role, const CommandLine &Given) {
  for (const StringRef Output : outputsOf(Given))
    if (fs::equivalent(Input, Output))
      return llvm::createStringError("the output '" + Output + "' is " + Role);
  return llvm::Error::success();
}

llvm::Error checkFiles(const CommandLine &Given) {
  const std::error_code Problem = fs::is_directory(Given.Input)
                                      ? std::make_error_code(std::errc::is_a_directory)
                                      : llvm::MemoryBuffer::getFile(Given.Input).getError();
  if (Problem)
    return llvm::createStringError("cannot read '" + Given.Input + "': " + Problem.message());
  std::set<std::string> Seen;
  for (const StringRef Output : outputsOf(Given)) {
    llvm::SmallString<256> Whole(Output);
    if (const std::error_code Failure = fs::make_absolute(Whole))
      return llvm::createFileError(Output, Failure);
    llvm::sys::path::remove_dots(Whole, /*remove_dot_dot=*/true);
    if (!Seen.insert(Whole.str().str()).second)
      return llvm::createStringError("two outputs are named '" + Output + "'");
  }
  for (const auto &[Input, Role] :
       {std::pair(Given.Input, "the input"), std::pair(Given.Schedule, "the schedule"),
        std::pair(Given.Profile, "the profile")})
    if (llvm::Error Failure = checkNotOverwritten(Input, Role, Given))
      return Failure;
  return llvm::Error::success();
}

std::string asJsonLines(const std::vector<support::Message> &Messages) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  for (const support::Message &Item : Messages)
    Out << llvm::json::Object{{"file", support::asUtf8(Item.File)},
                              {"line", Item.Line},
                              {"kind", Item.kind()},
                              {"message", support::asUtf8(Item.Text)}}
        << '\n';
  return Text;
}

static llvm::Error writeOutput(const std::string &Path, const std::string &Text) {
  return llvm::writeToOutput(Path.empty() ? "-" : Path, [&](llvm::raw_ostream &Out) {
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
}

llvm::Error writeOutputs(const std::vector<std::pair<std::string, std::string>> &Outputs) {
  for (const auto &[Path, Text] : Outputs)
    if (llvm::Error Failure = writeOutput(Path, Text))
      return llvm::createStringError("cannot write '" + Path +
                                     "': " + llvm::errorToErrorCode(std::move(Failure)).message());
  return llvm::Error::success();
}

} // namespace acc2cuda
