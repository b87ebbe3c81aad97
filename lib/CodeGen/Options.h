#ifndef ACC2CUDA_CODEGEN_OPTIONS_H
#define ACC2CUDA_CODEGEN_OPTIONS_H

#include <string>

namespace acc2cuda::codegen {

struct Options {
  /// Where the output goes. Empty for the standard output.
  std::string OutputPath;
  /// Where the host code of a C file goes, if that stays apart.
  std::string HostPath;
  bool HasLineDirectives = false;
  /// Leave marks for support::takeLineMarks.
  bool MarksLines = false;
  /// Leave out kernels and data transfers.
  bool IsHostOnly = false;
  /// Share the loops of the host version among the cores.
  bool IsMulticore = false;
  /// Put the user's headers, the runtime and its headers into the output.
  bool IsStandalone = false;
  /// Holds `include/` and `share/`.
  std::string Prefix;
};

} // namespace acc2cuda::codegen

#endif
