// Where the body of a nest has several parts, only the outer loops can be spread over the device.
// If those have few iterations, each part gets a kernel of its own, in which its loops join them.
// The outer iterations are independent, so no order that matters changes.
//
//   launch { for (k...) { for (j...) A; for (j...) B; } }
// becomes
//   if (few k) { launch { for (k...) for (j...) A; } launch { for (k...) for (j...) B; } } else ...
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"
#include "acc2cuda/Launch.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

/// The body of a nest, cut up.
struct Parts {
  /// Scalar code that each part repeats.
  Body Prefix;
  std::vector<Body> Bodies;
  /// The first loop that is a part by itself.
  Loop *Widening = nullptr;
};

} // namespace

/// Whether the statement is a loop that would add to the threads of the nest, if it were alone.
static bool widens(const Chain &Loops, const Stmt &Node, const Launch &Kernel) {
  const auto *Inner = llvm::dyn_cast<Loop>(&Node);
  return Inner && Inner->isIndependent() && !isTiny(*Inner) && Inner->Reductions.empty() &&
         analysis::hasHostTrips(*Inner, Kernel) && analysis::isRectangular(*Loops.front(), *Inner);
}

static Parts cut(const Chain &Loops, const Launch &Kernel) {
  const Body Statements = withPrivates(*Loops.back());
  const VariableSet Own = declaredVariables(Statements);
  Parts Found;
  bool IsOpen = false;
  for (const StmtRef &Node : Statements) {
    if (Found.Bodies.empty() && onlySetsOwnScalars(*Node, Own)) {
      Found.Prefix.push_back(Node);
      continue;
    }
    const bool IsAlone = widens(Loops, *Node, Kernel);
    if (IsAlone || !IsOpen)
      Found.Bodies.emplace_back();
    Found.Bodies.back().push_back(Node);
    IsOpen = !IsAlone;
    if (IsAlone && !Found.Widening)
      Found.Widening = llvm::cast<Loop>(Node.get());
  }
  return Found;
}

/// Whether the parts pass nothing on through the variables of an iteration.
static bool areSeparate(const Parts &Cut, const Launch &Kernel) {
  const VariableSet Local = declaredVariables(Kernel.Inner);
  VariableSet Changed;
  for (const Body &Part : Cut.Bodies) {
    for (Variable *Var : freeVariables(Part))
      if (Local.contains(Var) && (Changed.contains(Var) || !Var->isTracked()))
        return false;
    if (llvm::any_of(Part, [](const StmtRef &Node) {
          return llvm::isa<Leaf>(*Node) && llvm::cast<Leaf>(*Node).OpensScope;
        }))
      return false;
    Changed.insert_range(changedOrDeclared(Part));
  }
  return true;
}

/// Only what the prefix computes for \p Part is worth repeating.
static Body withPrefix(const Body &Prefix, Body Part) {
  for (const StmtRef &Node : llvm::reverse(Prefix)) {
    const VariableSet Needed = freeVariables(Part);
    if (llvm::any_of(changedOrDeclared({Node}),
                     [&](Variable *Var) { return Needed.contains(Var); }))
      Part.insert(Part.begin(), Node);
  }
  return Part;
}

static Body launchesFor(const Parts &Cut, const StmtRef &Whole, std::size_t Depth, Region &Code) {
  Body Launches;
  for (const auto &[Position, Part] : llvm::enumerate(Cut.Bodies)) {
    const StmtRef Shell = clone({Whole}).front();
    Stmt *Above = Shell.get();
    // The test before all parts has covered these loops.
    for (std::size_t Level = 0; Level < Depth; ++Level, Above = onlyChild(*Above))
      onlyChild(*Above)->Needs = {};
    auto *Last = llvm::cast<Loop>(Above);
    Last->Privates.clear();
    Last->Inner = withPrefix(Cut.Prefix, Part);
    auto &Kernel = llvm::cast<Launch>(*Launches.emplace_back(
        Code.addFallback(Shell, "_part" + std::to_string(Position + 1), "")));
    Kernel.Version = llvm::cast<Launch>(*Whole).Version;
  }
  return Launches;
}

static Body distribute(const StmtRef &Node, Launch &Kernel, Region &Code, Diagnostics &Report) {
  constexpr std::size_t MostParts = 8;
  if (!hasFreeLevels(Code, Kernel) || Kernel.isFallback() || hasEffects(Kernel.Inner))
    return {Node};
  const Chain Loops = tightNest(*onlyChild(Kernel));
  const Parts Cut = cut(Loops, Kernel);
  if (!Cut.Widening || Cut.Bodies.size() < 2 || Cut.Bodies.size() > MostParts ||
      exitsOf(Loops.back()->Inner).any() || !areSeparate(Cut, Kernel) ||
      !llvm::all_of(Loops, [&](Loop *Item) {
        return analysis::hasHostTrips(*Item, Kernel) && Item->Reductions.empty() &&
               Item->Uncontested.empty() && analysis::sharedScalars(*Item).empty();
      }))
    return {Node};

  const bool HasTeams =
      placeThreads(Loops, analysis::summarise(Kernel.Inner)) != ThreadPlace::InChain;
  const ExprRef Outer = tripsOf(Loops);
  const ExprRef Inner = tripsOf(tightNest(*Cut.Widening));
  const bool IsDecided = Outer->constant() && Inner->constant();
  if (!llvm::all_of(tightNest(*Cut.Widening),
                    [&](const Loop *Item) { return analysis::hasHostTrips(*Item, Kernel); }) ||
      (Outer->constant() &&
       !suitsParts(Outer->Value, Inner->constant().value_or(1 << 30), HasTeams)))
    return {Node};
  std::vector<ExprRef> Tests = testsFor(Loops, Code, Kernel);
  if (!IsDecided)
    Tests.insert(Tests.begin(), code("acc2cuda::suitsParts({}, {}, /*HasTeams=*/{})",
                                     {Outer, Inner, code(HasTeams ? "true" : "false")}));
  Report.remark(Loops.front()->Where, "the " + std::to_string(Cut.Bodies.size()) +
                                          " parts of this loop get a kernel each" +
                                          (IsDecided ? "" : ", if it has few iterations"));
  const Body Launches = launchesFor(Cut, Node, Loops.size(), Code);
  if (Tests.empty())
    return Launches;
  Kernel.Version.Rank = KernelVersion::Fallback;
  Kernel.Version.Reason = "the outer loops need no more threads, or may depend on each other";
  const StmtRef Choice = makeVersions(Tests, Launches.front(), {Node});
  Choice->Inner = Launches;
  return {Choice};
}

void distribute(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) {
    return distribute(Node, Kernel, Code, Context.Report);
  });
}

} // namespace acc2cuda::transforms
