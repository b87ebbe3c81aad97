// The files that acc2cuda stores are JSON objects, with a format, a version and one list.
#ifndef ACC2CUDA_SUPPORT_JSON_H
#define ACC2CUDA_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace acc2cuda::support {

/// Bytes that are not UTF-8 become replacement characters.
std::string asUtf8(llvm::StringRef Text);

/// Fails unless \p Text is a file of this \p Format, in a version that this release knows.
llvm::Expected<llvm::json::Value> parseStored(llvm::StringRef Text, llvm::StringRef Format);

template <typename Item>
llvm::Expected<std::vector<Item>> parseStoredList(llvm::StringRef Text, llvm::StringRef Format,
                                                  llvm::StringLiteral Key) {
  llvm::Expected<llvm::json::Value> Stored = parseStored(Text, Format);
  if (!Stored)
    return Stored.takeError();
  llvm::json::Path::Root Root(Format);
  std::vector<Item> Items;
  if (!llvm::json::ObjectMapper(*Stored, Root).map(Key, Items))
    return Root.getError();
  return Items;
}

} // namespace acc2cuda::support

#endif
