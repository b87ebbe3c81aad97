#include "Frontend/Directives/DirectiveParser.h"
#include "Frontend/Directives/DirectiveRules.h"
#include "Support/Words.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

/// The name in \p Names that \p Typed is likely a slip for, as a question, or nothing.
static std::string suggestion(StringRef Typed, const std::vector<StringRef> &Names) {
  StringRef Best;
  unsigned Least = Typed.size() / 3 + 1;
  for (const StringRef Name : Names) {
    const unsigned Distance = Typed.edit_distance_insensitive(Name);
    // A letter is more often left out than added.
    if (Distance < Least || (Distance == Least && Name.size() > Best.size())) {
      Least = Distance;
      Best = Name;
    }
  }
  return Best.empty() ? "" : "; did you mean '" + Best.str() + "'?";
}

namespace {

class Parser {
public:
  Parser(ArrayRef<Token> Tokens, Directive &Result, Reporter &Report)
      : Rest(Tokens), Result(Result), Report(Report) {}

  bool run() {
    if (!name() || (Result.is(Routine) && !routineName()) || (Result.is(BarrierKind) && !fence()))
      return false;
    while (!next().is(tok::eod)) {
      if (next().is(tok::semi) && Rest[1].is(tok::eod)) {
        Report.nonStandard(next().getLocation(), "a semicolon after a directive");
        break;
      }
      if (!Result.Clauses.empty())
        accept(tok::comma);
      if (!clause())
        return false;
    }
    return selectDeviceClauses(Result, Report) && checkCombination(Result, Report);
  }

private:
  const Token &next() const { return Rest.front(); }

  StringRef word(std::size_t Ahead = 0) const {
    const IdentifierInfo *Word = Ahead < Rest.size() ? Rest[Ahead].getIdentifierInfo() : nullptr;
    return Word ? Word->getName() : "";
  }

  void skip(std::size_t Count = 1) { Rest = Rest.drop_front(Count); }

  bool accept(tok::TokenKind Kind) {
    const bool IsThere = next().is(Kind);
    skip(IsThere ? 1 : 0);
    return IsThere;
  }

  bool fail(const Twine &Message) {
    Report.error(next().getLocation(), Message);
    return false;
  }

  bool refuse(const Twine &Feature) {
    Report.unsupported(next().getLocation(), Feature);
    return false;
  }

  bool expect(tok::TokenKind Kind) {
    return accept(Kind) || fail(Twine("expected '") + tok::getPunctuatorSpelling(Kind) + "'");
  }

  bool name() {
    std::vector<StringRef> Names;
    for (const DirectiveInfo &Info : directiveTable()) {
      const auto [First, Second] = Info.Name.split(' ');
      Names.push_back(Info.Name);
      if (word() != First || (!Second.empty() && word(1) != Second))
        continue;
      if (Info.Kinds == 0)
        return refuse("the '" + Info.Name + "' directive");
      Result.Info = &Info;
      // The argument of these two is read as a clause of the same name.
      if (!Result.is(Cache | WaitKind))
        skip(Second.empty() ? 1 : 2);
      return true;
    }
    if (word().empty())
      return fail("expected the name of an OpenACC directive");
    if (word() == "enter" || word() == "exit")
      return fail("expected 'data' after '" + word() + "'");
    return fail("unknown OpenACC directive '" + word() + "'" + suggestion(word(), Names));
  }

  /// A barrier in CUDA orders both kinds of memory.
  bool fence() {
    Report.extension(Result.Where, "'barrier'");
    if (!accept(tok::l_paren))
      return true;
    if (word() != "acc_mem_fence_local" && word() != "acc_mem_fence_global")
      return fail("expected 'acc_mem_fence_local' or 'acc_mem_fence_global'");
    skip();
    return expect(tok::r_paren);
  }

  /// Takes the `a::b::` that a name starts with.
  std::string qualifier() {
    std::string Text;
    for (accept(tok::coloncolon); next().is(tok::identifier) && Rest[1].is(tok::coloncolon);
         skip(2))
      Text += word().str() + "::";
    return Text;
  }

