#include "CodeGen/Edits/Layout.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::codegen {

bool canIndent(llvm::StringRef Code) {
  return !Code.contains("R\"") && !Code.contains("\\\n") && !Code.contains("\\\r");
}

static constexpr std::size_t WidestAtom = 68;

/// The length of the short call to the runtime, or of the short range or stride in parentheses,
/// with which \p Code starts. Zero if there is none.
static std::size_t lengthOfAtom(llvm::StringRef Code, bool IsFactor) {
  // A range is clearest on one line, even if that is long.
  const std::size_t Longest = Code.starts_with("acc2cuda::span(") ? 120 : WidestAtom;
  if (!Code.starts_with("acc2cuda::span(") && !Code.starts_with("(acc2cuda::span(") &&
      !Code.starts_with("acc2cuda::trips") && !Code.starts_with("acc2cuda::blocksFor(") &&
      !Code.starts_with("acc2cuda::whole(") && !Code.starts_with("acc2cuda::section(") &&
      !(IsFactor && Code.starts_with("((long long)")))
    return 0;
  int Open = 0;
  for (const auto &[Position, Letter] : llvm::enumerate(Code.take_front(Longest))) {
    if (llvm::StringRef("\"'\n").contains(Letter) || Code.substr(Position).starts_with("/*"))
      return 0;
    Open += Letter == '(' ? 1 : 0;
    if (Letter == ')' && --Open == 0)
      return Position + 1;
  }
  return 0;
}

/// libFormat tries all ways to break a statement, which takes long for one with many small calls.
/// So each of those becomes a word of about that length, and goes into \p Atoms.
static std::string withoutAtoms(llvm::StringRef Code,
                                std::vector<std::pair<std::string, llvm::StringRef>> &Atoms) {
  std::string Text;
  while (!Code.empty()) {
    const bool IsInWord = !Text.empty() && (llvm::isAlnum(Text.back()) ||
                                            llvm::StringRef("_>)").contains(Text.back()));
    const std::size_t Length =
        IsInWord ? 0 : lengthOfAtom(Code, llvm::StringRef(Text).ends_with(" * "));
    if (Length == 0)
      Text += Code.front();
    else
      Text +=
          Atoms
              .emplace_back("acc2cuda_atom" + std::string(std::min(Length, WidestAtom) - 13, 'x'),
                            Code.take_front(Length))
              .first;
    Code = Code.drop_front(std::max<std::size_t>(Length, 1));
  }
  return Text;
}

std::string layOut(llvm::StringRef Code, llvm::StringRef Indent) {
  using clang::format::FormatStyle;
  FormatStyle Style = clang::format::getLLVMStyle();
  Style.ColumnLimit = 100 - std::min<unsigned>(Indent.size(), 40);
  Style.AllowShortFunctionsOnASingleLine = FormatStyle::SFS_None;
  Style.BreakStringLiterals = false;
  Style.ReflowComments = FormatStyle::RCS_Never;
  Style.LineEnding = FormatStyle::LE_LF;
  std::vector<std::pair<std::string, llvm::StringRef>> Atoms;
  const std::string Plain = withoutAtoms(Code, Atoms);
  std::string Formatted = llvm::cantFail(clang::tooling::applyAllReplacements(
      Plain, clang::format::reformat(Style, Plain, {clang::tooling::Range(0, Plain.size())})));
  std::size_t At = 0;
  for (const auto &[Word, Atom] : Atoms) {
    At = Formatted.find(Word, At);
    Formatted.replace(At, Word.size(), Atom);
  }

  const llvm::StringRef Prefix = canIndent(Formatted) ? Indent : "";
  std::vector<std::string> Lines;
  for (const llvm::StringRef Line : llvm::split(llvm::StringRef(Formatted).rtrim(), '\n'))
    Lines.push_back(((Line.empty() || Line.starts_with("#") ? "" : Prefix) + Line).str());
  return llvm::join(Lines, "\n");
}

} // namespace acc2cuda::codegen
