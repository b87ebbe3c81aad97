#include "Driver/Programs.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace acc2cuda::driver {

using llvm::StringRef;

std::string hostCompiler(bool IsCxx) {
  const std::string Chosen =
      llvm::sys::Process::GetEnv(IsCxx ? "ACC2CUDA_CXX" : "ACC2CUDA_CC").value_or("");
  if (!Chosen.empty())
    return Chosen;
  return IsCxx ? "c++" : "cc";
}

static llvm::Error run(const Arguments &Command,
                       llvm::ArrayRef<std::optional<StringRef>> Redirects) {
  const llvm::ErrorOr<std::string> Program = llvm::sys::findProgramByName(Command.front());
  if (!Program)
    return llvm::createStringError("cannot find '" + Command.front() + "'");
  std::string Reason;
  std::vector<StringRef> Words(Command.begin(), Command.end());
  Words.front() = *Program;
  if (llvm::sys::ExecuteAndWait(*Program, Words, std::nullopt, Redirects, 0, 0, &Reason) == 0)
    return llvm::Error::success();
  return llvm::createStringError(Reason.empty() ? ""
                                                : "'" + Command.front() + "' failed: " + Reason);
}

llvm::Error execute(const Arguments &Command, bool IsVerbose) {
  if (IsVerbose)
    llvm::errs() << llvm::join(Command, " ") << '\n';
  return run(Command, {});
}

Outcome outputOf(const Arguments &Command) {
  llvm::SmallString<128> File;
  if (const std::error_code Failure = llvm::sys::fs::createTemporaryFile("acc2cuda", "txt", File))
    return {false, "cannot make a temporary file: " + Failure.message()};
  const llvm::FileRemover Remover(File);
  llvm::Error Failure = run(Command, {StringRef(), File.str(), File.str()});
  const bool HasSucceeded = !Failure;
  const auto Text = llvm::MemoryBuffer::getFile(File);
  return {HasSucceeded,
          llvm::toString(std::move(Failure)) + (Text ? (*Text)->getBuffer().str() : "")};
}

} // namespace acc2cuda::driver
