#include "Translator/Files.h"

#include "Support/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace acc2cuda {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// The name of the regular file, or the free name, that \p Path leads to. Empty if it leads to
/// anything else: a pipe, a device, or a descriptor such as /dev/stdout.
static std::string replaceableFile(StringRef Path) {
  constexpr int MostLinks = 40;
  std::error_code Failure;
  std::filesystem::path File = std::filesystem::absolute(Path.str(), Failure);
  for (int Links = 0; Links < MostLinks && Path != "-"; ++Links) {
    const std::filesystem::path Folder = std::filesystem::canonical(File.parent_path(), Failure);
    if (Failure || StringRef(Folder.native()).starts_with("/proc/"))
      break;
    File = Folder / File.filename();
    const std::filesystem::file_status Status = std::filesystem::symlink_status(File, Failure);
    if (!is_symlink(Status))
      return is_regular_file(Status) || !exists(Status) ? File.string() : "";
    File = Folder / std::filesystem::read_symlink(File, Failure);
  }
  return "";
}

/// The regular files that the outputs would replace, each with the name that it was given.
static std::vector<std::pair<StringRef, std::string>> outputsOf(const CommandLine &Given) {
  std::vector<std::pair<StringRef, std::string>> Files;
  for (const std::string *Path :
       {&Given.Writing.OutputPath, &Given.HostFile, &Given.Remarks, &Given.Report})
    if (!Path->empty() && *Path != "-" && (!fs::exists(*Path) || fs::is_regular_file(*Path)))
      Files.emplace_back(*Path, replaceableFile(*Path));
  return Files;
}

llvm::Error checkNotOverwritten(StringRef Input, StringRef Role, const CommandLine &Given) {
  for (const auto &[Output, File] : outputsOf(Given))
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
  for (const auto &[Output, File] : outputsOf(Given))
    if (!File.empty() && !Seen.insert(File).second)
      return llvm::createStringError("two outputs are named '" + Output + "'");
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

static llvm::Error writeTo(llvm::raw_fd_ostream &Out, const std::string &Text) {
  Out << Text;
  Out.flush();
  // Left in the stream, a full disk would abort the process.
  const std::error_code Problem = Out.error();
  Out.clear_error();
  return llvm::errorCodeToError(Problem);
}

/// A regular file is replaced whole or not at all.
static llvm::Error writeOutput(const std::string &Path, const std::string &Text) {
  if (const std::string File = replaceableFile(Path); !File.empty())
    return llvm::writeToOutput(File, [&](llvm::raw_ostream &Out) {
      return writeTo(static_cast<llvm::raw_fd_ostream &>(Out), Text);
    });
  std::error_code Problem;
  llvm::raw_fd_ostream Out(Path, Problem);
  return Problem ? llvm::errorCodeToError(Problem) : writeTo(Out, Text);
}

llvm::Error writeOutputs(const std::vector<std::pair<std::string, std::string>> &Outputs) {
  for (const auto &[Path, Text] : Outputs)
    if (llvm::Error Failure = writeOutput(Path.empty() ? "-" : Path, Text))
      return llvm::createStringError("cannot write '" + Path +
                                     "': " + llvm::errorToErrorCode(std::move(Failure)).message());
  return llvm::Error::success();
}

} // namespace acc2cuda
