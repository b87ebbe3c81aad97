// Runs the other programs that a compilation needs.
#ifndef ACC2CUDA_DRIVER_PROGRAMS_H
#define ACC2CUDA_DRIVER_PROGRAMS_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Error.h"

namespace acc2cuda::driver {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments Left, const Arguments &Right) {
  llvm::append_range(Left, Right);
  return Left;
}

/// `cc` or `c++`, unless ACC2CUDA_CC or ACC2CUDA_CXX names another.
std::string hostCompiler(bool IsCxx);

/// A program that fails has said why, so its error has no message.
llvm::Error execute(const Arguments &Command, bool IsVerbose);

struct Outcome {
  bool HasSucceeded;
  /// Its output and its errors, or why it could not be run.
  std::string Text;
};

Outcome outputOf(const Arguments &Command);

} // namespace acc2cuda::driver

#endif
