#include "Frontend/Directives/Preprocessing.h"

#include "Frontend/Directives/DirectiveParser.h"
#include "Frontend/Directives/Limits.h"
#include "Frontend/Directives/PragmaLines.h"
#include "Frontend/Functions/Libraries.h"
#include "Frontend/Names/MacroRecorder.h"
#include "Support/Tokens.h"

#include "llvm/Support/Path.h"

namespace acc2cuda::frontend {

using namespace clang;

namespace {

class Recorder final : public PPCallbacks {
public:
  Recorder(Unit &Found, MacroExpansions &Expansions, std::function<void()> AtStart)
      : Found(Found), Expansions(Expansions), AtStart(std::move(AtStart)) {}

  void FileChanged(SourceLocation Where, FileChangeReason Reason,
                   SrcMgr::CharacteristicKind /*Kind*/, FileID /*Previous*/) override {
    const SourceManager &Sources = Found.Text.sources();
    // The parser has installed its own pragma handlers by now.
    if (AtStart)
      std::exchange(AtStart, nullptr)();
    if (Reason != EnterFile || Found.Inclusions.empty())
      return;
    Inclusion &Last = Found.Inclusions.back();
    const FileID File = Sources.getFileID(Where);
    if (Last.Entered.isInvalid() && Sources.getFileEntryRefForID(File) == Last.Header &&
        Sources.getFileID(Sources.getExpansionLoc(Sources.getIncludeLoc(File))) == Last.Line.File)
      Last.Entered = File;
  }

  void InclusionDirective(SourceLocation Hash, const Token & /*Keyword*/, StringRef Name,
                          bool IsAngled, CharSourceRange NameRange, OptionalFileEntryRef Header,
                          StringRef SearchPath, StringRef /*RelativePath*/,
                          const Module * /*Suggested*/, bool /*IsImported*/,
                          SrcMgr::CharacteristicKind Kind) override {
    const SourceManager &Sources = Found.Text.sources();
    Inclusion New{
        Found.Text.bytesOf(Hash), Header, {}, Kind == SrcMgr::C_User, false, false, Name.str()};
    const OptionalFileEntryRef Includer = Sources.getFileEntryRefForID(New.Line.File);
    New.IsForced = Header && !Includer;
    if (New.IsForced)
      Found.Inclusions.push_back(New);
    if (!Header || !Includer)
      return;
    if (!New.IsUserHeader && (IsAngled || SearchPath != Includer->getDir().getName()))
      Found.SystemHeaders.try_emplace(&Header->getFileEntry(),
                                      FoundHeader{Name.str(), SearchPath.str()});
    if (!Found.Text.isUserCode(Hash))
      return;
    New.Line.End = NameRange.getEnd().isFileID() ? Sources.getFileOffset(NameRange.getEnd())
                                                 : Found.Text.bytesOf(NameRange.getBegin()).End;
    SmallString<256> Beside(Includer->getDir().getName());
    llvm::sys::path::append(Beside, Name);
    New.IsBesideIncluder =
        !IsAngled && Sources.getFileManager().getOptionalFileRef(Beside) == Header;
    Found.Inclusions.push_back(New);
  }

  void MacroExpands(const Token &Name, const MacroDefinition &Definition, SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    const SourceLocation Where = Name.getLocation();
    const MacroInfo &Macro = *Definition.getMacroInfo();
    if (!Found.Text.isUserCode(Where))
      return;
    const StringRef Word = Name.getIdentifierInfo()->getName();
    if (Word == "__COUNTER__")
      Found.Counters.push_back(Where);
    // `assert` stays as it is written.
    const bool IsOwn = !Found.Text.sources().isInSystemMacro(Where);
    const bool IsPlace = llvm::is_contained({"__LINE__", "__FILE__", "__FILE_NAME__"}, Word);
    Found.AsksForPlace |= IsOwn && IsPlace;
    if (!Macro.isBuiltinMacro() ||
        (IsOwn && (IsPlace || llvm::is_contained(
                                  {"__BASE_FILE__", "__INCLUDE_LEVEL__", "__COUNTER__"}, Word))))
      Found.MacroUses.emplace_back(Where, Macro.getDefinitionLoc());
  }

