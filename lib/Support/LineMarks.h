// Marks in generated text, which say from what line of the source it comes. They travel with the
// text through every edit, and are taken out at the end.
#ifndef ACC2CUDA_SUPPORT_LINEMARKS_H
#define ACC2CUDA_SUPPORT_LINEMARKS_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace acc2cuda::support {

struct Origin {
  std::string File;
  /// Zero if the text comes from no line.
  unsigned Line = 0;
};

/// It holds until the next one.
std::string lineMark(llvm::StringRef File, unsigned Line);
/// Removes the marks from \p Text, and returns the origin of each of its lines.
std::vector<Origin> takeLineMarks(std::string &Text);

} // namespace acc2cuda::support

#endif
