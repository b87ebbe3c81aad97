// One HTML page with the source beside its CUDA. Its style and its script are in share/acc2cuda.
#ifndef ACC2CUDA_REPORT_PAGE_H
#define ACC2CUDA_REPORT_PAGE_H

#include "Report/Profile.h"
#include "Support/LineMarks.h"
#include "Support/Message.h"

namespace acc2cuda::report {

struct SourceFile {
  std::string Name;
  llvm::StringRef Text;
};

struct Page {
  /// The main file comes first.
  std::vector<SourceFile> Files;
  llvm::StringRef Cuda;
  /// For each of its lines.
  std::vector<support::Origin> Origins;
  std::vector<support::Message> Messages;
  std::vector<SiteProfile> Profile;
};

/// \p Prefix holds `share/`.
llvm::Expected<std::string> render(const Page &Content, const std::string &Prefix);

} // namespace acc2cuda::report

#endif