  void PragmaDirective(SourceLocation Hash, PragmaIntroducerKind Introducer) override {
    if (!Found.Text.isUserCode(Hash))
      return;
    Found.OtherPragmas.push_back(Hash);
    if (Introducer == PIK__Pragma && Hash.isMacroID())
      Expansions.notePragma(Hash);
    if (Introducer != PIK_HashPragma)
      return;
    FileRange Line = Found.Text.bytesOf(Hash);
    const StringRef Rest = Found.Text.original({Line.File, Line.Begin, ~0U});
    const std::vector<StringRef> Words = support::tokensOf(Rest.split('\n').first);
    if (Words.size() < 3 || Words[2] != "once")
      return;
    Line.End = Line.Begin + (Words[2].end() - Rest.begin());
    Found.PragmaOnces.push_back(Line);
  }

private:
  Unit &Found;
  MacroExpansions &Expansions;
  std::function<void()> AtStart;
};

} // namespace

class Watcher::State final : public CommentHandler {
public:
  State(Preprocessor &PP, Unit &Found) : PP(PP), Found(Found), Expansions(PP, Found) {
    PP.addCommentHandler(this);
    PP.addPPCallbacks(std::make_unique<Recorder>(Found, Expansions, [this] { installHandlers(); }));
    PP.addPPCallbacks(recordMacros(PP, Found));
    PP.setTokenWatcher([this](const Token &Seen) { see(Seen); });
  }

  bool HandleComment(Preprocessor & /*PP*/, SourceRange Range) override {
    if (Range.getBegin().isFileID() && Found.Text.isUserCode(Range.getBegin())) {
      const auto [File, Begin] = PP.getSourceManager().getDecomposedLoc(Range.getBegin());
      Found.Notes[{File, Begin}] = {
          {File, Begin, PP.getSourceManager().getFileOffset(Range.getEnd())}, ""};
    }
    return false;
  }

  ChangedFiles expandMacros() const {
    std::vector<SourceLocation> Places = Embedded;
    llvm::append_range(Places, Found.Again.Macros);
    for (const Directive &Item : Found.Directives)
      if (const SourceLocation End = Item.is(Construct) && Item.Carrier
                                         ? Found.Text.extentOf(Item.statement()).getEnd()
                                         : SourceLocation();
          End.isValid() && Found.Text.endsInsideMacro(End))
        Places.push_back(End);
    return Expansions.expand(Places);
  }

private:
  void installHandlers() {
    takeOver("acc", [this](const PragmaLine &Line) { directive(Line); });
    for (const char *Name : {"unroll", "nounroll"})
      takeOver(Name, [this](const PragmaLine &Line) {
        Found.Notes[{Line.Bytes.File, Line.Bytes.Begin}] = {Line.Bytes, Line.Text};
      });
    // The preprocessor owns a handler that the parser does not remove.
    const auto Add = [&](StringRef Name, std::function<void(const PragmaLine &)> Act) {
      PP.AddPragmaHandler(new LineHandler(Name, Found.Text, Macros, std::move(Act)));
    };
    Add("openarc", [this](const PragmaLine &Line) { annotation(Line); });
    Add("nvl", [this](const PragmaLine &Line) {
      Found.Report.error(Line.Where, "'#pragma nvl' is not supported");
    });
    Add("aspen", [this](const PragmaLine &Line) {
      if (!std::exchange(HasSeenAspen, true))
        Found.Report.warning(Line.Where, "'#pragma aspen' is ignored, here and below");
    });
  }

  /// The parser removes its handlers by name, and so will remove this one.
  void takeOver(StringRef Name, std::function<void(const PragmaLine &)> Act) {
    LineHandler *New =
        Handlers
            .emplace_back(std::make_unique<LineHandler>(Name, Found.Text, Macros, std::move(Act)))
            .get();
    PP.RemovePragmaHandler(New);
    PP.AddPragmaHandler(New);
  }

  void annotation(const PragmaLine &Line) {
    Annotation &New = Found.Annotations.emplace_back();
    New.Where = Line.Where;
    New.Bytes = Line.Bytes;
    New.Text = Line.Text;
    Found.Report.extension(Line.Where,
                           Line.IsDefinition ? "'#define' in a pragma" : "'#pragma openarc'");
    if (!Line.IsDefinition)
      parseAnnotation(Line.Tokens, PP, Found.Settings.CustomClauses, New, Found.Report);
  }

