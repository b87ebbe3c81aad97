// A variable declared where a whole gang or worker runs is, by default, kept by each thread, which
// all compute the same value. The team gets one copy if its threads fill it together. A scalar
// of the host that the kernel changes gets a cell in device memory.
#include "Analysis/Liveness.h"
#include "Analysis/Nests.h"
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;
using namespace analysis;

namespace {

class Placer {
public:
  Placer(Region &Code, Launch &Kernel) : Code(Code), Kernel(Kernel) {}

  void run() {
    findData();
    findCells();
    place(Kernel.Inner, teamOf(Kernel));
  }

private:
  void findData() {
    const Summary Facts = summarise(Kernel.Inner);
    for (const Reference *Item : Facts.outside(Kernel.Inner)) {
      Kernel.Followed.push_back(Item->Base.Var);
      if (Item->Writes)
        Kernel.Changed.push_back(Item->Base.Var);
    }
    // Even a total of nothing is folded into the data.
    std::vector<Reduction> Reduced = Kernel.Reductions;
    for (const Loop *Node : collect<Loop>(Kernel.Inner))
      llvm::append_range(Reduced, Node->Reductions);
    for (const Reduction &Item : Reduced) {
      if (Item.isScalar())
        continue;
      Kernel.Followed.push_back(Item.Var);
      Kernel.Changed.push_back(Item.Var);
    }
  }

  /// Whether the threads of a loop store something in \p Var that is used after that loop.
  bool isFilledByThreads(Variable *Var) const {
    return llvm::any_of(allChains(Kernel.Inner), [&](Loop *Chain) {
      return hasThreads(*Chain) && writtenVariables(only(*Chain)).contains(Var) &&
             !findReduction(Chain->Reductions, Var) &&
             (!Var->isTracked() || hasBarrier(Chain->Inner) || isLiveAfter(Code, *Chain, Var));
    });
  }

  void findCells() {
    const std::vector<Reduction> Reduced = gridReductions(Kernel);
    for (Variable *Var : freeVariables(Kernel.Inner))
      if (Var->IsResident && !findReduction(Reduced, Var))
        Kernel.ScalarsInMemory.push_back(Var);
    for (Variable *Var : writtenVariables(Kernel.Inner)) {
      if (!Var->Ty.isScalar() || Var->IsResident || findReduction(Reduced, Var) ||
          (!isLiveAfter(Code, Kernel, Var) && !isFilledByThreads(Var)))
        continue;
      Kernel.ScalarsInMemory.push_back(Var);
    }
  }

  bool needsSharing(Variable *Var, const Body &Scope) const {
    if (Var->Ty.Kind == Type::Reference || Var->Ty.isReadOnly())
      return false;
    return Var->Escapes || isFilledByThreads(Var) ||
           Kernel.hintFor(Var->Name, {Hint::SharedRO, Hint::SharedRW}) ||
           (Var->Ty.Kind == Type::Array && writtenVariables(Scope).contains(Var)) ||
           (!Var->Ty.isScalar() && llvm::any_of(collect<Loop>(Scope), [&](const Loop *Node) {
             return findReduction(Node->Reductions, Var);
           }));
  }

  void place(Body &Statements, Team Among) {
    if (Among == Team::Thread)
      return;
    Body Result;
    for (const auto &[Position, Node] : llvm::enumerate(Statements)) {
      auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
      const Body Rest(Statements.begin() + static_cast<std::ptrdiff_t>(Position) + 1,
                      Statements.end());
      Result.push_back(Node);
      if (Declaration && needsSharing(Declaration->Var, Rest)) {
        Declaration->Var->Place =
            Among == Team::Gang ? Variable::Storage::Gang : Variable::Storage::Worker;
        if (Declaration->Init)
          Result.push_back(Code.detachInitialiser(*Declaration));
      } else if (needsWholeTeam({Node})) {
        placeInside(*Node, Among);
      }
    }
    Statements = std::move(Result);
  }

  void placeInside(Stmt &Node, Team Among) {
    auto *Outer = llvm::dyn_cast<Loop>(&Node);
    if (!Outer) {
      for (Body *Inner : bodiesOf(Node))
        place(*Inner, Among);
      return;
    }
    const bool IsChain = startsPartitionedChain(*Outer);
    Loop &Innermost = IsChain ? *chainOf(*Outer).back() : *Outer;
    const Team Inside = IsChain ? teamInside(*Outer, Among) : Among;
    if (Inside != Team::Thread)
      declarePrivates(Innermost);
    place(Innermost.Inner, Inside);
  }

  Region &Code;
  Launch &Kernel;
};

} // namespace

void placeStorage(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Placer(Code, *Kernel).run();
}

} // namespace acc2cuda::transforms
