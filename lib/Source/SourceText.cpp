#include "Source/SourceText.h"

#include "clang/AST/Expr.h"
#include "clang/AST/StmtCXX.h"

namespace acc2cuda::frontend {

using namespace clang;

bool SourceText::isUserCode(SourceLocation Where) const {
  const SourceLocation InFile = Sources.getExpansionLoc(Where);
  return InFile.isValid() && !Sources.isInSystemHeader(InFile) &&
         Sources.getFileEntryRefForID(Sources.getFileID(InFile));
}

void SourceText::log(const Token &Seen, bool IsOfCarrier) {
  AreOfCarriers.push_back(IsOfCarrier);
  Indices[Seen.getLocation()] = Tokens.size();
  Tokens.push_back(Seen);
}

std::optional<unsigned> SourceText::indexOf(SourceLocation Where) const {
  const auto Found = Indices.find(Where);
  return Found == Indices.end() ? std::nullopt : std::optional(Found->second);
}

/// The statement with which \p Node ends, or null if that is itself.
static const Stmt *lastPart(const Stmt &Node) {
  if (const auto *Branch = dyn_cast<IfStmt>(&Node))
    return Branch->getElse() ? Branch->getElse() : Branch->getThen();
  if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, SwitchStmt, SwitchCase, LabelStmt, AttributedStmt>(
          Node))
    return nullptr;
  const Stmt *Last = nullptr;
  for (const Stmt *Child : Node.children())
    Last = Child;
  return Last;
}

SourceRange SourceText::extentOf(const Stmt &Node) const {
  const Stmt *Last = &Node;
  while (const Stmt *Part = lastPart(*Last))
    Last = Part;
  SourceLocation End = Last->getEndLoc();
  const std::optional<unsigned> Index = indexOf(End);
  if (!isa<CompoundStmt, DeclStmt, NullStmt, CXXTryStmt>(Last) && Index &&
      *Index + 1 < Tokens.size() && Tokens[*Index + 1].is(tok::semi))
    End = Tokens[*Index + 1].getLocation();
  return {Node.getBeginLoc(), End};
}

SourceLocation SourceText::endOfAttributes(SourceLocation Where) const {
  unsigned Index = indexOf(Where).value_or(Tokens.size());
  for (int Open = 0;
       Index + 2 < Tokens.size() && (Open > 0 || Tokens[Index + 1].is(tok::kw___attribute));) {
    Index += Open == 0 ? 2 : 1;
    Open += (Tokens[Index].is(tok::l_paren) ? 1 : 0) - (Tokens[Index].is(tok::r_paren) ? 1 : 0);
    Where = Tokens[Index].getLocation();
  }
  return Where;
}

FileRange SourceText::directiveLineAt(SourceLocation Where) const {
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(Where);
  const StringRef Buffer = Sources.getBufferData(File);
  Lexer Words(Sources.getLocForStartOfFile(File), PP.getLangOpts(), Buffer.begin(),
              Buffer.begin() + Offset, Buffer.end());
  Words.setParsingPreprocessorDirective(true);
  Token Last;
  do
    Words.LexFromRawLexer(Last);
  while (!Last.isOneOf(tok::eod, tok::eof));
  const std::size_t Hash = Buffer.take_front(Offset + 1).rfind('#');
  const StringRef Before = Buffer.take_front(Hash == StringRef::npos ? Offset : Hash).rtrim(" \t");
  return {File, static_cast<unsigned>(Before.size()), Sources.getFileOffset(Last.getLocation())};
}

FileRange SourceText::bytesOf(SourceRange Range) const {
  const CharSourceRange Whole = Sources.getExpansionRange(Range);
  const auto [File, Begin] = Sources.getDecomposedLoc(Whole.getBegin());
  const auto [LastFile, Last] = Sources.getDecomposedLoc(Whole.getEnd());
  const unsigned Length = Whole.isTokenRange()
                              ? Lexer::MeasureTokenLength(Whole.getEnd(), Sources, PP.getLangOpts())
                              : 0;
  FileRange Start{File, Begin, Begin};
  FileRange Stop{LastFile, Last, Last + Length};
  // A file is entered after the one that includes it.
  while (Start.File != Stop.File) {
    FileRange &Deeper = Start.File < Stop.File ? Stop : Start;
    const SourceLocation Line = Sources.getIncludeLoc(Deeper.File);
    if (Line.isInvalid())
      break;
    Deeper = directiveLineAt(Line);
  }
  return {Start.File, Start.Begin, Stop.End};
}

