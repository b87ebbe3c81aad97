#include "Support/Outputs.h"

#include "llvm/Support/raw_ostream.h"

#include <filesystem>

namespace acc2cuda::support {

using llvm::StringRef;

std::string replaceableFile(StringRef Path) {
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

} // namespace acc2cuda::support
