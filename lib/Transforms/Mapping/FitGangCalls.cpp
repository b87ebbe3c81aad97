// A gang routine that is not inlined deals out its loops among all threads of the kernel, so all of
// them must call it. A kernel that is only such a call gets the whole device. One that does more
// gets one thread.
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Whether the threads can all evaluate the arguments, and need no data of their own.
static bool canBeShared(const Region &Code, const Launch &Kernel) {
  const auto *Call =
      Kernel.Inner.size() == 1 ? llvm::dyn_cast<Leaf>(Kernel.Inner[0].get()) : nullptr;
  if (!Call || Code.Kind == Region::Construct::Serial || !Code.Reductions.empty())
    return false;
  return llvm::none_of(Call->Code->Accesses, [](const Access &Item) {
    return Item.Writes && Item.What.isWholeVariable() && Item.What.Var->Ty.isScalar();
  });
}

void fitGangCalls(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    const std::vector<Leaf *> Leaves = collect<Leaf>(Kernel->Inner);
    const auto Call = llvm::find_if(Leaves, std::mem_fn(&Leaf::CallsGangs));
    if (Call == Leaves.end())
      continue;
    if (hasPartitionedLoop(Kernel->Inner)) {
      Context.Report.error((*Call)->Where,
                           "this gang routine cannot be inlined, and so cannot be called in a "
                           "parallel loop, or in a region that is one kernel and has such loops");
      continue;
    }
    Kernel->BlockSizes = Kernel->GridSizes = {};
    Kernel->MostThreads = 1;
    Kernel->IsSharedCall = canBeShared(Code, *Kernel);
    if (!Kernel->IsSharedCall && Code.Kind != Region::Construct::Serial)
      Context.Report.warning((*Call)->Where,
                             "one thread runs this gang routine, since it is not "
                             "inlined and the region has private data or other effects");
  }
}

} // namespace acc2cuda::transforms