bool SourceText::endsInsideMacro(SourceLocation Where) const {
  return Where.isMacroID() && !PP.isAtEndOfMacroExpansion(Where);
}

void SourceText::editTokens(SourceRange Range, std::string Before, std::string After,
                            EditKind Kind) {
  const bool Replaces = Kind >= EditKind::Replace;
  const bool IsForKernel = Kind == EditKind::ReplaceInKernel;
  const SourceLocation First = Range.getBegin();
  const SourceLocation Last = Range.getEnd();
  const std::optional<unsigned> FirstIndex = indexOf(First);
  const std::optional<unsigned> LastIndex = indexOf(Last);
  if (FirstIndex && LastIndex)
    TokenEdits.push_back({*FirstIndex,
                          *LastIndex + 1,
                          Replaces ? *LastIndex + 1 : *FirstIndex,
                          Before,
                          After,
                          {},
                          {},
                          IsForKernel});
  if (Kind == EditKind::WrapIfExpanded)
    return;
  if (First.isMacroID() && !PP.isAtStartOfMacroExpansion(First))
    expand(First);
  if (endsInsideMacro(Last) && (Replaces || !After.empty()))
    expand(Last);
  const auto UseOf = [&](SourceLocation Where) {
    return Where.isMacroID() ? std::optional(bytesOf(Where)) : std::nullopt;
  };
  const FileRange Bytes = bytesOf(Range);
  Edits[Bytes.File].emplace(Bytes.Begin,
                            Edit{Bytes.Begin, Bytes.End, Replaces ? Bytes.End : Bytes.Begin,
                                 std::move(Before), std::move(After), UseOf(First), UseOf(Last),
                                 IsForKernel});
}

void SourceText::wrap(SourceRange Range, std::string Before, std::string After) {
  editTokens(Range, std::move(Before), std::move(After), EditKind::Wrap);
}

void SourceText::wrapIfExpanded(SourceRange Range, std::string Before, std::string After) {
  editTokens(Range, std::move(Before), std::move(After), EditKind::WrapIfExpanded);
}

void SourceText::replace(SourceRange Range, std::string Text) {
  editTokens(Range, std::move(Text), "", EditKind::Replace);
}

void SourceText::replaceKeepingLines(SourceRange Range, const std::string &Text) {
  replace(Range, Text + std::string(original(bytesOf(Range)).count('\n'), '\n'));
}

void SourceText::replaceInKernel(SourceRange Range, std::string Text) {
  dropKernelEdits(Range, true);
  editTokens(Range, std::move(Text), "", EditKind::ReplaceInKernel);
}

void SourceText::dropKernelEdits(SourceRange Range) { dropKernelEdits(Range, false); }

void SourceText::dropKernelEdits(SourceRange Range, bool OnlyExact) {
  const auto IsIn = [&](const Edit &Item, unsigned Begin, unsigned End) {
    return Item.IsForKernel && (OnlyExact ? Item.Begin == Begin && Item.End == End
                                          : Item.Begin >= Begin && Item.End <= End);
  };
  const std::optional<unsigned> First = indexOf(Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Range.getEnd());
  if (First && Last)
    llvm::erase_if(TokenEdits, [&](const Edit &Item) { return IsIn(Item, *First, *Last + 1); });
  const FileRange Bytes = bytesOf(Range);
  const auto InFile = Edits.find(Bytes.File);
  if (InFile == Edits.end())
    return;
  for (auto Item = InFile->second.lower_bound(Bytes.Begin);
       Item != InFile->second.end() && Item->first <= Bytes.End;)
    Item =
        IsIn(Item->second, Bytes.Begin, Bytes.End) ? InFile->second.erase(Item) : std::next(Item);
}

