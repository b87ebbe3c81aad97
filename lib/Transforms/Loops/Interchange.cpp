// Among tightly nested independent loops that have the same levels, makes the one that walks
// memory most closely the innermost. That one gets threadIdx.x.
//
//   for (j...) for (i...) a[i][j] = 0;    becomes    for (i...) for (j...) a[i][j] = 0;
#include "Analysis/Nests.h"
#include "Analysis/Strides.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool areInterchangeable(const Levels &First, const Levels &Second) {
  const auto Same = [](const Level &A, const Level &B) {
    return A.IsOn == B.IsOn && A.Size == B.Size;
  };
  return Same(First.Gang, Second.Gang) && Same(First.Worker, Second.Worker) &&
         Same(First.Vector, Second.Vector);
}

static void exchange(Loop &First, Loop &Second) {
  std::swap(First.Header, Second.Header);
  std::swap(First.Where, Second.Where);
  std::swap(First.Needs, Second.Needs);
  std::swap(First.UnrollHint, Second.UnrollHint);
}

void interchange(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    if (Kernel->Nest)
      continue;
    const analysis::Summary Facts = analysis::summarise(Kernel->Inner);
    for (Loop *Outer : analysis::allChains(Kernel->Inner)) {
      const std::vector<Loop *> Loops = chainOf(*Outer);
      const Loop &Innermost = *Loops.back();
      if (!Innermost.Given.hasThreads() || Outer->Map.LeavesLanes || Innermost.MeetsAtBarrier ||
          Code.KeepsLoopOrder)
        continue;
      const auto Cost = [&](std::size_t Depth) {
        return analysis::memoryCost(*Loops[Depth], Facts.within(Innermost), Facts);
      };
      std::size_t Best = Loops.size() - 1;
      for (std::size_t Depth = Best;
           Depth > 0 && areInterchangeable(Loops[Depth - 1]->Given, Innermost.Given); --Depth)
        Best = Cost(Depth - 1) < Cost(Best) ? Depth - 1 : Best;
      if (Best + 1 < Loops.size() && !Kernel->isFallback())
        Context.Report.remark(Loops[Best]->Where,
                              "loop is moved innermost, since it walks memory in order");
      for (; Best + 1 < Loops.size(); ++Best)
        exchange(*Loops[Best], *Loops[Best + 1]);
    }
  }
}

} // namespace acc2cuda::transforms
