#include "Analysis/Nests.h"

#include "llvm/ADT/STLExtras.h"

#include <functional>

namespace acc2cuda::analysis {

using namespace ir;

bool isRectangular(Loop &Outer, const Loop &Inner) {
  const LoopHeader &Header = Inner.Header;
  return !Header.First->HasEffects &&
         llvm::none_of(Header.First->Accesses, std::mem_fn(&Access::Writes)) &&
         isInvariant(Header, changedOrDeclared(only(Outer)));
}

bool hasHostTrips(const Loop &Inside, const Launch &Kernel) {
  return isPureScalar(Inside.Header) && isInvariant(Inside.Header, changedOrDeclared(Kernel.Inner));
}

ExprRef positionCount(const Loop &Node) {
  LoopHeader Header = Node.Header;
  if (Node.Map.StartsAtZero)
    Header.First = constant(0);
  return tripCount(Header);
}

bool startsPartitionedChain(const Loop &Node) {
  const Loop *Next = onlyChild(Node);
  return Node.isPartitioned() || (Next && Next->JoinsParent && startsPartitionedChain(*Next));
}

std::vector<Loop *> outermostChains(const Body &Statements) {
  return outermostLoops(Statements, startsPartitionedChain);
}

std::vector<Loop *> allChains(const Body &Statements) {
  std::vector<Loop *> Found;
  for (Loop *Chain : outermostChains(Statements)) {
    Found.push_back(Chain);
    llvm::append_range(Found, allChains(chainOf(*Chain).back()->Inner));
  }
  return Found;
}

bool hasThreads(Loop &Chain) {
  return llvm::any_of(chainOf(Chain), [](const Loop *Node) { return Node->Given.hasThreads(); });
}

Team teamOf(const Launch &Kernel) { return Kernel.MostThreads == 1 ? Team::Thread : Team::Gang; }

Team teamInside(Loop &Chain, Team Outside) {
  if (!hasThreads(Chain))
    return Outside;
  return Chain.Map.LeavesLanes ? Team::Worker : Team::Thread;
}

bool needsWholeTeam(const Body &Statements) {
  return hasPartitionedLoop(Statements) || hasBarrier(Statements) || exitsOf(Statements).any();
}

ExprRef isLeader(Team Among) {
  return code(Among == Team::Gang ? "acc2cuda::threadInBlock() == 0" : "threadIdx.x == 0", {},
              Expr::Loose);
}

ExprRef threadsOn(Axis Which) {
  static constexpr const char *Sizes[] = {"blockDim.x", "blockDim.y", "blockDim.z",
                                          "acc2cuda::threadsInBlock()"};
  return Which == Axis::None ? constant(1) : code(Sizes[static_cast<int>(Which)]);
}

ExprRef threadsOnHost(const Launch &Kernel, Axis Which) {
  static constexpr const char *Members[] = {"{}.x", "{}.y", "{}.z", "{}.size()"};
  if (Which == Axis::None)
    return constant(1);
  if (Kernel.ThreadsToFit != 0 || llvm::any_of(Kernel.BlockSizes, [](const ExprRef &Size) {
        return Size && !Size->constant();
      }))
    return code(Members[static_cast<int>(Which)], {Kernel.Block});
  if (Which == Axis::All)
    return constant(Kernel.MostThreads);
  const ExprRef &Size = Kernel.BlockSizes[static_cast<int>(Which)];
  return Size ? Size : constant(1);
}

bool hasGangDimensions(const Region &Code, const Launch &Kernel) {
  return Code.NumGangs && Kernel.IsGangRedundant &&
         (Code.MoreGangs[0] || llvm::any_of(collect<Loop>(Kernel.Inner), [](const Loop *Node) {
            return Node->Asked.Gang.Dimension > 1;
          }));
}

std::vector<Reduction> gridReductions(const Launch &Kernel) {
  const VariableSet Free = freeVariables(Kernel.Inner);
  std::vector<Reduction> Found;
  const auto Add = [&](const std::vector<Reduction> &List) {
    for (const Reduction &Item : List)
      if (Free.contains(Item.Var) && !findReduction(Found, Item.Var))
        Found.push_back(Item);
  };
  Add(Kernel.Reductions);
  for (const Loop *Node : collect<Loop>(Kernel.Inner))
    if (Node->Given.Gang.IsOn)
      Add(Node->Reductions);
  return Found;
}

} // namespace acc2cuda::analysis
