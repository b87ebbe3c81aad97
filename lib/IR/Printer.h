// Prints statements as C++. The same text serves the output and --print-after.
#ifndef ACC2CUDA_IR_PRINTER_H
#define ACC2CUDA_IR_PRINTER_H

#include "IR/Region.h"

namespace acc2cuda::ir {

struct PrintOptions {
  /// The host statements for a launch. Without it, the launch is shown with its body.
  std::function<std::string(const Launch &)> LaunchText;
  /// If not empty, statements carry `#line` directives for this file.
  std::string LineFile;
  /// Show the attributes that passes have set.
  bool Annotates = false;
};

std::string print(const Body &Statements, const PrintOptions &Options = {});
/// The first line of a leaf, a declaration, an `if` or a loop, with no brace.
std::string headOf(const Stmt &Node);
std::string dump(const Region &Code);
/// The statements as the host runs them, once the kernels have their parameters.
std::string printForHost(const Region &Code);
/// Such as `<true, T, Self>`, or nothing. \p First is for a kernel with two entry points.
std::string templateList(const Region &Code, const Launch &Kernel, const std::string &First,
                         const std::string &Before = "");

/// Such as `gang vector(32)`.
std::string describe(const Levels &Which);
/// Such as `blockIdx.y, threadIdx.x`.
std::string describe(const Mapping &Map);
const char *spelling(Axis Which);

} // namespace acc2cuda::ir

#endif
