#include "Support/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda::support {

using llvm::StringRef;

static bool isWordPart(char C) {
  return llvm::isAlnum(C) || C == '_' || C == '$' || !llvm::isASCII(C);
}

static std::size_t lengthThrough(StringRef Text, StringRef End, std::size_t From) {
  const std::size_t Found = Text.find(End, From);
  return Found == StringRef::npos ? Text.size() : Found + End.size();
}

/// Zero unless \p Text starts with a comment.
static std::size_t lengthOfComment(StringRef Text) {
  if (Text.starts_with("/*"))
    return lengthThrough(Text, "*/", 2);
  if (!Text.starts_with("//"))
    return 0;
  std::size_t End = Text.find('\n');
  while (End != StringRef::npos && Text.take_front(End).rtrim(" \t\r").ends_with("\\"))
    End = Text.find('\n', End + 1);
  return std::min(End, Text.size());
}

static std::size_t lengthOfNumber(StringRef Text) {
  std::size_t End = 1;
  while (End < Text.size() && (isWordPart(Text[End]) || Text[End] == '.' || Text[End] == '\''))
    ++End;
  return End;
}

static std::size_t lengthOfToken(StringRef Text) {
  if (llvm::isDigit(Text.front()))
    return lengthOfNumber(Text);
  if (const StringRef Word = Text.take_while(isWordPart); !Word.empty()) {
    const StringRef Rest = Text.drop_front(Word.size());
    if (!Rest.starts_with("\"") || !llvm::is_contained({"R", "u8R", "uR", "UR", "LR"}, Word))
      return Word.size();
    return lengthThrough(Text, (")" + Rest.drop_front().split('(').first + "\"").str(),
                         Word.size() + 1);
  }
  if (Text.front() != '"' && Text.front() != '\'')
    return llvm::is_contained({"::", "->", "--"}, Text.take_front(2)) ? 2 : 1;
  std::size_t End = 1;
  while (End < Text.size() && Text[End] != Text.front() && Text[End] != '\n')
    End += Text[End] == '\\' ? 2 : 1;
  return std::min(End + 1, Text.size());
}

std::vector<StringRef> tokensOf(StringRef Text) {
  std::vector<StringRef> Tokens;
  while (!(Text = Text.ltrim()).empty()) {
    std::size_t Length = Text.starts_with("\\") ? 1 : lengthOfComment(Text);
    if (Length == 0)
      Length = Tokens.emplace_back(Text.take_front(lengthOfToken(Text))).size();
    Text = Text.drop_front(Length);
  }
  return Tokens;
}

void appendApart(std::string &Text, StringRef Next) {
  if (!Text.empty() && !Next.empty() && isWordPart(Text.back()) && isWordPart(Next.front()))
    Text += ' ';
  Text += Next;
}

std::string withoutComments(StringRef Text) {
  if (!Text.contains("/*") && !Text.contains("//"))
    return Text.str();
  std::string Result;
  while (!Text.empty()) {
    const std::size_t Comment = lengthOfComment(Text);
    const std::size_t Length = Comment != 0 ? Comment : lengthOfToken(Text);
    Result += Comment != 0 ? " " : Text.take_front(Length);
    Text = Text.drop_front(Length);
  }
  return Result;
}

} // namespace acc2cuda::support
