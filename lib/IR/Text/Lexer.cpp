#include "IR/Text/Lexer.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::ir::text {

using llvm::StringRef;

static bool isWordPart(char Letter) {
  return llvm::isAlnum(Letter) || StringRef("_-.").contains(Letter);
}

static std::size_t lengthOfToken(StringRef Text) {
  if (Text.front() == '"') {
    std::size_t End = 1;
    while (End < Text.size() && Text[End] != '"' && Text[End] != '\n')
      End += Text[End] == '\\' ? 2 : 1;
    return End + 1;
  }
  const bool IsWord = isWordPart(Text.front()) || Text.front() == '%' || Text.front() == '$';
  return 1 + (IsWord ? Text.drop_front().take_while(isWordPart).size() : 0);
}

StringRef Lexer::take() {
  StringRef Rest = Whole.drop_front(Next.end() - Whole.begin());
  if (Rest.size() == Whole.size())
    Rest.consume_front("\xEF\xBB\xBF");
  while ((Rest = Rest.ltrim()).starts_with("//"))
    Rest = Rest.drop_until([](char Letter) { return Letter == '\n'; });
  return std::exchange(Next, Rest.take_front(Rest.empty() ? 0 : lengthOfToken(Rest)));
}

bool Lexer::takeIf(StringRef Token) { return Next == Token && !take().empty(); }

void Lexer::expect(StringRef Token) {
  if (!takeIf(Token))
    failExpecting("'" + Token + "'");
}

bool Lexer::isAtWord() const { return !Next.empty() && llvm::isAlpha(Next.front()); }

bool Lexer::isBefore(StringRef End) {
  if (Next.empty())
    failExpecting("'" + End + "'");
  return !Next.empty() && !takeIf(End);
}

std::string Lexer::takeString() {
  const StringRef Token = Next;
  if (!Token.starts_with("\"")) {
    failExpecting("a string");
    return "";
  }
  std::string Text;
  StringRef Rest = take().drop_front();
  while (!Rest.empty() && Rest.front() != '"') {
    constexpr StringRef Escapes = "nt\\\"";
    std::size_t Length = 1;
    unsigned char Code = 0;
    if (!Rest.consume_front("\\"))
      Code = Rest.front();
    else if (!Rest.empty() && Escapes.contains(Rest.front()))
      Code = "\n\t\\\""[Escapes.find(Rest.front())];
    else if (Length = 3; Rest.size() < Length || Rest.take_front(Length).getAsInteger(8, Code))
      break;
    Text += static_cast<char>(Code);
    Rest = Rest.drop_front(Length);
  }
  if (Rest != "\"")
    fail(Token, "this string has no end, or a wrong escape");
  return Text;
}

void Lexer::fail(StringRef Where, const llvm::Twine &Message) {
  if (hasFailed())
    return;
  const StringRef Before = Whole.take_front(Where.begin() - Whole.begin());
  const std::size_t Column = Before.size() - Before.rfind('\n');
  Failure =
      (llvm::Twine(Before.count('\n') + 1) + ":" + llvm::Twine(Column) + ": error: " + Message)
          .str();
  Next = Whole.take_back(0);
}

void Lexer::failExpecting(const llvm::Twine &Wanted) {
  constexpr std::size_t Longest = 40;
  const StringRef Found = Next.take_while(llvm::isPrint).take_front(Longest);
  fail(Next, "expected " + Wanted +
                 (Next.empty() ? " before the end" : ", and not '" + Found.str() + "'"));
}

} // namespace acc2cuda::ir::text
