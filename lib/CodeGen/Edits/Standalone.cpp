#include "CodeGen/Edits/Standalone.h"

#include "Support/Tokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

namespace acc2cuda::codegen {

/// Appends a file, with the project's own headers in place of their `#include` lines.
static llvm::Error appendFile(const std::string &Path, const std::string &Prefix,
                              std::set<std::string> &Seen, std::string &Text) {
  if (!Seen.insert(Path).second)
    return llvm::Error::success();
  const auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createFileError(Path, File.getError());
  for (llvm::StringRef Line : llvm::split((*File)->getBuffer().rtrim(), '\n')) {
    if (!Line.consume_front("#include \"")) {
      Text += Line.str() + "\n";
    } else if (!Line.starts_with("Runtime/")) {
      if (llvm::Error Failure =
              appendFile(Prefix + "/include/" + Line.drop_back().str(), Prefix, Seen, Text))
        return Failure;
    }
  }
  return llvm::Error::success();
}

llvm::Expected<std::string> runtimeSource(const std::string &Prefix) {
  std::string Text = "// The acc2cuda runtime comes first. The program follows it.\n";
  std::set<std::string> Seen;
  for (const char *Part : {"/include/acc2cuda/acc2cuda.h", "/share/acc2cuda/runtime.cpp"})
    if (llvm::Error Failure = appendFile(Prefix + Part, Prefix, Seen, Text))
      return Failure;
  return Text + "\n// The program.";
}

llvm::StringSet<> vocabulary(const std::string &Prefix) {
  std::string Text;
  std::set<std::string> Seen{Prefix + "/include/acc2cuda/StandardComplex.h",
                             Prefix + "/include/acc2cuda/Owners.h"};
  // Without its headers the output cannot be built anyway.
  llvm::consumeError(appendFile(Prefix + "/include/acc2cuda/acc2cuda.h", Prefix, Seen, Text));
  llvm::StringSet<> Words;
  Words.insert_range(support::tokensOf(Text));
  Words.insert_range(std::array{"opened", "openedAt", "rangeOf"});
  // Programs often have these macros, and only the headers use the words.
  for (const char *Word : {"max", "min", "real"})
    Words.erase(Word);
  return Words;
}

} // namespace acc2cuda::codegen
