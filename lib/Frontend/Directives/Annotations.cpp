#include "Frontend/Directives/Annotations.h"

#include "Support/Words.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::frontend {

using namespace clang;

using support::isOneOf;

namespace {

/// `name` or `name(item, ...)`.
struct WrittenClause {
  std::string Name;
  SourceLocation Where;
  std::vector<ArrayRef<Token>> Items;
};

class AnnotationParser {
public:
  AnnotationParser(const Preprocessor &PP, const std::set<std::string> &Custom, Annotation &Result,
                   Reporter &Report)
      : PP(PP), Custom(Custom), Result(Result), Report(Report) {}

  void run(ArrayRef<Token> Tokens) {
    const std::string Family = Tokens.front().is(tok::eod) ? "" : PP.getSpelling(Tokens.front());
    const bool HasNoFamily = Custom.count(Family) != 0;
    if (!HasNoFamily &&
        isOneOf(Family,
                "opencl resilience ftregion ftinject profile enter exit ainfo impacc devicetask")) {
      Report.warning(Result.Where, "'#pragma openarc " + Family + "' is ignored");
      return;
    }
    if (!HasNoFamily && Family != "cuda" && Family != "transform") {
      Report.error(Tokens.front().getLocation(),
                   "expected 'cuda', 'transform' or '#define' after '#pragma openarc'");
      return;
    }
    for (ArrayRef<Token> Rest = Tokens.drop_front(HasNoFamily ? 0 : 1);
         !Rest.front().is(tok::eod);) {
      WrittenClause Next;
      if (!split(Rest, Next) ||
          !(custom(Next) || (Family == "cuda" ? placement(Next) : transformation(Next))))
        return;
    }
  }

private:
  bool fail(SourceLocation Where, const Twine &Message) {
    Report.error(Where, Message);
    return false;
  }

  /// Takes one clause off \p Rest.
  bool split(ArrayRef<Token> &Rest, WrittenClause &Into) {
    if (!Rest.front().getIdentifierInfo())
      return fail(Rest.front().getLocation(), "expected a clause");
    Into = {PP.getSpelling(Rest.front()), Rest.front().getLocation(), {}};
    Rest = Rest.drop_front();
    for (bool IsOpen = Rest.front().is(tok::l_paren); IsOpen;) {
      std::size_t End = 1;
      for (int Depth = 0;
           !Rest[End].is(tok::eod) && (Depth > 0 || !Rest[End].isOneOf(tok::comma, tok::r_paren));
           ++End)
        Depth += (Rest[End].isOneOf(tok::l_paren, tok::l_square) ? 1 : 0) -
                 (Rest[End].isOneOf(tok::r_paren, tok::r_square) ? 1 : 0);
      if (Rest[End].is(tok::eod) || End == 1)
        return fail(Rest[End].getLocation(), End == 1 ? "expected an argument" : "expected ')'");
      Into.Items.push_back(Rest.slice(1, End - 1));
      IsOpen = Rest[End].is(tok::comma);
      Rest = Rest.drop_front(IsOpen ? End : End + 1);
    }
    Rest = Rest.drop_front(Rest.front().is(tok::comma) ? 1 : 0);
    return true;
  }

  std::string spell(ArrayRef<Token> Tokens) const {
    std::string Text;
    for (const Token &Next : Tokens)
      Text += PP.getSpelling(Next);
    return Text;
  }

  bool custom(const WrittenClause &Given) {
    if (Custom.count(Given.Name) == 0)
      return false;
    ir::CustomClause New{Given.Name, {}, Report.locate(Given.Where)};
    for (const ArrayRef<Token> Item : Given.Items)
      New.Arguments.push_back(spell(Item));
    Result.Custom.push_back(std::move(New));
    return true;
  }

  bool placement(const WrittenClause &Given) {
    ir::Hint New;
    while (Given.Name != spelling(New.Kind)) {
      if (New.Kind == ir::Hint::NoRegister)
        return fail(Given.Where, "unknown clause '" + Given.Name + "' of '#pragma openarc cuda'");
      New.Kind = static_cast<ir::Hint::Clause>(New.Kind + 1);
    }
    if (Given.Items.empty())
      return fail(Given.Where, "'" + Given.Name + "' needs a list of variables");
    for (const ArrayRef<Token> Item : Given.Items) {
      if (!Item.front().is(tok::identifier) ||
          (Item.size() > 1 && (!Item[1].is(tok::l_square) || !Item.back().is(tok::r_square))))
        return fail(Item.front().getLocation(), "expected a variable or a section");
      New.Name = spell(Item.front());
      New.Where = Report.locate(Item.front().getLocation());
      New.Subscripts =
          New.isRegister() || New.Kind == ir::Hint::NoRegister ? spell(Item.drop_front()) : "";
      for (std::size_t Length = 0; (Length = New.Subscripts.find(":1]")) != std::string::npos;)
        New.Subscripts.erase(Length, 2);
      Result.Hints.push_back(New);
    }
    return true;
  }

  bool transformation(const WrittenClause &Given) {
    if (Given.Name == "permute") {
      for (const ArrayRef<Token> Item : Given.Items)
        Result.Permutation.push_back(spell(Item));
      return !Given.Items.empty() || fail(Given.Where, "'permute' needs the indices of a nest");
    }
    if (Given.Name == "unroll") {
      unsigned Count = 0;
      if (Given.Items.size() != 1 ||
          !llvm::to_integer(StringRef(spell(Given.Items.front())).trim("()"), Count) || Count == 0)
        return fail(Given.Where, "'unroll' needs a positive number");
      Result.UnrollHint = "#pragma unroll " + std::to_string(Count);
    } else if (Given.Name == "noploopswap") {
      Result.KeepsLoopOrder = true;
    } else if (isOneOf(
                   Given.Name,
                   "transpose redim expand redim_transpose expand_transpose transpose_expand")) {
      Report.warning(Given.Where,
                     "'" + Given.Name + "' is ignored: data keeps its layout on the device");
    } else if (!isOneOf(Given.Name, "noreductionunroll noloopcollapse multisrccg multisrcgc "
                                    "conditionalsrc enclosingloops window")) {
      return fail(Given.Where,
                  "unknown clause '" + Given.Name + "' of '#pragma openarc transform'");
    }
    return true;
  }

  const Preprocessor &PP;
  const std::set<std::string> &Custom;
  Annotation &Result;
  Reporter &Report;
};

} // namespace

void parseAnnotation(ArrayRef<Token> Tokens, const Preprocessor &PP,
                     const std::set<std::string> &CustomClauses, Annotation &Result,
                     Reporter &Report) {
  AnnotationParser(PP, CustomClauses, Result, Report).run(Tokens);
}

} // namespace acc2cuda::frontend
