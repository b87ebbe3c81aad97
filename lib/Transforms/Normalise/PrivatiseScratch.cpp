// A small array or struct that only one independent loop uses, and in which all its iterations
// write the same places, is their working space. Shared, it would race, so each iteration gets its
// own.
//
//   double work[3]; [independent] for (i...) { work[0] = a[i]; ... }
// becomes
//   [independent] for (i...) { double work[3]; work[0] = a[i]; ... }
#include "Analysis/Races.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static std::size_t usesOf(const Variable *Var, const Body &Statements) {
  std::size_t Count = 0;
  forEachAccess(Statements, [&](const Access &Item) { Count += Item.What.Var == Var ? 1 : 0; });
  return Count;
}

void privatiseScratch(Region &Code, PassContext &Context) {
  constexpr std::uint64_t MostBytes = 4096;
  for (Variable *Var : writtenVariables(Code.Statements)) {
    if (!Var->IsOnlyUsedHere || Var->Ty.Size > MostBytes)
      continue;
    const analysis::Summary Facts = analysis::summarise(Code.Statements);
    const std::size_t Uses = usesOf(Var, Code.Statements);
    const std::vector<Loop *> Loops = collect<Loop>(Code.Statements);
    for (Loop *Node : llvm::reverse(Loops)) {
      if (!Node->isIndependent() || Node->MeetsAtBarrier || usesOf(Var, Node->Inner) != Uses ||
          llvm::none_of(analysis::findOverwrites(*Node, Facts),
                        [&](const analysis::Overwrite &Item) { return Item.Var == Var; }))
        continue;
      rebind(Node->Inner, Var, Node->Privates.emplace_back(Code.addPrivateCopy(*Var)));
      Context.Report.remark(Node->Where, "implicit private(" + Var->Name + ")");
      break;
    }
  }
}

} // namespace acc2cuda::transforms
