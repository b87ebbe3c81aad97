// Gives the text of a part of the program, with the edits that SourceText has gathered.
#include "Source/SourceText.h"

#include "Support/LineMarks.h"
#include "Support/Tokens.h"

#include "clang/Lex/TokenConcatenation.h"

namespace acc2cuda::frontend {

using namespace clang;
using support::appendApart;

namespace {

/// Text that goes in at one position.
struct Insertion {
  unsigned At, Resume;
  /// Where its edit starts.
  unsigned Begin;
  /// Edits close before others open, and nest by their width and then by their age.
  std::tuple<bool, long long, long long> Order;
  std::string Text;
};

class Insertions {
public:
  void open(unsigned Begin, unsigned End, unsigned Resume, std::string Text) {
    List.push_back({Begin,
                    Resume,
                    Begin,
                    {true, Begin == End ? LLONG_MIN : -static_cast<long long>(End), age()},
                    std::move(Text)});
  }

  void close(unsigned Begin, unsigned End, std::string Text) {
    List.push_back(
        {End, End, Begin, {false, -static_cast<long long>(Begin), -age()}, std::move(Text)});
  }

  /// \p Between gives the unedited text from one position to another.
  std::string apply(unsigned Begin, unsigned End,
                    llvm::function_ref<std::string(unsigned, unsigned)> Between) {
    llvm::sort(List, [](const Insertion &A, const Insertion &B) {
      return std::tie(A.At, A.Order) < std::tie(B.At, B.Order);
    });
    std::string Text;
    unsigned Cursor = Begin;
    // An edit that starts in replaced text is dropped whole.
    std::pair<unsigned, unsigned> Skipped;
    for (const Insertion &Item : List) {
      if (Item.At < Cursor || (Item.Begin > Skipped.first && Item.Begin < Skipped.second))
        continue;
      if (Item.Resume > Item.At)
        Skipped = {Item.At, Item.Resume};
      appendApart(Text, Between(Cursor, Item.At));
      appendApart(Text, Item.Text);
      Cursor = Item.Resume;
    }
    appendApart(Text, Between(std::min(Cursor, End), End));
    return Text;
  }

private:
  long long age() const { return static_cast<long long>(List.size()); }

  std::vector<Insertion> List;
};

} // namespace

/// \p Begin and \p End are those of the whole text.
bool SourceText::Omissions::hides(const Edit &Item, unsigned Begin, unsigned End) const {
  const auto Wraps = [&](unsigned First, unsigned Stop) {
    return Item.Begin == First && Item.End == Stop && Item.Resume == First;
  };
  return (IsBare && Wraps(Begin, End)) || llvm::any_of(Cuts, [&](const Cut &Part) {
           return Part.Begin <= Item.Begin && Item.End <= Part.End &&
                  !(Part.Given->IsBare && Wraps(Part.Begin, Part.End));
         });
}

/// With \p KeepsHalves, an edit that only starts or ends in the range counts too.
std::string SourceText::tokenText(unsigned First, unsigned Last, bool KeepsHalves,
                                  const Omissions &Omitted) const {
  Insertions Pending;
  for (const Edit &Item : TokenEdits) {
    if (Item.Begin > Last || Item.End <= First || Omitted.hides(Item, First, Last + 1))
      continue;
    const bool Opens = Item.Begin >= First && Item.Begin <= Last;
    const bool Closes = Item.End > First && Item.End <= Last + 1;
    if (Opens && (Closes || KeepsHalves))
      Pending.open(Item.Begin, Item.End, Item.Resume, " " + Item.Before);
    if (!Opens && Closes && KeepsHalves && Item.Resume > First)
      Pending.open(First, Item.End, Item.Resume, "");
    if (Closes && (Opens || KeepsHalves))
      Pending.close(Item.Begin, Item.End, Item.After);
  }
  for (const auto &[Begin, End, Given] : Omitted.Cuts)
    Pending.open(Begin, End, End, " " + Given->Text);
  const TokenConcatenation Pasting(PP);
  const std::string Text = Pending.apply(First, Last + 1, [&](unsigned Begin, unsigned End) {
    std::string Run;
    for (unsigned Index = Begin; Index < End; ++Index) {
      const Token &Next = Tokens[Index];
      if (AreOfCarriers[Index] && (KeepsHalves || !AreOfCarriers[First]))
        continue;
      if (Index > First &&
          (Next.hasLeadingSpace() || Next.isAtStartOfLine() ||
           Pasting.AvoidConcat(Tokens[std::max(Index, 2U) - 2], Tokens[Index - 1], Next)))
        Run += ' ';
      const auto Other = Spellings.find(Next.getIdentifierInfo());
      if (const auto Own = NewTokens.find(Index); Own != NewTokens.end())
        appendApart(Run, Own->second);
      else
        Run += Other == Spellings.end() ? PP.getSpelling(Next) : Other->second;
    }
    return Run;
  });
  return StringRef(Text).ltrim().str();
}

/// Whether the text has a line that would mean something else, or affect other code, if it moved.
static bool hasDirective(StringRef Text) {
  const std::vector<StringRef> Words =
      Text.contains('#') ? support::tokensOf(Text) : std::vector<StringRef>();
  for (std::size_t Position = 0; Position + 2 < Words.size(); ++Position)
    if (Words[Position] == "#" &&
        (Words[Position + 1] != "pragma" ||
         llvm::is_contained({"pack", "push_macro", "pop_macro"}, Words[Position + 2])))
      return true;
  return false;
}

std::optional<FileRange> SourceText::bytesShowing(SourceRange Range) const {
  const CharSourceRange InFile =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range), Sources, PP.getLangOpts());
  if (InFile.isInvalid())
    return std::nullopt;
  const auto [File, Begin] = Sources.getDecomposedLoc(InFile.getBegin());
  const FileRange Bytes{File, Begin, Sources.getFileOffset(InFile.getEnd())};
  const auto IsArgument = [&] {
    const FileRange Use = bytesOf(Range);
    return Use.Begin != Bytes.Begin || Use.End != Bytes.End;
  };
  const bool IsGone = Range.getBegin().isMacroID() && IsArgument() && isExpanded(Range.getBegin());
  return IsGone || hasDirective(original(Bytes)) ? std::nullopt : std::optional(Bytes);
}

