// A barrier belongs to the nearest `worker` or `vector` loop round it, and to the loops of the same
// level that are tightly round that one. Their iterations run at once, whatever they depend on. The
// loops between them and the barrier run in order.
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Whether \p Inner has the lanes of a worker that \p Outer starts. A worker is at most a warp.
static bool areLanesOfWorker(const Loop &Outer, const Loop &Inner, const Region &Code) {
  const ExprRef Lanes = Inner.Asked.Vector.Size ? Inner.Asked.Vector.Size : Code.VectorLength;
  const bool IsWide = (Lanes ? Lanes : tripCount(Inner.Header))->constant().value_or(0) > 32;
  return !Outer.Asked.Vector.IsOn && !Inner.Asked.Worker.IsOn && !Inner.JoinsParent &&
         !(IsWide && onlyChild(Outer) == &Inner);
}

/// \p Loops are those round the barrier, outermost first. Returns false if it has nothing to join.
static bool findOwner(const Barrier &Meeting, std::vector<Loop *> Loops, const Region &Code,
                      Diagnostics &Report) {
  const auto Owner = llvm::find_if(llvm::reverse(Loops),
                                   [](const Loop *Node) { return Node->Asked.hasThreads(); });
  for (Loop *Node : llvm::make_range(Loops.rbegin(), Owner)) {
    if (Node->HasDirective && Node->Mode != Loop::Order::Sequential &&
        (Owner != Loops.rend() || !Node->Asked.any()))
      Report.error(Meeting.Where,
                   "the parallel loop round a barrier must say 'worker' or 'vector'");
    if (Owner != Loops.rend())
      Node->Mode = Loop::Order::Sequential;
  }
  if (Owner == Loops.rend())
    return false;
  if (Code.Kind == Region::Construct::Serial)
    Report.error(Meeting.Where, "a barrier cannot be in a 'serial' region");

  Loop *Inner = *Owner;
  Inner->MeetsAtBarrier = true;
  for (Loop *Outer : llvm::make_range(Owner, Loops.rend())) {
    if (Outer->Asked.any())
      Outer->Mode = Loop::Order::Independent;
    if (Outer == Inner || !Outer->Asked.hasThreads() || areLanesOfWorker(*Outer, *Inner, Code))
      continue;
    if (onlyChild(*Outer) != Inner || !analysis::isRectangular(*Outer, *Inner))
      Report.error(
          Inner->Where,
          "loops of one level that share a barrier must be tightly nested, and rectangular");
    Outer->MeetsAtBarrier = Inner->JoinsParent = true;
    Inner = Outer;
  }
  return true;
}

static void bindAll(Body &Statements, const std::vector<Loop *> &Loops, const Region &Code,
                    Diagnostics &Report) {
  // Outside thread loops, a gang's steps are already kept in order.
  llvm::erase_if(Statements, [&](const StmtRef &Node) {
    return llvm::isa<Barrier>(*Node) && !findOwner(llvm::cast<Barrier>(*Node), Loops, Code, Report);
  });
  for (const StmtRef &Node : Statements) {
    std::vector<Loop *> Enclosing = Loops;
    if (auto *Counted = llvm::dyn_cast<Loop>(Node.get()))
      Enclosing.push_back(Counted);
    for (Body *Inner : bodiesOf(*Node))
      bindAll(*Inner, Enclosing, Code, Report);
  }
}

void findBarriers(Region &Code, PassContext &Context) {
  bindAll(Code.Statements, {}, Code, Context.Report);
}

} // namespace acc2cuda::transforms
