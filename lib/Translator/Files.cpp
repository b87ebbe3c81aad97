#include "Translator/Files.h"

#include "Support/Json.h"
#include "Support/Outputs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace acc2cuda {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

/// The regular files that the outputs would replace, each with the name that it was given.
static std::vector<std::pair<StringRef, std::string>> outputsOf(const CommandLine &Given) {
  std::vector<std::pair<StringRef, std::string>> Files;
  for (const std::string *Path :
       {&Given.Writing.OutputPath, &Given.HostFile, &Given.Remarks, &Given.Report})
    if (!Path->empty() && *Path != "-" && (!fs::exists(*Path) || fs::is_regular_file(*Path)))
      Files.emplace_back(*Path, support::replaceableFile(*Path));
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

} // namespace acc2cuda
