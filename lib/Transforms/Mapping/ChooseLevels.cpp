// Gives gangs, workers and vector lanes to the independent loops of each kernel: first what the
// user asked for, then what is left to the loops that gain most from it. If a loop that gets a
// level is independent only under a test, the launch gets a second version for when that fails.
//
//   launch { for (i...) for (j...) ... }
// becomes
//   if (test) launch { [gang vector] for (i...) [gang vector] for (j...) ... } else launch { ... }
#include "Analysis/Extents.h"
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Normalise/Split.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

/// What the enclosing loops have left.
struct Available {
  enum Threads : unsigned char { None, Lanes, Block };

  /// The dimensions of gangs up to this one.
  int Gangs = 0;
  Threads Left = None;
};

class Chooser {
public:
  Chooser(const Region &Code, Launch &Kernel)
      : Code(Code), Kernel(Kernel), Facts(analysis::summarise(Kernel.Inner)) {}

  void run() {
    const bool IsOneLoop = onlyChild(Kernel) && onlyChild(Kernel)->isIndependent();
    // Without `num_gangs` the grid is ours to shape.
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      Node->Asked.Gang.Dimension = Code.NumGangs ? Node->Asked.Gang.Dimension : 1;
    if (Kernel.Nest) {
      // Each iteration still has one thread, which is all that the later passes need to know.
      for (Loop *Node : formChain(llvm::cast<Loop>(*Kernel.Inner.front())))
        Node->Given.Gang.IsOn = Node->Given.Vector.IsOn = true;
      return;
    }
    choose(Kernel.Inner, {Kernel.IsGangRedundant || IsOneLoop ? 3 : 0,
                          teamCanRun(Kernel.Inner) ? Available::Block : Available::None});
  }

private:
  static bool asksGangs(const Loop *Node) { return Node->isIndependent() && Node->Asked.Gang.IsOn; }

  void choose(const Body &Statements, Available Free) {
    for (Loop *Outer : outermostLoops(Statements, std::mem_fn(&Loop::isIndependent))) {
      const Chain Loops = formChain(*Outer);
      choose(Loops.back()->Inner, chooseFor(Loops, Free));
    }
  }

  /// Returns what is left for the loops inside.
  Available chooseFor(const Chain &Loops, Available Free) {
    for (Loop *Node : Loops)
      Node->Given = allowedPart(Node->Asked, Free);
    if (Free.Gangs > 0)
      addGangs(Loops);
    // A barrier does not reach across gangs, so only the program may spread its loop over them.
    for (Loop *Node : Loops)
      Node->Given.Gang.IsOn &= !Node->MeetsAtBarrier || Node->Asked.Gang.IsOn;
    int GangsLeft = Free.Gangs;
    for (const Loop *Node : Loops)
      GangsLeft =
          Node->Given.Gang.IsOn ? std::min(GangsLeft, Node->Given.Gang.Dimension - 1) : GangsLeft;
    GangsLeft = anyHasThreads(Loops) ? 0 : GangsLeft;
    if (Free.Left == Available::None)
      return {GangsLeft, Available::None};
    const bool LeavesGangs = GangsLeft > 0 && anyHas(Loops, &Levels::Gang) &&
                             llvm::any_of(collect<Loop>(Loops.back()->Inner), asksGangs);
    if (LeavesGangs || Loops.back()->TakesNoThreads)
      return {GangsLeft, teamCanRun(Loops.back()->Inner) ? Free.Left : Available::None};
    ThreadPlace Place = placeThreads(Loops, Facts);
    if (Kernel.Fitted.Shape && Loops.front() == Kernel.Inner.front().get())
      Place =
          Kernel.Fitted.HasWorkers ? ThreadPlace::WarpPerIteration : ThreadPlace::BlockPerIteration;
    if (Place == ThreadPlace::InChain && !leavesLanesToDirective(Loops)) {
      addThreads(Loops, Free);
      const bool ThreadsRemain = !anyHasThreads(Loops) && teamCanRun(Loops.back()->Inner);
      return {anyHasThreads(Loops) ? 0 : GangsLeft, ThreadsRemain ? Free.Left : Available::None};
    }
    if (!anyHasThreads(Loops) && Free.Left == Available::Block && takesWorkers(Loops, Place))
      Loops.back()->Given.Worker.IsOn = true;
    if (!anyHasThreads(Loops))
      return {GangsLeft, Free.Left};
    if (Free.Left == Available::Lanes)
      return {};
    for (Loop *Node : Loops)
      Node->Map.LeavesLanes = true;
    return {0, Available::Lanes};
  }

  static bool anyHas(const Chain &Loops, Level Levels::*Which) {
    return llvm::any_of(Loops, [&](const Loop *Node) { return (Node->Given.*Which).IsOn; });
  }

  static bool anyHasThreads(const Chain &Loops) {
    return anyHas(Loops, &Levels::Worker) || anyHas(Loops, &Levels::Vector);
  }

  static Levels allowedPart(Levels Asked, Available Free) {
    if (Asked.Gang.Dimension > Free.Gangs)
      Asked.Gang = {};
    if (Free.Left == Available::None)
      Asked.Worker = Asked.Vector = {};
    return Asked;
  }

  /// A bare `loop` inside a worker loop is meant for that worker's lanes.
  static bool leavesLanesToDirective(const Chain &Loops) {
    const Body &Statements = Loops.back()->Inner;
    return anyHas(Loops, &Levels::Worker) && !anyHas(Loops, &Levels::Vector) &&
           teamCanRun(Statements) && llvm::any_of(collect<Loop>(Statements), [](const Loop *Node) {
             return Node->isIndependent() && Node->HasDirective && !isTiny(*Node);
           });
  }