std::string SourceText::of(SourceRange Range) const { return ofPart({Range}); }

std::string SourceText::ofPart(const Part &Whole) const {
  if (Whole.Range.isInvalid())
    return "";
  const Omissions Omitted{{}, Whole.IsBare};
  if (const std::optional<FileRange> Bytes = bytesShowing(Whole.Range))
    return fileText(*Bytes, /*MarksLines=*/false, Omitted);
  const std::optional<unsigned> First = indexOf(Whole.Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Whole.Range.getEnd());
  return First && Last ? tokenText(*First, *Last, /*KeepsHalves=*/false, Omitted) : "";
}

std::optional<std::string> SourceText::withHoles(const Part &Whole, ArrayRef<Hole> Holes) const {
  const std::optional<FileRange> Outer = bytesShowing(Whole.Range);
  if (!Outer)
    return std::nullopt;
  Omissions Omitted{{}, Whole.IsBare};
  for (const Hole &Item : Holes) {
    const std::optional<FileRange> Inner = bytesShowing(Item.Range);
    if (!Inner || Inner->File != Outer->File || Inner->Begin < Outer->Begin ||
        Inner->End > Outer->End)
      return std::nullopt;
    Omitted.Cuts.push_back({Inner->Begin, Inner->End, &Item});
  }
  return fileText(*Outer, /*MarksLines=*/false, Omitted);
}

std::optional<std::string> SourceText::tokensWithHoles(const Part &Whole,
                                                       ArrayRef<Hole> Holes) const {
  const std::optional<unsigned> First = indexOf(Whole.Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Whole.Range.getEnd());
  if (!First || !Last)
    return std::nullopt;
  Omissions Omitted{{}, Whole.IsBare};
  for (const Hole &Item : Holes) {
    const unsigned Begin = indexOf(Item.Range.getBegin()).value_or(Tokens.size());
    const unsigned End = indexOf(Item.Range.getEnd()).value_or(Tokens.size()) + 1;
    if (*First <= Begin && Begin < End && End <= *Last + 1)
      Omitted.Cuts.push_back({Begin, End, &Item});
  }
  for (unsigned Index = *First; Index <= *Last; ++Index)
    if (Tokens[Index].isOneOf(tok::kw_typeof, tok::kw_typeof_unqual, tok::kw_decltype) &&
        llvm::none_of(Omitted.Cuts,
                      [&](const auto &Cut) { return Cut.Begin <= Index && Index < Cut.End; }))
      return std::nullopt;
  return tokenText(*First, *Last, /*KeepsHalves=*/false, Omitted);
}

std::string SourceText::tokensOf(SourceRange Range) const {
  const std::optional<unsigned> First = indexOf(Range.getBegin());
  const std::optional<unsigned> Last = indexOf(Range.getEnd());
  return First && Last ? tokenText(*First, *Last, false) : "";
}

