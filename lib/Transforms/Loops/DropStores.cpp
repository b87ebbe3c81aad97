// A kernel that runs only when the host has ruled out a racing store can do without that store. The
// array may then be only read, so that its loads can move.
//
//   if (flag == 0) launch { for (...) { if (flag) a[0] += 1; b[i] = a[i]; } }
// becomes
//   if (flag == 0) launch { for (...) { b[i] = a[i]; } }
#include "Analysis/Races.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static std::set<const Stmt *> storesRuledOut(const Launch &Kernel,
                                             const std::vector<Loop *> &Loops) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  const auto HasHeld = [&](const ExprRef &Test) {
    return hasSame(Kernel.Version.Guards, code("{p}", {Test}));
  };
  std::set<const Stmt *> Found;
  for (Loop *Node : Loops)
    for (const analysis::Overwrite &Race : analysis::findOverwrites(*Node, Facts))
      for (const analysis::Reference *Store : Race.Stores)
        if (!Race.RuledOutBy.empty() && llvm::all_of(Race.RuledOutBy, HasHeld) &&
            !Store->IsConditional && llvm::isa<Leaf>(Store->Statement))
          Found.insert(Store->Statement);
  return Found;
}

void dropStores(Region &Code, PassContext & /*Context*/) {
  for (Launch *Kernel : collect<Launch>(Code.Statements)) {
    std::vector<Loop *> Loops = collect<Loop>(Kernel->Inner);
    llvm::erase_if(Loops, [](const Loop *Node) { return Node->Needs.Conditions.empty(); });
    if (Loops.empty() || Kernel->Nest)
      continue;
    const std::set<const Stmt *> Dead = storesRuledOut(*Kernel, Loops);
    rewrite(Kernel->Inner, [&](const StmtRef &Node) {
      const auto *Branch = llvm::dyn_cast<If>(Node.get());
      const bool IsEmpty = !Dead.empty() && Branch && Branch->Inner.empty() &&
                           Branch->Else.empty() && isPureScalar(Branch->Condition);
      return IsEmpty || Dead.count(Node.get()) != 0 ? Body() : Body{Node};
    });
  }
}

} // namespace acc2cuda::transforms
