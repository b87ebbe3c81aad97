// For the schemes that share out a loop whose iterations depend on each other. Such a loop starts
// as a part of a kernel of one thread, and that version stays for when a test at launch fails.
#ifndef ACC2CUDA_TRANSFORMS_SCHEMES_ORDEREDLOOPS_H
#define ACC2CUDA_TRANSFORMS_SCHEMES_ORDEREDLOOPS_H

#include "IR/Region.h"
#include "IR/Walk.h"

namespace acc2cuda::transforms {

struct OrderedRewrite {
  /// Gets a launch that holds a copy of the loop, and the loop itself. If it gives that launch a
  /// scheme, it returns the tests for it, beside the one that the arrays do not overlap.
  llvm::function_ref<std::optional<std::vector<ir::ExprRef>>(ir::Launch &, const ir::Loop &)> Match;
  /// The host's statements for that launch, once it has its name.
  llvm::function_ref<ir::Body(const ir::StmtRef &)> Surround;
  /// Whether the loop may be inside others, which then run on the host.
  bool MayBeNested = false;
};

void rewriteOrderedLoops(ir::Region &Code, ir::Diagnostics &Report, const OrderedRewrite &Rules);

/// Whether only its dependences keep the loop from threads, and the host can count it.
bool isCountedInOrder(const ir::Loop &Node, const ir::Launch &Kernel);
/// Gives each iteration of the tight nest \p Loops a thread.
void shareOut(llvm::ArrayRef<ir::Loop *> Loops);

} // namespace acc2cuda::transforms

#endif