std::string SourceText::spellingsOf(SourceRange Range) const {
  std::string Text;
  for (unsigned Index = indexOf(Range.getBegin()).value_or(Tokens.size()),
                Last = indexOf(Range.getEnd()).value_or(0);
       Index <= Last; ++Index)
    if (!AreOfCarriers[Index])
      Text += PP.getSpelling(Tokens[Index]) + " ";
  return Text;
}

std::string SourceText::withNewWords(FileRange Range) const {
  std::string Text;
  if (const auto InFile = NewWords.find(Range.File); InFile != NewWords.end())
    for (auto Word = InFile->second.lower_bound(Range.Begin);
         Word != InFile->second.end() && Word->second.first <= Range.End; ++Word) {
      appendApart(Text, original({Range.File, std::exchange(Range.Begin, Word->second.first),
                                  Word->first}));
      appendApart(Text, Word->second.second);
    }
  appendApart(Text, original(Range));
  return Text;
}

std::string SourceText::withLineMarks(FileRange Range) const {
  std::string Text;
  for (unsigned At = Range.Begin;;) {
    const PresumedLoc Place = Sources.getPresumedLoc(Sources.getComposedLoc(Range.File, At));
    const StringRef Rest = original({Range.File, At, Range.End});
    // A word that a backslash continues has to stay whole, since it may have a new spelling.
    std::size_t Length = Rest.find('\n');
    while (Length != StringRef::npos && Rest.take_front(Length).rtrim('\r').ends_with("\\"))
      Length = Rest.find('\n', Length + 1);
    const StringRef Line = Rest.take_front(Length);
    if (At < wholeFile(Range.File).End)
      Text += support::lineMark(Place.getFilename(), Place.getLine()) +
              withNewWords({Range.File, At, At + static_cast<unsigned>(Line.size())});
    if (Line.size() == Rest.size())
      return Text;
    Text += '\n';
    At += Line.size() + 1;
  }
}

std::string SourceText::of(FileRange Range, bool MarksLines) const {
  return fileText(Range, MarksLines, {});
}

std::string SourceText::fileText(FileRange Range, bool MarksLines, const Omissions &Omitted) const {
  static const std::map<unsigned, unsigned> NoUses;
  const auto &Uses = Expanded.count(Range.File) != 0 ? Expanded.at(Range.File) : NoUses;
  Insertions Pending;
  if (const auto InFile = Edits.find(Range.File); InFile != Edits.end()) {
    for (const auto &[Begin, Item] : llvm::make_range(InFile->second.lower_bound(Range.Begin),
                                                      InFile->second.upper_bound(Range.End))) {
      if (Item.End > Range.End || Omitted.hides(Item, Range.Begin, Range.End))
        continue;
      const bool StartsExpanded = Item.FirstUse && Uses.count(Item.FirstUse->Begin) != 0;
      const bool EndsExpanded = Item.LastUse && Uses.count(Item.LastUse->Begin) != 0;
      const unsigned Resume =
          EndsExpanded ? std::min(Item.Resume, Item.LastUse->Begin) : Item.Resume;
      if (!StartsExpanded)
        Pending.open(Item.Begin, Item.End, Resume, Item.Before);
      else if (Resume > Item.FirstUse->End)
        Pending.open(Item.FirstUse->End, Item.End, Resume, "");
      if (!Item.After.empty() && !EndsExpanded)
        Pending.close(Item.Begin, Item.End, Item.After);
    }
  }
  for (const auto &[Begin, Index] :
       llvm::make_range(Uses.lower_bound(Range.Begin), Uses.lower_bound(Range.End))) {
    const SourceLocation Start = Sources.getExpansionLoc(Tokens[Index].getLocation());
    const auto IsInUse = [&](unsigned Other) {
      return Other < Tokens.size() && Sources.getExpansionLoc(Tokens[Other].getLocation()) == Start;
    };
    unsigned First = Index;
    unsigned Last = Index;
    while (IsInUse(First - 1))
      --First;
    while (IsInUse(Last + 1))
      ++Last;
    const FileRange Use = bytesOf({Tokens[First].getLocation(), Tokens[Last].getLocation()});
    if (!Omitted.hides({Use.Begin, Use.End, Use.End, "", "", {}, {}}, Range.Begin, Range.End))
      Pending.open(Use.Begin, Use.End, Use.End,
                   tokenText(First, Last, true) + std::string(original(Use).count('\n'), '\n'));
  }
  for (const auto &[Begin, End, Given] : Omitted.Cuts)
    Pending.open(Begin, End, End, Given->Text);
  return Pending.apply(Range.Begin, Range.End, [&](unsigned Begin, unsigned End) {
    const FileRange Part{Range.File, Begin, End};
    return MarksLines ? withLineMarks(Part) : withNewWords(Part);
  });
}

} // namespace acc2cuda::frontend