  void addGangs(const Chain &Loops) const {

    const auto First = llvm::find_if(Loops, asksGangs);
    if (First != Loops.end()) {
      for (Loop *Node : llvm::make_range(Loops.begin(), First))
        Node->Given.Gang.IsOn = !analysis::hasGangDimensions(Code, Kernel);
      return;
    }
    // Every gang of a `parallel` region runs a loop that is not meant for gangs.
    const Loop &Outer = *Loops.front();
    if (Kernel.IsGangRedundant && (!Outer.HasDirective || Outer.Asked.any() ||
                                   llvm::any_of(collect<Loop>(Outer.Inner), asksGangs)))
      return;
    for (Loop *Node : Loops) {
      if (Node->Asked.any() && (!Outer.Asked.any() || !Node->Asked.areSameAs(Outer.Asked)))
        break;
      Node->Given.Gang.IsOn = Node->Asked.any() == Outer.Asked.any();
    }
  }

  /// The iterations that a gang runs may take turns with the gang's own variables.
  bool usesGangScratch(Loop &Outer) const {
    const VariableSet Local = declaredVariables(Kernel.Inner);
    return llvm::any_of(writtenVariables(only(Outer)), [&](Variable *Var) {
      return Local.contains(Var) && !findReduction(Outer.Reductions, Var) &&
             (Outer.Asked.Gang.IsOn || !Var->isTracked());
    });
  }

  void addThreads(const Chain &Loops, Available Free) const {
    Loop &Outer = *Loops.front();
    const bool HasGangs = anyHas(Loops, &Levels::Gang);
    if (anyHas(Loops, &Levels::Vector) || (HasGangs && usesGangScratch(Outer)) ||
        (!HasGangs && !Outer.Asked.any() &&
         llvm::all_of(Loops, [](Loop *Node) { return isTiny(*Node); })))
      return;
    const bool HasWorkers = anyHas(Loops, &Levels::Worker);
    const Loop &Innermost = *Loops.back();
    for (Loop *Node : llvm::reverse(Loops)) {
      if (!Node->Asked.areSameAs(Innermost.Asked) || (HasWorkers && Node->Asked.any()))
        break;
      Node->Given.Vector.IsOn = true;
      Node->Given.Worker.IsOn = Code.NumWorkers && !HasWorkers && Free.Left == Available::Block;
    }
  }

  bool takesWorkers(const Chain &Loops, ThreadPlace Place) const {
    const std::vector<Loop *> Inside = collect<Loop>(Loops.back()->Inner);
    if (Loops.back()->Asked.any() || hasBarrier(Loops.back()->Inner) ||
        usesGangScratch(*Loops.front()) || llvm::any_of(Inside, [](const Loop *Node) {
          return Node->Asked.Worker.IsOn || Node->Asked.Gang.IsOn;
        }))
      return false;
    return Code.NumWorkers || (Place == ThreadPlace::WarpPerIteration &&
                               (!Code.VectorLength || lengthOfWholeGang(Code, Loops) != 0));
  }

  const Region &Code;
  Launch &Kernel;
  analysis::Summary Facts;
};

} // namespace

/// No barrier separates the iterations of a loop in a chain, even if it has no level of its own.
static bool isTakenOnTrust(const Loop &Node) {
  return analysis::startsPartitionedChain(Node) && !Node.Needs.empty();
}

static std::vector<ExprRef> testsOf(const Region &Code, const Launch &Kernel) {
  std::vector<Loop *> Trusted = collect<Loop>(Kernel.Inner);
  llvm::erase_if(Trusted, [](const Loop *Node) { return !isTakenOnTrust(*Node); });
  return testsFor(Trusted, Code, Kernel);
}

/// A copy of \p Original, which has no levels yet, that takes no loop on trust.
static Body untestedVersion(Region &Code, const Body &Original, Location Where) {
  const StmtRef Fallback =
      Code.addFallback(Original.front(), "_ordered", "the iterations may depend on each other");
  auto &Kernel = llvm::cast<Launch>(*Fallback);
  Kernel.Fitted = {};
  for (Loop *Node : collect<Loop>(Kernel.Inner))
    if (!Node->Needs.empty())
      Node->Mode = Loop::Order::Sequential;
  Body Result = splitAgain(Code, Fallback, nullptr);
  for (Launch *Piece : collect<Launch>(Result))
    Chooser(Code, *Piece).run();
  Result.insert(Result.begin(),
                makeLeaf(call(Code.Handle + ".noteSerialVersion", {constant(Where.Line)})));
  return Result;
}

void chooseLevels(Region &Code, PassContext & /*Context*/) {
  rewrite(Code.Statements, [&](const StmtRef &Node) -> Body {
    auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    if (!Kernel)
      return {Node};
    const Body Original = clone({Node});
    Chooser(Code, *Kernel).run();
    const std::vector<ExprRef> Tests = testsOf(Code, *Kernel);
    if (Tests.empty())
      return {Node};
    const Loop *Tested = outermostLoops(Kernel->Inner, isTakenOnTrust).front();
    if (Kernel->Version.Arrays == KernelVersion::Overlapping && !Tested->Needs.Disjoint.empty())
      return untestedVersion(Code, Original, Tested->Where);
    return {makeVersions(Tests, Node, untestedVersion(Code, Original, Tested->Where))};
  });
}

} // namespace acc2cuda::transforms
