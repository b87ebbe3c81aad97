#include "Frontend/Directives/PragmaLines.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

void LineHandler::append(const Token &Next, Preprocessor &PP, PragmaLine &Line) const {
  const auto Macro =
      Next.is(tok::identifier) ? Macros.find(Next.getIdentifierInfo()) : Macros.end();
  // `\NAME` is another spelling of `NAME`.
  const bool IsBackslash = Next.is(tok::unknown) && PP.getSpelling(Next) == "\\";
  if (Macro == Macros.end() && !IsBackslash) {
    Line.Tokens.push_back(Next);
    return;
  }
  Line.IsQuoted = true;
  SourceManager &Sources = PP.getSourceManager();
  for (Token Part : IsBackslash ? std::vector<Token>() : Macro->second) {
    Part.setLocation(Sources.createExpansionLoc(Sources.getSpellingLoc(Part.getLocation()),
                                                Next.getLocation(), Next.getLocation(),
                                                Part.getLength()));
    Line.Tokens.push_back(Part);
  }
}

void LineHandler::HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name) {
  PragmaLine Line;
  Line.Where = Name.getLocation();
  Line.IsQuoted = Introducer.Kind != PIK_HashPragma;
  const IdentifierInfo *Defined = nullptr;
  Token Next;
  PP.Lex(Next);
  if (Next.is(tok::hash)) {
    PP.LexUnexpandedToken(Next);
    if (Next.is(tok::identifier) && Next.getIdentifierInfo()->isStr("define")) {
      PP.LexUnexpandedToken(Next);
      Defined = Next.getIdentifierInfo();
    }
    if (Defined)
      PP.Lex(Next);
  }
  for (; !Next.is(tok::eod); PP.Lex(Next))
    append(Next, PP, Line);
  if (Defined)
    Macros[Defined] = Line.Tokens;
  Line.IsDefinition = Defined != nullptr;
  Line.Tokens.push_back(Next);

  if (Introducer.Kind == PIK_HashPragma) {
    Line.Bytes = Source.bytesOf(Introducer.Loc);
    Line.Bytes.End = Source.sources().getFileOffset(Next.getLocation());
    Line.Text = Source.original(Line.Bytes).str();
  } else {
    Line.Bytes = Source.bytesOf(Name.getLocation());
    const char *Start = Source.sources().getCharacterData(Name.getLocation());
    Line.Text = "#pragma " + StringRef(Start).take_until([](char C) { return C == '\n'; }).str();
  }
  SmallVector<StringRef> Words;
  llvm::SplitString(Line.Text, Words, " \t\r\n\\");
  Line.Text = llvm::join(Words, " ");
  Act(Line);
}

} // namespace acc2cuda::frontend
