// Threads that share an inner loop idle if it is short, and have to meet at its end. So where the
// outer loops are enough to fill the device, each of their iterations gets one thread, which runs
// the inner loops by itself. If the sizes are not known yet, the launch decides.
//
//   [gang] for (i...) { [vector] for (k = 0; k < 9; k++) ... }
// becomes
//   [gang vector] for (i...) { for (k = 0; k < 9; k++) ... }
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "acc2cuda/Launch.h"

#include <climits>

namespace acc2cuda::transforms {

using namespace ir;

/// Whether each thread could have its own copy of what a gang shares now.
static bool hasSmallPrivates(const Launch &Kernel) {
  constexpr std::uint64_t MostBytes = 256;
  std::uint64_t Bytes = 0;
  for (const Variable *Var : declaredVariables(Kernel.Inner))
    Bytes += Var->Count ? MostBytes + 1 : Var->Ty.Size * !Var->isTracked();
  return Bytes <= MostBytes;
}

static bool isTooLightToShare(const Chain &Loops, const std::vector<Loop *> &Inner) {
  constexpr double MostInstructions = 1024;
  return unrolledCostOf(Loops.back()->Inner) <= MostInstructions &&
         llvm::all_of(Inner, [](Loop *Node) {
           return llvm::all_of(collect<Loop>(only(*Node)),
                               [](const Loop *Part) { return isTiny(*Part); });
         });
}

static void keepInThread(Launch &Kernel) {
  const Chain Loops = findChain(*onlyChild(Kernel));
  for (Loop *Node : collect<Loop>(Loops.back()->Inner)) {
    Node->Asked = {};
    Node->JoinsParent = false;
  }
  keepInOrder(Loops.back()->Inner);
  for (Loop *Node : Loops)
    Node->Asked = {};
}

/// The iterations that the threads would share at a time, or null if the host cannot count them.
static ExprRef longestOf(const std::vector<Loop *> &Inner, const Launch &Kernel) {
  ExprRef Longest;
  for (Loop *Node : Inner) {
    Chain Nest;
    for (Loop *Next = Node; Next && Next->isIndependent(); Next = onlyChild(*Next))
      Nest.push_back(Next);
    if (!llvm::all_of(Nest,
                      [&](const Loop *Part) { return analysis::hasHostTrips(*Part, Kernel); }))
      return nullptr;
    const ExprRef Trips = tripsOf(Nest);
    if (Longest && Longest->constant() && Trips->constant())
      Longest = constant(std::max(Longest->Value, Trips->Value));
    else
      Longest = !Longest || areSame(Longest, Trips)
                    ? Trips
                    : call("acc2cuda::maximum<long long>", {Longest, Trips});
  }
  return Longest;
}

/// A nest with no directive, whose sizes only the device knows, is taken to visit the neighbours
/// of one element.
static constexpr std::int64_t UsualWindow = 64;
static bool areWindows(const std::vector<Loop *> &Inner) {
  return llvm::all_of(Inner,
                      [](const Loop *Node) { return !Node->HasDirective && onlyChild(*Node); });
}

static Body keep(const StmtRef &Node, Launch &Kernel, Region &Code, Diagnostics &Report) {
  if (!hasFreeLevels(Code, Kernel) || Kernel.Fitted.Shape || !Kernel.BlockSums.empty() ||
      !hasSmallPrivates(Kernel) || llvm::any_of(collect<Loop>(Kernel.Inner), [](const Loop *Part) {
        return Part->Asked.Worker.Size || Part->Asked.Vector.Size;
      }))
    return {Node};
  const Chain Loops = findChain(*onlyChild(Kernel));
  const std::vector<Loop *> Inner =
      outermostLoops(Loops.back()->Inner, std::mem_fn(&Loop::isIndependent));
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  if (Inner.empty() || placeThreads(Loops, Facts) == ThreadPlace::InChain)
    return {Node};
  const auto Remark = [&](const std::string &When) {
    if (!Kernel.isFallback())
      Report.remark(Loops.front()->Where,
                    "each iteration has one thread for the loops inside it, " + When);
  };
  if (isTooLightToShare(Loops, Inner)) {
    keepInThread(Kernel);
    Remark("since those are short");
    return {Node};
  }

  const bool WalksRows =
      llvm::any_of(Inner, [&](Loop *Part) { return walksRows(Loops, *Part, Facts); });
  const ExprRef Known = longestOf(Inner, Kernel);
  const ExprRef Length = Known || !areWindows(Inner) ? Known : constant(UsualWindow);
  // Neighbouring threads on one row use memory well, even if the row is short.
  if (!Length ||
      (WalksRows && llvm::none_of(Inner, [](const Loop *Part) { return onlyChild(*Part); })) ||
      !llvm::all_of(Loops, [&](const Loop *Part) { return analysis::hasHostTrips(*Part, Kernel); }))
    return {Node};
  const ExprRef Count = tripsOf(Loops);
  if (Length->constant() &&
      !suitsOneThread(Count->constant().value_or(LLONG_MAX), Length->Value, WalksRows))
    return {Node};
  if (Length->constant() && Count->constant()) {
    keepInThread(Kernel);
    Remark("since that fills the device");
    return {Node};
  }
  if (Count->constant() && !suitsOneThread(Count->Value, 1, WalksRows))
    return {Node};
  const StmtRef Other = clone({Node}).front();
  keepInThread(llvm::cast<Launch>(*Other));
  Remark("if the launch finds that this fills the device");
  return ifItPays(Code, Node, Other,
                  code("!acc2cuda::suitsOneThread({}, {}, /*WalksRows=*/{})",
                       {Count, Length, code(WalksRows ? "true" : "false")}),
                  "one thread for each outer iteration is enough");
}

void keepLoopsInThread(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) {
    return keep(Node, Kernel, Code, Context.Report);
  });
}

} // namespace acc2cuda::transforms