  void directive(const PragmaLine &Line) {
    if (Found.OtherPragmas.size() > PragmasSeen)
      Found.OtherPragmas.pop_back();
    if (Line.IsDefinition) {
      annotation(Line);
      return;
    }
    Directive &New = Found.Directives.emplace_back();
    New.Where = Line.Where;
    New.Bytes = Line.Bytes;
    New.Text = Line.Text;
    New.IsAtFileScope = !llvm::is_contained(OpensNamespace, false);
    if (!parseDirective(Line.Tokens, New, Found.Report) || !isWellPlaced(New)) {
      Found.Directives.pop_back();
      return;
    }
    if (const ArrayRef<Token> Before = Found.Text.tokens();
        !Before.empty() && sharesMacro(Before.back(), New) &&
        (New.is(~(LoopKind | Cache)) || New.find(ClauseKind::Private)))
      Embedded.push_back(New.Where);
    for (Operand &Item : New.Operands)
      Item.IsQuoted = Line.IsQuoted;
    // A `cache` directive may stand between a loop's header and its body.
    New.TakesStatement =
        New.is(Construct) || (New.is(Cache) && Found.Text.tokens().back().isOneOf(
                                                   tok::r_paren, tok::kw_else, tok::kw_do));
    if (!New.is(Routine))
      enterCarrier(New);
  }

  bool isWellPlaced(const Directive &New) {
    if (!Found.Text.isUserCode(New.Where))
      InSystemHeaders.push_back(New.Where);
    else if (New.IsAtFileScope && !New.is(Routine | DeclareKind))
      Found.Report.error(New.Where,
                         "a '" + New.Info->Name + "' directive must be inside a function");
    else
      return true;
    return false;
  }

  bool sharesMacro(const Token &Other, const Directive &Source) const {
    const FileRange Use = Found.Text.bytesOf(Other.getLocation());
    return Use.File == Source.Bytes.File && Use.Begin == Source.Bytes.Begin;
  }

  void enterCarrier(Directive &Source) {
    std::vector<Token> Tokens;
    const auto Add = [&](std::initializer_list<tok::TokenKind> Kinds) {
      for (const tok::TokenKind Kind : Kinds) {
        Token &New = Tokens.emplace_back();
        New.startToken();
        New.setKind(Kind);
        New.setLocation(Source.Where);
        if (const char *Keyword = tok::getKeywordSpelling(Kind))
          New.setIdentifierInfo(PP.getIdentifierInfo(Keyword));
        if (Kind == tok::numeric_constant)
          PP.CreateString("0", New, Source.Where, Source.Where);
      }
    };
    using namespace tok;
    // Outside a function, the carrier gets one of its own.
    if (Source.IsAtFileScope) {
      Add({kw_static, kw_void, identifier});
      Tokens.back().setIdentifierInfo(
          PP.getIdentifierInfo("acc2cuda carrier " + std::to_string(Carriers.size())));
      Add({l_paren, kw_void, r_paren, l_brace});
    }
    Add({kw_if, l_paren});
    for (const Operand &Item : Source.Operands) {
      Add({l_paren, kw_void, r_paren});
      if (Item.IsVariable)
        Add({kw_sizeof, l_paren});
      Add({l_paren});
      llvm::append_range(Tokens, Item.Tokens);
      Add({r_paren, comma});
      if (Item.IsVariable)
        Add({numeric_constant, r_paren, comma});
    }
    Add({numeric_constant, r_paren, l_brace, l_paren, kw_void, r_paren, numeric_constant, semi,
         r_brace, kw_else});
    if (!Source.TakesStatement)
      Add({l_brace, r_brace});
    if (Source.IsAtFileScope)
      Add({r_brace});
    if (Open)
      checkNextToken(Tokens.front());
    Open = &Source;
    CarrierTokensLeft = Tokens.size();
    Expansions.noteCarrier(Tokens.size());
    PP.EnterTokenStream(Carriers.emplace_back(std::move(Tokens)), true, false);
  }

  /// Clang's own errors for these would be about the carrier.
  void checkNextToken(const Token &Next) {
    Directive &Source = *std::exchange(Open, nullptr);
    // The macro is written out, and the directive's own text goes before it.
    if (sharesMacro(Next, Source)) {
      Source.Bytes.End = Source.Bytes.Begin;
      Found.Text.expand(Source.Where);
    }
    if (Source.is(LoopKind) && !Next.is(tok::kw_for))
      Found.Report.lastError(Source.Where,
                             "'" + Source.Info->Name + "' must be followed by a 'for' loop");
    else if (Source.is(Construct) &&
             (Next.isOneOf(tok::r_brace, tok::eof, tok::kw_const, tok::kw_static, tok::kw_struct) ||
              (Next.isSimpleTypeSpecifier(PP.getLangOpts()) && !Next.is(tok::identifier))))
      Found.Report.lastError(Source.Where,
                             "'" + Source.Info->Name + "' must be followed by a statement");
  }

