// The library functions that CUDA lacks, and for which `include/acc2cuda` has a version.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_SUBSTITUTES_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_SUBSTITUTES_H

#include "Frontend/Functions/DeviceFunctions.h"

namespace acc2cuda::frontend {

struct Substitute {
  /// What takes the place of the function's name.
  std::string Name;
  FunctionFacts Facts;
  bool Prints = false;
  /// The argument that is `stdout` or `stderr`, and what takes its place.
  const clang::Expr *Stream = nullptr;
  std::string StreamName;
};

/// Only a call in the user's own text can have one.
std::optional<Substitute> substituteFor(const clang::CallExpr &Call, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
