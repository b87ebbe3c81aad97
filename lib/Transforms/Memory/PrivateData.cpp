#include "Transforms/Memory/PrivateData.h"

#include "Analysis/Nests.h"
#include "acc2cuda/Resources.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

bool canBeSliced(const Variable &Var) {
  return (Var.Ty.Kind == Type::Array || Var.Ty.Kind == Type::Record) && Var.Ty.Size != 0 &&
         !Var.Ty.isReadOnly();
}

namespace {

struct PrivateSizes {
  void add(const Variable &Var, Team Among) {
    HasSections |= Var.Count != nullptr;
    if (!canBeSliced(Var))
      return;
    // A team shares an array, but each of its threads may keep a struct.
    if (Among == Team::Thread || Var.Ty.Kind == Type::Record)
      OfThread += Var.Ty.Size;
    else
      OfGang += Var.Ty.Size * (Among == Team::Worker ? Workers : 1);
  }

  void add(const std::vector<Reduction> &Reductions) {
    for (const Reduction &Item : Reductions) {
      HasSections |= Item.Count != nullptr;
      if (Reduced.insert(Item.Var))
        add(*Item.Var, Team::Thread);
    }
  }

  void add(const Body &Statements, Team Among) {
    for (const StmtRef &Node : Statements) {
      if (const auto *Declaration = llvm::dyn_cast<Declare>(Node.get()))
        add(*Declaration->Var, Among);
      auto *Counted = llvm::dyn_cast<Loop>(Node.get());
      const Team Inside =
          Counted && startsPartitionedChain(*Counted) ? teamInside(*Counted, Among) : Among;
      if (Counted) {
        add(Counted->Reductions);
        for (const Variable *Var : Counted->Privates)
          add(*Var, Inside);
      }
      for (const Body *Inner : bodiesOf(*Node))
        add(*Inner, Inside);
    }
  }

  std::uint64_t Workers = 1, OfThread = 0, OfGang = 0;
  bool HasSections = false;
  VariableSet Reduced;
};

} // namespace

bool hasLargePrivates(Launch &Kernel) {
  PrivateSizes Sizes;
  Sizes.Workers = Kernel.MostThreads /
                  (Kernel.BlockSizes[0] ? Kernel.BlockSizes[0]->constant().value_or(1) : 1);
  Sizes.add(Kernel.Reductions);
  Sizes.add(Kernel.Inner, teamOf(Kernel));
  return Sizes.HasSections || Sizes.OfThread >= LargeFrameBytes || Sizes.OfGang > MostSharedBytes;
}

} // namespace acc2cuda::transforms
