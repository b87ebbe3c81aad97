#include "Transforms/Lowering/Phases.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::transforms {

using namespace ir;

static void rewriteBody(Region &Code, Body &Statements, const analysis::Uniformity &Uniform,
                        const PhaseRules &Rules) {
  const auto IsCollective = [&](const StmtRef &Node) {
    return Uniform.Collective.count(Node.get()) != 0;
  };
  Body Result;
  for (auto Position = Statements.begin(); Position != Statements.end();) {
    if (IsCollective(*Position)) {
      for (Body *Inner : bodiesOf(**Position))
        rewriteBody(Code, *Inner, Uniform, Rules);
      Result.push_back(*Position++);
      continue;
    }
    const auto End = std::find_if(Position, Statements.end(), IsCollective);
    const VariableSet UsedLater = freeVariables(Body(End, Statements.end()));
    Body Phase;
    for (; Position != End; ++Position) {
      auto *Declaration = llvm::dyn_cast<Declare>(Position->get());
      if (!Declaration || (!UsedLater.contains(Declaration->Var) && !Declaration->Var->Escapes)) {
        Phase.push_back(*Position);
        continue;
      }
      if (Declaration->Init)
        Phase.push_back(Code.detachInitialiser(*Declaration));
      Result.push_back(Rules.Keep(*Position));
    }
    if (!Phase.empty())
      llvm::append_range(Result, Rules.Run(std::move(Phase)));
  }
  Statements = std::move(Result);
}

void rewritePhases(Region &Code, Loop &Innermost, const analysis::Uniformity &Uniform,
                   const PhaseRules &Rules) {
  rewriteBody(Code, Innermost.Inner, Uniform, Rules);
  // The loop itself is about to vanish, and a `continue` needs one.
  if (exitsOf(Innermost.Inner).Continues)
    Innermost.Inner = {makeRepeat(code("do"), {}, Innermost.Inner, " while (false);")};
}

} // namespace acc2cuda::transforms
