#include "Support/Json.h"

namespace acc2cuda::support {

namespace json = llvm::json;

std::string asUtf8(llvm::StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

/// The parser recurses for each bracket.
static bool isTooDeep(llvm::StringRef Text) {
  constexpr int MostBrackets = 64;
  int Open = 0;
  bool IsInString = false;
  for (std::size_t At = 0; At < Text.size() && Open <= MostBrackets; ++At) {
    IsInString ^= Text[At] == '"';
    if (IsInString)
      At += Text[At] == '\\' ? 1 : 0;
    else
      Open += (Text[At] == '[' || Text[At] == '{') - (Text[At] == ']' || Text[At] == '}');
  }
  return Open > MostBrackets;
}

llvm::Expected<json::Value> parseStored(llvm::StringRef Text, llvm::StringRef Format) {
  Text.consume_front("\xEF\xBB\xBF");
  if (isTooDeep(Text))
    return llvm::createStringError("it is nested too deeply to be a " + Format);
  llvm::Expected<json::Value> Stored = json::parse(asUtf8(Text));
  if (!Stored)
    return Stored.takeError();
  const json::Object *Fields = Stored->getAsObject();
  if (!Fields || Fields->getString("format") != ("acc2cuda " + Format).str())
    return llvm::createStringError("it is not an acc2cuda " + Format);
  if (Fields->getInteger("version") != 1)
    return llvm::createStringError("this release reads only version 1 of the format");
  return Stored;
}

} // namespace acc2cuda::support
