#include "Frontend/Directives/MacroExpansions.h"

#include "clang/Lex/Lexer.h"

namespace acc2cuda::frontend {

using namespace clang;

void MacroExpansions::notePragma(SourceLocation Where) {
  // NOLINTNEXTLINE(*-static-cast-downcast): Clang has no other kind.
  const StringRef Words = static_cast<Lexer *>(PP.getCurrentLexer())->getBufferLocation();
  Pragmas.emplace(
      Found.Text.tokens().size(),
      std::pair(Where, "_Pragma(\"" + Lexer::Stringify(Words.split('\n').first.trim()) + "\")"));
}

void MacroExpansions::noteCarrier(std::size_t Count) {
  Carriers[Found.Text.tokens().size()] = Count;
}

/// As a macro does that has its own name in it. `stdout` is only its name, which does no harm.
bool MacroExpansions::wouldExpandAgain(const Token &Word) const {
  const MacroInfo *Macro = Word.isExpandDisabled() && Word.getIdentifierInfo()
                               ? Found.Text.macroAt(*Word.getIdentifierInfo(), Word.getLocation())
                               : nullptr;
  return Macro && (Macro->isFunctionLike() || Macro->getNumTokens() != 1 ||
                   Macro->getReplacementToken(0).getIdentifierInfo() != Word.getIdentifierInfo());
}

std::string MacroExpansions::textOf(const FileRange &Use, SourceLocation Blamed) const {
  const auto IsInUse = [&](SourceLocation Where) {
    const FileRange Bytes = Where.isMacroID() ? Found.Text.bytesOf(Where) : FileRange();
    return Bytes.File == Use.File && Bytes.Begin == Use.Begin;
  };
  const ArrayRef<Token> Tokens = Found.Text.tokens();
  const bool IsReadTwice =
      llvm::count_if(Found.Inclusions, [&](const Inclusion &Item) {
        return Item.Entered.isValid() &&
               Item.Header == PP.getSourceManager().getFileEntryRefForID(Use.File);
      }) > 1;
  bool KeepsMeaning = !IsReadTwice && llvm::none_of(Found.Counters, IsInUse);
  std::string Text;
  for (std::size_t Position = 0; Position <= Tokens.size(); ++Position) {
    for (const auto &[Where, Words] :
         llvm::make_second_range(llvm::make_range(Pragmas.equal_range(Position))))
      Text += IsInUse(Where) ? " " + Words : "";
    if (const auto Carrier = Carriers.find(Position); Carrier != Carriers.end()) {
      Position += Carrier->second - 1;
    } else if (Position < Tokens.size() && IsInUse(Tokens[Position].getLocation())) {
      Text += " " + PP.getSpelling(Tokens[Position]);
      KeepsMeaning &= !wouldExpandAgain(Tokens[Position]);
    }
  }
  if (!KeepsMeaning)
    Found.Report.unsupported(Blamed, "writing out this macro, which a region needs,");
  return Text + " " + std::string(Found.Text.original(Use).count('\n'), '\n');
}

ChangedFiles MacroExpansions::expand(ArrayRef<SourceLocation> Places) const {
  std::map<std::pair<FileID, unsigned>, SourceLocation> Uses;
  for (const SourceLocation Where : Places)
    Uses.try_emplace({Found.Text.bytesOf(Where).File, Found.Text.bytesOf(Where).Begin}, Where);
  const SourceManager &Sources = PP.getSourceManager();
  ChangedFiles Files;
  for (const SourceLocation Where : llvm::make_second_range(llvm::reverse(Uses))) {
    const FileRange Use = Found.Text.bytesOf(Where);
    const StringRef Name = Sources.getBufferName(Sources.getLocForStartOfFile(Use.File));
    std::string &Text =
        Files.try_emplace(Name.str(), Sources.getBufferData(Use.File)).first->second;
    Text.replace(Use.Begin, Use.End - Use.Begin, textOf(Use, Where));
  }
  return Files;
}

} // namespace acc2cuda::frontend