  bool routineName() {
    if (!accept(tok::l_paren))
      return true;
    Result.Subject = qualifier();
    if (!next().is(tok::identifier))
      return fail("expected the name of a function");
    if (!next().getIdentifierInfo()->getFETokenInfo() &&
        next().getIdentifierInfo()->getBuiltinID() == 0)
      return fail("no function '" + word() + "' has been declared");
    Result.Subject += word();
    skip();
    return expect(tok::r_paren);
  }

  const ClauseInfo *findClause() {
    std::vector<StringRef> Names;
    bool Exists = false;
    for (const ClauseInfo &Info : clauseTable()) {
      Exists |= Info.Name == word();
      if (!Result.is(Info.Allowed))
        continue;
      if (Info.Name == word())
        return &Info;
      Names.push_back(Info.Name);
    }
    if (word().empty())
      fail("expected a clause");
    else if (Exists)
      fail("'" + word() + "' is not allowed on a '" + Result.Info->Name + "' directive");
    else
      fail("unknown clause '" + word() + "'" + suggestion(word(), Names));
    return nullptr;
  }

  bool clause() {
    Clause New;
    New.Where = next().getLocation();
    New.Info = findClause();
    if (!New.Info)
      return false;
    if (New.Info->IsExtension)
      Report.extension(New.Where, "'" + word() + "'");
    skip();
    const ClauseInfo::Shape Shape = New.Info->Argument;
    const bool IsOptional =
        Shape == ClauseInfo::OptionalExpression || Shape == ClauseInfo::OptionalList;
    const bool IsBare = Shape == ClauseInfo::Bare || (IsOptional && !next().is(tok::l_paren));
    if (!IsBare && !(expect(tok::l_paren) && argument(New) && expect(tok::r_paren)))
      return false;
    Result.Clauses.push_back(std::move(New));
    return true;
  }

  bool argument(Clause &New) {
    switch (New.Info->Argument) {
    case ClauseInfo::Words:
      return words(New);
    case ClauseInfo::Operator:
      return reductionOperator(New) && expect(tok::colon) && items(New);
    case ClauseInfo::Variables:
      return modifiers(New) && items(New);
    case ClauseInfo::List:
    case ClauseInfo::OptionalList:
      return list(New);
    default:
      return modifiers(New) && value(New.Arguments.emplace_back());
    }
  }

  bool words(Clause &New) {
    if (New.kind() == ClauseKind::Default && word() != "none" && word() != "present")
      return fail("expected 'none' or 'present'");
    do {
      if (New.kind() == ClauseKind::Bind && next().is(tok::string_literal)) {
        New.Words.push_back(StringRef(next().getLiteralData(), next().getLength()).trim('"').str());
      } else if (New.kind() == ClauseKind::DeviceType && next().is(tok::star)) {
        New.Words.emplace_back("*");
      } else {
        const std::string Scope = qualifier();
        if (word().empty())
          return fail("expected a name");
        New.Words.push_back(Scope + word().str());
      }
      skip();
    } while (New.kind() == ClauseKind::DeviceType && accept(tok::comma));
    return true;
  }

  bool label(const Clause &New, std::string &Into) {
    if (!support::isOneOf(word(), New.Info->Labels))
      return fail("'" + word() + "' is not a modifier of '" + New.Info->Name + "'");
    Into = word().str();
    skip(2);
    return true;
  }

  bool modifiers(Clause &New) {
    for (bool GoesOn = hasModifiers(); GoesOn;) {
      GoesOn = Rest[1].is(tok::comma);
      if (!label(New, New.Words.emplace_back()))
        return false;
    }
    return true;
  }

  bool value(const Operand *&Into, bool MayBeStar = false) {
    if (MayBeStar && next().is(tok::star) && Rest[1].isOneOf(tok::comma, tok::r_paren))
      return accept(tok::star);
    Into = expression();
    return Into || fail("expected an expression");
  }

  bool list(Clause &New) {
    std::string Label;
    do {
      Label.clear();
      if (!word().empty() && Rest[1].is(tok::colon) && !label(New, Label))
        return false;
      const bool IsPlain = Label.empty() || Label == "num" || Label == "queues";
      if (!IsPlain && New.Labelled.count(Label) != 0)
        return fail("'" + Label + "' appears twice in this clause");
      if (!value(IsPlain ? New.Arguments.emplace_back() : New.Labelled[Label],
                 Label == "static" || New.kind() == ClauseKind::Tile))
        return false;
      if (Label == "devnum" && !expect(tok::colon))
        return false;
    } while (Label == "devnum" || accept(tok::comma));
    return true;
  }