void SourceText::dropQualifier(SourceLocation Where, tok::TokenKind Qualifier) {
  const unsigned Last = indexOf(Where).value_or(0);
  for (unsigned Index = Last; Index > 0 && !Tokens[Index].isOneOf(tok::star, tok::amp); --Index) {
    if (Tokens[Index].is(Qualifier))
      rename(Tokens[Index].getLocation(), "");
    if (Index < Last && !Tokens[Index].isOneOf(tok::kw_const, tok::kw_volatile))
      return;
  }
}

const IdentifierInfo &SourceText::wordAt(SourceLocation Where) const {
  SmallString<32> Buffer;
  return *PP.getIdentifierInfo(PP.getSpelling(Sources.getSpellingLoc(Where), Buffer));
}

const MacroInfo *SourceText::macroAt(const IdentifierInfo &Name, SourceLocation Where) const {
  return PP.getMacroDefinitionAtLoc(&Name, Sources.getExpansionLoc(Where)).getMacroInfo();
}

void SourceText::rename(SourceLocation Where, const std::string &Text) {
  if (const std::optional<unsigned> Index = indexOf(Where))
    NewTokens[*Index] = Text;
  if (Where.isFileID())
    renameInFile(Where, Text);
  else
    expand(Where);
}

void SourceText::renameInFile(SourceLocation Spelled, const std::string &Text) {
  const FileRange Word = bytesOf(Spelled);
  NewWords[Word.File][Word.Begin] = {Word.End, Text};
}

void SourceText::respell(const IdentifierInfo *Word, const std::string &Text) {
  Spellings[Word] = Text;
  std::set<SourceLocation> Places;
  for (const Token &Seen : Tokens)
    if (Seen.getIdentifierInfo() == Word)
      Places.insert(Sources.getSpellingLoc(Seen.getLocation()));
  for (const SourceLocation Where : Places)
    if (isUserCode(Where))
      renameInFile(Where, Text);
}

void SourceText::expand(SourceLocation Where) {
  const FileRange Use = bytesOf(Where);
  if (const std::optional<unsigned> Index = indexOf(Where))
    Expanded[Use.File].emplace(Use.Begin, *Index);
}

void SourceText::expandAll(const std::set<SourceLocation> &Uses) {
  for (const Token &Seen : Uses.empty() ? ArrayRef<Token>() : tokens()) {
    if (Seen.getLocation().isFileID())
      continue;
    // A use may also be an argument of another macro, whose own name is what the file shows.
    const CharSourceRange Whole = Sources.getExpansionRange(Seen.getLocation());
    if (const auto Next = Uses.lower_bound(Whole.getBegin());
        Next != Uses.end() && *Next <= Whole.getEnd())
      expand(Seen.getLocation());
  }
}

bool SourceText::isExpanded(SourceLocation Where) const {
  const FileRange Use = bytesOf(Where);
  return Where.isMacroID() && Expanded.count(Use.File) != 0 &&
         Expanded.at(Use.File).count(Use.Begin) != 0;
}

void SourceText::edit(FileRange Range, unsigned Resume, std::string Before, std::string After) {
  Edits[Range.File].emplace(
      Range.Begin,
      Edit{Range.Begin, Range.End, Resume, std::move(Before), std::move(After), {}, {}});
}

std::string SourceText::nameOf(const NamedDecl &Named) const {
  const auto Found = Spellings.find(Named.getIdentifier());
  return Found == Spellings.end() ? Named.getNameAsString() : Found->second;
}

StringRef SourceText::original(FileRange Range) const {
  return Sources.getBufferData(Range.File).slice(Range.Begin, Range.End);
}

FileRange SourceText::wholeFile(FileID File) const {
  return {File, 0, static_cast<unsigned>(Sources.getBufferData(File).size())};
}

} // namespace acc2cuda::frontend
