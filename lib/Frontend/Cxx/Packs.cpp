#include "Frontend/Cxx/Packs.h"
#include "Frontend/Rewrites/Rewrites.h"

#include "Source/Syntax.h"

namespace acc2cuda::frontend {

using namespace clang;

std::optional<unsigned> positionInPack(const VarDecl &Var) {
  const auto *Function = dyn_cast<FunctionDecl>(Var.getDeclContext());
  const FunctionDecl *Pattern = Function ? Function->getTemplateInstantiationPattern() : nullptr;
  if (!Pattern || !isa<ParmVarDecl>(Var) ||
      llvm::none_of(Pattern->parameters(), [&](const ParmVarDecl *Written) {
        return Written->isParameterPack() && Written->getDeclName() == Var.getDeclName();
      }))
    return std::nullopt;
  return llvm::count_if(
      Function->parameters().take_front(cast<ParmVarDecl>(Var).getFunctionScopeIndex()),
      [&](const ParmVarDecl *Earlier) { return Earlier->getDeclName() == Var.getDeclName(); });
}

static ArrayRef<Token> tokensOf(SourceRange Range, const SourceText &Text) {
  const ArrayRef<Token> All = Text.tokens();
  const auto At = [&](const Token *From, SourceLocation Where) {
    return std::find_if(From, All.end(),
                        [&](const Token &Seen) { return Seen.getLocation() == Where; });
  };
  const Token *First = At(All.begin(), Range.getBegin());
  const Token *Last = At(First, Range.getEnd());
  return Last == All.end() ? ArrayRef<Token>() : ArrayRef(First, Last + 1);
}

/// The arguments as the template has them. Each has the comma or the parenthesis before it.
static std::vector<ArrayRef<Token>> writtenArguments(const CallExpr &Call, const SourceText &Text) {
  std::vector<ArrayRef<Token>> Found;
  const ArrayRef<Token> Tokens = tokensOf({Call.getBeginLoc(), Call.getRParenLoc()}, Text);
  if (Tokens.empty() || !Tokens.back().is(tok::r_paren))
    return Found;
  int Depth = 1;
  for (const Token *End = &Tokens.back(), *Seen = End; Depth > 0 && Seen != Tokens.begin();) {
    --Seen;
    Depth += Seen->isOneOf(tok::r_paren, tok::r_square, tok::r_brace) -
             Seen->isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    if (Depth == 0 || (Depth == 1 && Seen->is(tok::comma)))
      Found.emplace_back(Seen, std::exchange(End, Seen));
  }
  return Found;
}

static bool hasPack(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  return Pattern && llvm::any_of(Pattern->parameters(), std::mem_fn(&ParmVarDecl::isParameterPack));
}

void writeOutPacks(const CallExpr &Call, ArrayRef<std::pair<const Expr *, std::string>> Arguments,
                   Unit &Source) {
  if (llvm::none_of(Source.Directives,
                    [](const Directive &Item) { return Item.Pattern && hasPack(*Item.Function); }))
    return;
  for (const ArrayRef<Token> Written : writtenArguments(Call, Source.Text)) {
    if (!Written.back().is(tok::ellipsis))
      continue;
    std::vector<std::string> Texts;
    for (const auto &[Code, Text] : Arguments)
      if (Code->getBeginLoc() == Written[1].getLocation())
        Texts.push_back(Text);
    const bool DropsComma = Texts.empty() && Written.front().is(tok::comma);
    const bool DropsNext = Texts.empty() && !DropsComma && Written.end()->is(tok::comma);
    Source.Text.replaceInKernel({Written[DropsComma ? 0 : 1].getLocation(),
                                 (DropsNext ? *Written.end() : Written.back()).getLocation()},
                                llvm::join(Texts, ", "));
  }
}

void checkPacks(const Directive &Construct, Unit &Source) {
  if (!Construct.Pattern)
    return;
  std::set<SourceLocation> Passed;
  forEachNode(hasPack(*Construct.Function) ? &Construct.statement() : nullptr,
              [&](const Stmt &Node) {
                const auto *Call = dyn_cast<CallExpr>(&Node);
                if (Call && Call->getDirectCallee() &&
                    Source.Text.isUserCode(Call->getDirectCallee()->getLocation()))
                  for (const ArrayRef<Token> Written : writtenArguments(*Call, Source.Text))
                    Passed.insert(Written.back().getLocation());
              });
  if (llvm::any_of(tokensOf(Source.Text.extentOf(Construct.Pattern->statement()), Source.Text),
                   [&](const Token &Seen) {
                     return Seen.is(tok::ellipsis) && Passed.count(Seen.getLocation()) == 0;
                   }))
    expandPacks(Construct, Source);
}

} // namespace acc2cuda::frontend