  /// Whether a list of words and a colon come next.
  bool hasModifiers() const {
    std::size_t Ahead = 0;
    while (!word(Ahead).empty() && Rest[Ahead + 1].is(tok::comma))
      Ahead += 2;
    return !word(Ahead).empty() && Rest[Ahead + 1].is(tok::colon);
  }

  bool reductionOperator(Clause &New) {
    const char *Punctuator = tok::getPunctuatorSpelling(next().getKind());
    StringRef Spelling = Punctuator ? Punctuator : word();
    if (Spelling == "-") {
      Report.nonStandard(next().getLocation(), "a reduction with '-'");
      Spelling = "+";
    }
    for (int Op = 0; Op <= static_cast<int>(ir::ReductionOp::LogicalOr); ++Op) {
      New.Op = static_cast<ir::ReductionOp>(Op);
      if (Spelling == ir::spelling(New.Op)) {
        skip();
        return true;
      }
    }
    return fail("expected a reduction operator: +, *, max, min, &, |, ^, && or ||");
  }

  bool items(Clause &New) {
    do {
      if (!item(New.Items.emplace_back(), New.kind() == ClauseKind::Reduction ||
                                              New.kind() == ClauseKind::Attach ||
                                              New.kind() == ClauseKind::Detach))
        return false;
    } while (accept(tok::comma));
    return true;
  }

  /// With \p NamesElement, subscripts at the end are part of the name.
  bool item(DataItem &New, bool NamesElement) {
    const Token *Start = Rest.data();
    qualifier();
    if (!accept(tok::identifier) && !accept(tok::kw_this))
      return fail("expected the name of a variable");
    while (true) {
      const Token *End = Rest.data();
      if (!dimensions(New))
        return false;
      const bool HasSection =
          llvm::any_of(New.Dimensions, std::mem_fn(&DataItem::Dimension::IsSection));
      if (!next().isOneOf(tok::period, tok::arrow)) {
        if (NamesElement && !HasSection) {
          End = Rest.data();
          New.Dimensions.clear();
        }
        New.Name = &Result.Operands.emplace_back(Operand{{Start, End}, true, nullptr});
        return true;
      }
      if (HasSection)
        return fail("a section has no members; name the member of one element");
      New.Dimensions.clear();
      skip();
      if (!accept(tok::identifier))
        return fail("expected the name of a member");
    }
  }

  bool dimensions(DataItem &New) {
    while (accept(tok::l_square)) {
      DataItem::Dimension &Part = New.Dimensions.emplace_back();
      Part.First = expression();
      Part.IsSection = accept(tok::colon);
      Part.Count = Part.IsSection ? expression() : nullptr;
      if (!Part.First && !Part.IsSection)
        return fail("expected a section, as in [0:n]");
      if (!expect(tok::r_square))
        return false;
    }
    return true;
  }

  /// Takes tokens up to a separator that belongs to the directive. Null if there are none.
  const Operand *expression() {
    std::vector<Token> Tokens;
    int Depth = 0;
    int OpenChoices = 0;
    // In the carrier's parentheses, a block would pass for an expression.
    if (next().is(tok::l_brace))
      return nullptr;
    for (; !next().isOneOf(tok::eod, tok::semi); skip()) {
      const bool Closes = next().isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
      if (Depth == 0 &&
          (Closes || next().is(tok::comma) || (next().is(tok::colon) && OpenChoices-- == 0)))
        break;
      OpenChoices += Depth == 0 && next().is(tok::question) ? 1 : 0;
      Depth += next().isOneOf(tok::l_paren, tok::l_square, tok::l_brace) ? 1 : 0;
      Depth -= Closes ? 1 : 0;
      Tokens.push_back(next());
    }
    return Tokens.empty() ? nullptr
                          : &Result.Operands.emplace_back(Operand{Tokens, false, nullptr});
  }

  ArrayRef<Token> Rest;
  Directive &Result;
  Reporter &Report;
};

} // namespace

bool parseDirective(ArrayRef<Token> Tokens, Directive &Result, Reporter &Report) {
  return Parser(Tokens, Result, Report).run();
}

} // namespace acc2cuda::frontend
