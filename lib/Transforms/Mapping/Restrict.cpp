// Marks a kernel's pointers `__restrict__`, so that nvcc may move loads above stores. That is free
// where the declarations or an earlier test rule out an overlap. Otherwise, if there are loads to
// move, the launch tests for it and picks one of two entry points.
#include "Analysis/MergedLoads.h"
#include "Analysis/Summary.h"
#include "Transforms/Memory/PrivateData.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"
#include "acc2cuda/Resources.h"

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
      return !Kernel.isLastResort() && !Kernel.Nest;
    HasStored |= Item->Writes;
  }
  return false;
}

/// The private variables that allocate-storage may send to global memory.
static VariableSet largePrivates(const Launch &Kernel) {
  const VariableSet Privates = declaredVariables(Kernel.Inner);
  std::uint64_t OfThread = 0;
  std::uint64_t OfGang = 0;
  for (const Variable *Var : Privates)
    (Var->isOfTeam() ? OfGang : OfThread) +=
        Var->Ty.Size * (Var->Place == Variable::Storage::Worker ? Kernel.MostThreads : 1);
  VariableSet Found;
  for (Variable *Var : Privates)
    if (Var->Count || Kernel.hintFor(Var->Name, {Hint::Global, Hint::NoShared}) ||
        (Var->isOfTeam() ? OfGang > MostSharedBytes
                         : OfThread >= LargeFrameBytes && !Var->Ty.isScalar()))
      Found.insert(Var);
  return Found;
}

/// nvcc 13 merges loads, as in `m ? a[i] : b[j]`, and takes the merged one through the read-only
/// cache if either pointer is restricted and only read. It then misses a store to the other's data.
/// For a plain pointer it uses that cache only where it can prove that right.
static VariableSet unsafeToRestrict(const Launch &Kernel, const Summary &Facts) {
  const VariableSet Privates = largePrivates(Kernel);
  VariableSet Reloaded(Kernel.ScalarsInMemory.begin(), Kernel.ScalarsInMemory.end());
  for (const Reference &Item : Facts.References)
    if (Item.Reads && !Item.IsAtomic &&
        (llvm::is_contained(Kernel.Changed, Item.Base.Var) || Privates.contains(Item.Base.Var)))
      Reloaded.insert(Item.Base.Var);
  VariableSet Unsafe = loadedInPlaceOf(Reloaded, Kernel.Inner);
  Unsafe.set_subtract(Kernel.Changed);
  return Unsafe;
}

static void restrictIn(Region &Code, Launch &Kernel, Diagnostics &Report) {
  const Summary Facts = summarise(Kernel.Inner);
  const std::vector<const Reference *> References = Facts.outside(Kernel.Inner);
  // A function that the kernel calls has its own pointer to a global variable.
  if (llvm::any_of(References, [](const Reference *Item) {
        return !Item->Base.Var || !Item->Base.Var->Symbol.empty();
      }))
    return;
  if (const ExprRef Test = Kernel.isUnaliased() ? nullptr : overlapTest(Code, Kernel);
      Test && !hasSame(Kernel.Version.Guards, Test)) {
    if (!hasLoadsToMove(Kernel, References))
      return;
    Kernel.UnaliasedTest = code(Code.freshName("unaliased"));
    Kernel.Prelude.push_back(makeLeaf(code("const bool {} = {}", {Kernel.UnaliasedTest, Test})));
    if (!Kernel.isFallback())
      Report.remark(Kernel.Where, "kernel " + Kernel.Name + " has a faster version for when its " +
                                      "arrays do not overlap, which each launch tests");
  }
  // nvcc may assume that a barrier leaves the target of a restricted pointer alone.
  const bool HasBarriers = hasBarrier(Kernel.Inner) || !Kernel.BlockSums.empty() ||
                           (Kernel.Nest && (std::holds_alternative<Wavefront>(Kernel.Nest->Plan) ||
                                            std::holds_alternative<Lines>(Kernel.Nest->Plan) ||
                                            std::holds_alternative<WholeGangs>(Kernel.Nest->Plan)));
  const VariableSet Unsafe = unsafeToRestrict(Kernel, Facts);
  for (Variable *Var : Kernel.Followed)
    if (!Unsafe.contains(Var) && (!HasBarriers || !llvm::is_contained(Kernel.Changed, Var)) &&
        !Kernel.hintFor(Var->Name, {Hint::NoTexture}))
      Kernel.Unaliased.push_back(Var);
}

void restrictPointers(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    restrictIn(Code, *Kernel, Context.Report);
}

} // namespace acc2cuda::transforms