  /// As after `namespace a::b` or `extern "C"`.
  bool isInNamespaceHead() const {
    ArrayRef<Token> Before = Found.Text.tokens();
    while (!Before.empty() && Before.back().isOneOf(tok::identifier, tok::coloncolon))
      Before = Before.drop_back();
    return !Before.empty() && Before.back().isOneOf(tok::kw_namespace, tok::string_literal);
  }

  /// Clang's parser never returns from `(::` in C. There `::` belongs only in an attribute or in
  /// `asm`, so any other becomes a token that Clang refuses.
  void spoilStrayScope(const Token &Seen) {
    using namespace tok;
    const TokenKind Before = std::exchange(LastKind, Seen.getKind());
    if (Seen.is(coloncolon) && !PP.getLangOpts().CPlusPlus &&
        !llvm::is_contained({identifier, string_literal, r_paren, colon, coloncolon}, Before))
      const_cast<Token &>(Seen).setKind(unknown);
  }

  void findPassingMacros() {
    for (const Token &Seen : Found.Text.tokens())
      if (Seen.is(tok::identifier) && Seen.getIdentifierInfo()->hadMacroDefinition() &&
          !Found.Text.macroAt(*Seen.getIdentifierInfo(), Seen.getLocation()))
        Found.PassingMacros.insert(Seen.getIdentifierInfo());
  }

  /// The parser may see a pragma's own tokens between it and its statement.
  void notePragmas(const Token &Seen) {
    const bool IsLoop = Seen.isOneOf(tok::kw_for, tok::kw_while, tok::kw_do);
    if (Found.OtherPragmas.size() > PragmasSeen)
      Found.TokensAfterPragmas.insert(Seen.getLocation());
    if (IsLoop || Seen.isOneOf(tok::semi, tok::l_brace, tok::r_brace))
      PragmasSeen = Found.OtherPragmas.size();
  }

  void see(const Token &Seen) {
    spoilStrayScope(Seen);
    if (Seen.is(tok::eof) && !Seen.getEofData()) {
      findPassingMacros();
      for (const SourceLocation Where : InSystemHeaders)
        if (!adoptLibraryAt(Where, Found))
          Found.Report.unsupported(Where, "a directive in this system header");
    }
    if (Seen.isAnnotation() || !Found.Text.isUserCode(Seen.getLocation()))
      return;
    checkParserDepth(Seen.getLocation(), Found.Report);
    notePragmas(Seen);
    const bool IsOfCarrier = CarrierTokensLeft > 0;
    if (IsOfCarrier) {
      --CarrierTokensLeft;
    } else {
      if (Open)
        checkNextToken(Seen);
      for (auto Item = Found.Annotations.rbegin();
           Item != Found.Annotations.rend() && Item->Target.isInvalid(); ++Item)
        Item->Target = Seen.getLocation();
    }
    if (Seen.is(tok::l_brace))
      OpensNamespace.push_back(isInNamespaceHead());
    else if (Seen.is(tok::r_brace) && !OpensNamespace.empty())
      OpensNamespace.pop_back();
    Found.Text.log(Seen, IsOfCarrier);
  }

  Preprocessor &PP;
  Unit &Found;
  MacroExpansions Expansions;
  /// Of the directives that follow other code of their macro.
  std::vector<SourceLocation> Embedded;
  std::vector<SourceLocation> InSystemHeaders;
  std::vector<std::unique_ptr<LineHandler>> Handlers;
  DirectiveMacros Macros;
  bool HasSeenAspen = false;
  tok::TokenKind LastKind = tok::unknown;
  std::deque<std::vector<Token>> Carriers;
  /// The directive whose next token has not been seen yet.
  Directive *Open = nullptr;
  std::size_t CarrierTokensLeft = 0;
  /// How many of Unit::OtherPragmas have met their statement.
  std::size_t PragmasSeen = 0;
  /// For each brace that is open.
  std::vector<bool> OpensNamespace;
};

Watcher::Watcher(Preprocessor &PP, Unit &Found) : Self(std::make_unique<State>(PP, Found)) {}
Watcher::~Watcher() = default;

ChangedFiles Watcher::expandMacros() const { return Self->expandMacros(); }

} // namespace acc2cuda::frontend
