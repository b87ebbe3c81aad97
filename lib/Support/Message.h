#ifndef ACC2CUDA_SUPPORT_MESSAGE_H
#define ACC2CUDA_SUPPORT_MESSAGE_H

#include <string>

namespace acc2cuda::support {

/// A remark or a warning.
struct Message {
  std::string File;
  unsigned Line;
  bool IsWarning;
  std::string Text;

  const char *kind() const { return IsWarning ? "warning" : "remark"; }
};

} // namespace acc2cuda::support

#endif
