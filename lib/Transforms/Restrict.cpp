// Marks a kernel's pointers `__restrict__`, so that nvcc may move loads above stores. That is free
// where the declarations or an earlier test rule out an overlap. Otherwise, if there are loads to
// move, the launch tests for it and picks one of two entry points.
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"
#include "Transforms/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

/// Whether nvcc could move a load up: above a store, or for read-only data within a loop.
static bool hasLoadsToMove(const Launch &Kernel, const std::vector<const Reference *> &References) {
  const auto Repeats = [](const Stmt *Node) {
    const auto *Counted = llvm::dyn_cast<Loop>(Node);
    return !Counted || !Counted->isPartitioned() || Counted->Map.PerThread > 1 ||
           (Counted->Map.Blocks == Axis::None && !Counted->Map.IsCovered);
  };
  const bool HasBarriers = hasBarrier(Kernel.Inner);
  bool HasStored = false;
  for (const Reference *Item : References) {
    const bool MayMove =
        Item->Reads && (!HasBarriers || !llvm::is_contained(Kernel.Changed, Item->Base.Var));
    if (MayMove && (HasStored || llvm::any_of(Item->Loops, Repeats)))
      return !Kernel.IsLastResort && !Kernel.Tiled;
    HasStored |= Item->Writes;
  }
  return false;
}

static void restrictIn(Region &Code, Launch &Kernel, Diagnostics &Report) {
  const Summary Facts = summarise(Kernel.Inner);
  const std::vector<const Reference *> References = Facts.outside(Kernel.Inner);
  // A function that the kernel calls has its own pointer to a global variable.
  if (llvm::any_of(References, [](const Reference *Item) {
        return !Item->Base.Var || !Item->Base.Var->Symbol.empty();
      }))
    return;
  if (const ExprRef Test = Kernel.IsUnaliased ? nullptr : overlapTest(Code, Kernel);
      Test && !hasTest(Kernel.Proven, Test)) {
    if (!hasLoadsToMove(Kernel, References))
      return;
    Kernel.UnaliasedTest = code(Code.freshName("unaliased"));
    Kernel.Prelude.push_back(makeLeaf(code("const bool {} = {}", {Kernel.UnaliasedTest, Test})));
    if (!Kernel.IsFallback)
      Report.remark(Kernel.Where, "kernel " + Kernel.Name + " has a faster version for when its " +
                                      "arrays do not overlap, which each launch tests");
  }
  // nvcc may assume that a barrier leaves the target of a restricted pointer alone.
  const bool HasBarriers = hasBarrier(Kernel.Inner) || !Kernel.BlockSums.empty();
  for (Variable *Var : Kernel.Followed)
    if ((!HasBarriers || !llvm::is_contained(Kernel.Changed, Var)) &&
        !Kernel.hintFor(Var->Name, {Hint::NoTexture}))
      Kernel.Unaliased.push_back(Var);
}

void restrictPointers(Region &Code, Diagnostics &Report) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    restrictIn(Code, *Kernel, Report);
}

} // namespace acc2cuda::transforms
