#include "Frontend/DirectiveParser.h"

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
    return checkCombination();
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

  bool routineName() {
    if (!accept(tok::l_paren))
      return true;
    while (next().is(tok::coloncolon) || (!word().empty() && Rest[1].is(tok::coloncolon)))
      skip();
    if (!next().is(tok::identifier))
      return fail("expected the name of a function");
    if (!next().getIdentifierInfo()->getFETokenInfo() &&
        next().getIdentifierInfo()->getBuiltinID() == 0)
      return fail("no function '" + word() + "' has been declared");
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
    if (New.kind() == ClauseKind::Unsupported)
      return refuse("the '" + word() + "' clause" + (Result.is(Routine) ? " of 'routine'" : ""));
    if (New.Info->IsExtension)
      Report.extension(New.Where, "'" + word() + "'");
    const ClauseInfo::Shape Shape = New.Info->Argument;
    if (Shape != ClauseInfo::Variables && Shape != ClauseInfo::Operator && Result.find(New.kind()))
      return fail("'" + word() + "' appears twice on this directive");
    skip();
    const bool IsBare = Shape == ClauseInfo::Bare ||
                        (Shape == ClauseInfo::OptionalSize && !next().is(tok::l_paren));
    if (!IsBare && !(expect(tok::l_paren) && argument(New) && expect(tok::r_paren)))
      return false;
    Result.Clauses.push_back(std::move(New));
    return true;
  }

  bool argument(Clause &New) {
    const ClauseInfo::Shape Shape = New.Info->Argument;
    if (Shape == ClauseInfo::Word) {
      New.Word = word().str();
      if (New.Word != "none" && New.Word != "present")
        return fail("expected 'none' or 'present'");
      skip();
      return true;
    }
    if (Shape == ClauseInfo::Operator)
      return reductionOperator(New) && expect(tok::colon) && items(New);
    if (!word().empty() && (Rest[1].is(tok::colon) || (Rest[1].is(tok::comma) && hasModifiers()))) {
      if (Shape != ClauseInfo::OptionalSize ||
          word() != (New.kind() == ClauseKind::Vector ? "length" : "num"))
        return refuse("the '" + word() + "' modifier");
      skip(2);
    }
    if (Shape == ClauseInfo::Variables)
      return items(New);
    New.Argument = expression();
    if (New.Argument && next().is(tok::comma) &&
        (New.kind() == ClauseKind::NumGangs || New.kind() == ClauseKind::Gang))
      return refuse("more than one argument of '" + New.Info->Name + "'");
    return New.Argument || fail("expected an expression");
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
      if (!item(New.Items.emplace_back()))
        return false;
    } while (accept(tok::comma));
    return true;
  }

  bool item(DataItem &New) {
    if (next().is(tok::kw_this))
      return refuse("'this' in a clause");
    if (next().is(tok::coloncolon) || (next().is(tok::identifier) && Rest[1].is(tok::coloncolon)))
      return refuse("a qualified name in a clause");
    if (!next().is(tok::identifier))
      return fail("expected the name of a variable");
    New.Name = &Result.Operands.emplace_back(Operand{{next()}, true, nullptr});
    skip();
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
    return !next().isOneOf(tok::period, tok::arrow) || refuse("a struct member in a clause");
  }

  /// Takes tokens up to a separator that belongs to the directive. Null if there are none.
  const Operand *expression() {
    std::vector<Token> Tokens;
    int Depth = 0;
    int OpenChoices = 0;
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

  bool checkCombination() {
    using K = ClauseKind;
    static constexpr std::pair<K, K> Exclusive[] = {
        {K::Seq, K::Auto}, {K::Seq, K::Independent}, {K::Auto, K::Independent},
        {K::Seq, K::Gang}, {K::Seq, K::Worker},      {K::Seq, K::Vector}};
    for (const auto &[One, Other] : Exclusive) {
      const Clause *First = Result.find(One);
      const Clause *Second = Result.find(Other);
      if (First && Second) {
        Report.error(std::max(First, Second)->Where, "a loop cannot be both '" + First->Info->Name +
                                                         "' and '" + Second->Info->Name + "'");
        return false;
      }
    }
    if (Result.is(Data | EnterData | ExitData | Update) && !Result.find(K::Default) &&
        llvm::none_of(Result.Clauses, std::mem_fn(&Clause::isData))) {
      Report.error(Result.Where, "'" + Result.Info->Name + "' needs a clause that names some data");
      return false;
    }
    if (Result.is(Routine) && Result.Clauses.empty())
      Report.nonStandard(Result.Where, "'routine' with no level");
    return true;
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
