#include "Support/LineMarks.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::support {

static constexpr llvm::StringLiteral Opening = "\x01\x02line ", Closing = "\x03";

std::string lineMark(llvm::StringRef File, unsigned Line) {
  return (Opening + llvm::Twine(Line) + " " + llvm::toHex(File) + Closing).str();
}

std::vector<Origin> takeLineMarks(std::string &Text) {
  std::vector<Origin> Origins;
  std::vector<std::string> Lines;
  Origin Current;
  for (llvm::StringRef Rest : llvm::split(Text, '\n')) {
    std::string &Line = Lines.emplace_back();
    for (; Rest.contains(Opening); Rest = Rest.split(Opening).second.split(Closing).second) {
      const auto [Before, Marked] = Rest.split(Opening);
      const auto [Number, File] = Marked.split(Closing).first.split(' ');
      Line += Before;
      Current.File = llvm::fromHex(File);
      llvm::to_integer(Number, Current.Line);
    }
    Line += Rest;
    Origins.push_back(Current);
  }
  Text = llvm::join(Lines, "\n");
  return Origins;
}

} // namespace acc2cuda::support
