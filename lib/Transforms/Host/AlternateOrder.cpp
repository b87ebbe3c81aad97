// The data that a kernel touches last is still in the L2 cache when the next one starts. So of the
// kernels that directly follow each other, every second one takes its blocks from the end.
#include "IR/Walk.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static void reverse(const Launch &Kernel, Diagnostics &Report) {
  Loop *Outer = onlyChild(Kernel);
  if (!Outer || Outer->Map.Blocks == Axis::None || Kernel.Nest || Kernel.IsGangRedundant ||
      Kernel.isLastResort() || Kernel.GridSizes != std::array<ExprRef, 3>() ||
      hasBarrier(Kernel.Inner) || hasEffects(Kernel.Inner))
    return;
  Outer->Map.IsReversed = true;
  if (!Kernel.isFallback())
    Report.remark(Outer->Where,
                  "gangs start from the end, where the kernel before has left data in the cache");
}

void alternateOrder(Region &Code, PassContext &Context) {
  const auto Alternate = [&](const Body &Statements, bool IsSecond) {
    for (const StmtRef &Node : Statements) {
      if (!llvm::isa<Launch, If>(*Node) || collect<Launch>({Node}).empty())
        continue;
      for (const Launch *Version : IsSecond ? collect<Launch>({Node}) : std::vector<Launch *>())
        reverse(*Version, Context.Report);
      IsSecond = !IsSecond;
    }
  };
  Alternate(Code.Statements, Context.Host.of(Code).RegionsBefore % 2 != 0);
  for (const StmtRef &Node : Code.Statements)
    if (llvm::isa<Loop, Repeat>(*Node))
      Alternate(Node->Inner, false);
}

} // namespace acc2cuda::transforms
