// A line solver has a thread for each line. If the lines are rows, no two threads of a warp use
// neighbouring memory. So the warp moves its rows through shared memory in strips, and threads past
// the last line only help with that. acc2cuda/Schemes/Lines.h has the scheme.
//
//   for (i...) for (j = 1; j < n; j++) x[i][j] -= l[i][j] * x[i][j - 1];
// becomes
//   for (each strip) { fetch(x_strip, l_strip);
//     for (step...) x_strip[step] -= l_strip[step] * x_strip[step - 1];
//     store(x_strip); }
#include "Analysis/Carried/RowWindows.h"
#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "Analysis/Nests.h"
#include "IR/Elements.h"
#include "Transforms/Loops/Sweeps.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

#include "llvm/Support/FormatVariadic.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::RowWindow;

namespace {

using LineWindow = Lines::Window;

/// In steps from the first element.
std::pair<int, int> reachOf(const LineWindow &Window) {
  const auto [Least, Most] = std::minmax_element(
      Window.Elements.begin(), Window.Elements.end(),
      [](const auto &Left, const auto &Right) { return Left.Offset < Right.Offset; });
  return {Least->Offset, Most->Offset};
}

const Type &elementTypeOf(const LineWindow &Window) {
  return typeOf(*Window.Elements.front().Element->Target);
}

/// As acc2cuda::LineStrip lays it out.
std::int64_t bytesOf(const LineWindow &Window, int Steps) {
  const auto [Least, Most] = reachOf(Window);
  const auto Pitch = static_cast<std::uint64_t>((Steps + Most - Least) | 1);
  return static_cast<std::int64_t>(32 * (sizeof(void *) + Pitch * elementTypeOf(Window).Size));
}

/// The definitions that hold in a step of \p Sweep, after those of its \p Line.
Body stepDefinitions(const Body &Line, const Loop &Sweep, const Launch &Kernel) {
  const Body Own = withPrivates(Sweep);
  Body Both = definitionsIn(Line, Kernel.Inner);
  llvm::append_range(Both, Own);
  Body Found = definitionsIn(Both, Kernel.Inner);
  llvm::erase_if(Found, [&](const StmtRef &Node) { return !llvm::is_contained(Own, Node); });
  return Found;
}

/// A strip holds all that lies between the ends, so each step must surely use those. What it
/// stores, it must surely store.
std::optional<LineWindow> windowFor(const RowWindow &Row, const Chain &Nest,
                                    const Body &Definitions, const analysis::Summary &Facts) {
  const Body &Statements = Nest.back()->Inner;
  const analysis::Reference &First = *Row.Uses.front().Item;
  LineWindow Window;
  Window.Direction = Row.Direction;
  std::set<int> Sure;
  std::set<int> Stored;
  std::set<int> SurelyStored;
  std::set<int> NeedOldValues;
  for (const auto &[Item, Offset] : Row.Uses) {
    const Place &What = Item->Written;
    if (!isPlainElement(*Item) || Item->IsAtomic || !isComputable(What, Definitions, Nest) ||
        !canReplaceByValue(Statements, What))
      return std::nullopt;
    const bool IsSure = !Item->IsConditional &&
                        llvm::any_of(Statements, [Own = Item->Statement](const StmtRef &Node) {
                          return Node.get() == Own;
                        });
    if (IsSure)
      Sure.insert(Offset);
    if (Item->Reads && SurelyStored.count(Offset) == 0)
      NeedOldValues.insert(Offset);
    if (Item->Writes)
      (IsSure ? SurelyStored : Stored).insert(Offset);
    if (llvm::none_of(Window.Elements, [&](const Lines::Neighbour &Known) {
          return areSameElement(*Known.Element->Target, What);
        }))
      Window.Elements.push_back({What.Element, Offset});
  }
  const auto [Least, Most] = reachOf(Window);
  const bool IsChanged = llvm::any_of(Facts.within(*Nest.back()), [&](const auto *Item) {
    return Item->Writes && Item->Base == First.Base;
  });
  // All threads find the same element in the cache.
  const bool IsCommon = llvm::none_of(llvm::drop_end(Nest), [&](const Loop *Node) {
    return analysis::varies(First, *Node, Facts);
  });
  if (IsCommon || Sure.count(Least) == 0 || Sure.count(Most) == 0 || (IsChanged && !Row.IsAlone) ||
      !llvm::includes(SurelyStored, Stored))
    return std::nullopt;
  Window.Stored.assign(SurelyStored.begin(), SurelyStored.end());
  Window.IsFetchedWhole = !NeedOldValues.empty() &&
                          (SurelyStored.empty() || *NeedOldValues.rbegin() >= Window.Stored.back());
  return Window;
}

bool canGoInStrips(const Loop &Sweep, const Launch &Kernel) {
  const LoopHeader &Header = Sweep.Header;
  return isSweep(Sweep) && Header.DeclaresIndex && Header.Index->Ty.Kind == Type::Integer &&
         Header.Step->constant() == 1 && !Header.MayWrap && !isTiny(Sweep) &&
         analysis::hasHostTrips(Sweep, Kernel) &&
         !writtenVariables(Sweep.Inner).contains(Header.Index);
}

/// The declarations of a line must hold in the threads that have none too.
bool canBeGuarded(const StmtRef &Node) {
  const auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
  const auto *Simple = llvm::dyn_cast<Leaf>(Node.get());
  return Declaration ? Declaration->Var->Ty.isScalar() ||
                           (!Declaration->Init && Declaration->Var->Ty.IsTrivial)
                     : !Simple || !Simple->OpensScope;
}

struct LineMatch {
  Lines Plan;
  /// The first recurrence that has a window, and what the host must find true.
  Loop *Recurrence = nullptr;
  std::vector<ExprRef> Tests;
};

LineMatch matchLines(const Chain &Loops, const Launch &Kernel) {
  constexpr std::size_t MostWindows = 8;
  const Body Line = withPrivates(*Loops.back());
  const auto IsRecurrence = [](const StmtRef &Node) {
    return llvm::isa<Loop>(*Node) && !llvm::cast<Loop>(*Node).isIndependent();
  };
  if (llvm::none_of(Line, IsRecurrence) || !llvm::all_of(Line, canBeGuarded) ||
      !Kernel.BlockSums.empty() || !analysis::gridReductions(Kernel).empty() ||
      !Loops.front()->Reductions.empty() || !hasKnownObjects(Kernel.Inner))
    return {};
  LineMatch Found;
  analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  Found.Tests = analysis::assumeNoWrapping(Facts);
  unsigned Position = 0;
  for (const StmtRef &Node : Line) {
    auto *Sweep = llvm::dyn_cast<Loop>(Node.get());
    Position += Sweep ? 1 : 0;
    if (!Sweep || !canGoInStrips(*Sweep, Kernel))
      continue;
    Chain Nest = Loops;
    Nest.push_back(Sweep);
    Body Definitions = definitionsIn(Line, Kernel.Inner);
    llvm::append_range(Definitions, stepDefinitions(Line, *Sweep, Kernel));
    const std::vector<RowWindow> Rows = analysis::findRowWindows(*Sweep, Facts);
    // So many would leave room for few warps.
    if (Rows.size() > MostWindows)
      return {};
    for (const RowWindow &Row : Rows) {
      if (std::optional<LineWindow> Window = windowFor(Row, Nest, Definitions, Facts)) {
        Window->Sweep = Position - 1;
        Found.Plan.Windows.push_back(*Window);
        if (!Found.Recurrence && IsRecurrence(Node))
          Found.Recurrence = Sweep;
      }
    }
  }
  return Found;
}

std::int64_t sharedBytesOf(const Lines &Plan) {
  std::map<unsigned, std::int64_t> OfSweeps;
  std::int64_t Most = 0;
  for (const LineWindow &Window : Plan.Windows)
    Most = std::max(Most, OfSweeps[Window.Sweep] += bytesOf(Window, Plan.Steps));
  return Most;
}

class LineLowerer {
public:
  LineLowerer(const Lines &Plan, const Chain &Loops, const Launch &Kernel, Region &Code)
      : Plan(Plan), Loops(Loops), Kernel(Kernel), Code(Code) {}

  Body run() {
    const ExprRef First = code("32 * (int)blockIdx.x", {}, Expr::Factor);
    Body Result{makeDeclare(Count, minimum(subtract(tripsOf(Loops), First), constant(32))),
                makeDeclare(Active, code("(int)threadIdx.x < {}", {name(Count)}))};
    llvm::append_range(Result, indicesAt(Loops, code("({} + ({} ? (int)threadIdx.x : 0))",
                                                     {First, name(Active)})));
    const Body Definitions = definitionsIn(Line, Kernel.Inner);
    std::map<const Stmt *, Body> Staged;
    unsigned Position = 0;
    for (const StmtRef &Node : Line)
      if (const auto *Sweep = llvm::dyn_cast<Loop>(Node.get()))
        Staged[Sweep] = inStrips(*Sweep, Position++);
    for (const StmtRef &Node : Line) {
      auto *Declaration = llvm::dyn_cast<Declare>(Node.get());
      if (!Staged[Node.get()].empty()) {
        llvm::append_range(Result, Staged[Node.get()]);
      } else if (llvm::is_contained(Definitions, Node) || (Declaration && !Declaration->Init)) {
        Result.push_back(Node);
      } else if (Declaration) {
        Result.push_back(Node);
        addGuarded(splitInitialiser(*Declaration), Result);
      } else {
        addGuarded(Node, Result);
      }
    }
    return Result;
  }

private:
  void addGuarded(const StmtRef &Node, Body &Into) {
    if (Into.back() != LastGuard)
      Into.push_back(LastGuard = makeIf(name(Active), {}));
    LastGuard->Inner.push_back(Node);
  }

  Variable *addStrip(const LineWindow &Window) const {
    const auto [Least, Most] = reachOf(Window);
    return Code.addTemporary(
        Window.Elements.front().Element->Target->Var->Name + "_strip",
        Type::opaque(
            llvm::formatv("const acc2cuda::LineStrip<{0}{1}, {2}, /*Before=*/{3}, /*After=*/{4}, "
                          "/*Direction=*/{5}>",
                          Window.Stored.empty() ? "const " : "", elementTypeOf(Window).Name,
                          Plan.Steps, -Least, Most, Window.Direction)));
  }

  /// Empty if the loop has no window.
  Body inStrips(const Loop &Sweep, unsigned Position) const {
    const auto IsOwn = [&](const LineWindow &Window) { return Window.Sweep == Position; };
    if (llvm::none_of(Plan.Windows, IsOwn))
      return {};
    const std::string &Index = Sweep.Header.Index->Name;
    Variable *Done = Code.addTemporary(Index + "_done", Type::longLong());
    Variable *Steps = Code.addTemporary(Index + "_steps", Type::signedInt().withConst(true));
    Variable *Step = Code.addTemporary(Index + "_step", Type::signedInt());
    const Body Definitions = clone(stepDefinitions(Line, Sweep, Kernel));
    const Body Statements = withPrivates(Sweep);
    Body Strips;
    Body Fetches;
    Body Stores;
    std::int64_t Offset = 0;
    for (const LineWindow &Window : llvm::make_filter_range(Plan.Windows, IsOwn)) {
      Variable *Strip = addStrip(Window);
      const auto Move = [&](const char *Verb, int First, const ExprRef &End) {
        return makeLeaf(
            code("{}." + std::string(Verb) + "({}, {})", {name(Strip), constant(First), End}));
      };
      Strips.push_back(construct(Strip, {code("/*Offset=*/{}", {constant(Offset)}), name(Count),
                                         code("&{p}", {load(Window.Elements.front().Element)})}));
      Offset += bytesOf(Window, Plan.Steps);
      const auto [Least, Most] = reachOf(Window);
      if (Window.IsFetchedWhole)
        Fetches.push_back(Move("fetch", Least, add(name(Steps), constant(Most))));
      else if (Least < Window.Stored.back())
        Fetches.push_back(Move("fetch", Least, constant(Window.Stored.back())));
      for (const int Stored : Window.Stored)
        Stores.push_back(Move("store", Stored, add(name(Steps), constant(Stored))));
      for (const auto &[Element, Ahead] : Window.Elements)
        replaceElements(
            Statements,
            {{*placeOf(Element),
              code("{}[{}]", {name(Strip), (Ahead < 0 ? subtract : add)(
                                               name(Step), constant(std::abs(Ahead)))})}});
    }
    const std::shared_ptr<Loop> Inner = makeLoop(Step, constant(0), name(Steps));
    Inner->Inner = withDefinitions({indexAt(Sweep, add(name(Done), name(Step)))}, Statements);
    Inner->UnrollHint = Sweep.UnrollHint;
    const ExprRef Trips = tripCount(Sweep.Header);
    const std::shared_ptr<Loop> Outer = makeLoop(Done, constant(0), Trips, Plan.Steps);
    Outer->Comments = Sweep.Comments;
    Body &Pass = Outer->Inner;
    Pass = withDefinitions({indexAt(Sweep, name(Done))}, withDefinitions(Definitions, Strips));
    Pass.push_back(makeDeclare(Steps, minimum(subtract(Trips, name(Done)), constant(Plan.Steps))));
    Pass.push_back(makeBarrier(Team::Gang));
    llvm::append_range(Pass, Fetches);
    Pass.push_back(makeLeaf(code("acc2cuda::awaitStaged()")));
    Pass.push_back(makeIf(name(Active), {Inner}));
    Pass.push_back(makeBarrier(Team::Gang));
    llvm::append_range(Pass, Stores);
    if (!Stores.empty())
      Pass.push_back(makeBarrier(Team::Gang));
    return {Outer};
  }

  const Lines &Plan;
  const Chain &Loops;
  const Launch &Kernel;
  Region &Code;
  const Body Line = withPrivates(*Loops.back());
  Variable *Count = Code.addTemporary("lines", Type::signedInt().withConst(true));
  Variable *Active = Code.addTemporary("active", Type::boolean().withConst(true));
  StmtRef LastGuard;
};

/// Returns false if even short strips need more shared memory than every GPU has.
bool chooseSteps(Lines &Plan, const Region &Code, const Launch &Kernel, Schedule &Tuning) {
  constexpr std::int64_t MostBytes = 48 << 10;
  std::vector<std::int64_t> Options;
  std::int64_t Usual = 16;
  for (const int Steps : {16, 32, 64}) {
    Plan.Steps = Steps;
    if (sharedBytesOf(Plan) <= MostBytes)
      Options.push_back(Steps);
    if (Steps == 32 && sharedBytesOf(Plan) <= MostBytes / 2)
      Usual = Steps;
  }
  if (!Options.empty())
    Plan.Steps = static_cast<int>(Tuning.choose(Code, Kernel, "strip", Usual, Options));
  return !Options.empty();
}

} // namespace

Body lower(const Lines &Plan, const Chain &Loops, Launch &Kernel, Region &Code) {
  return LineLowerer(Plan, Loops, Kernel, Code).run();
}

void stageSweeps(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) -> Body {
    const Chain Loops = freeNest(Code, Kernel, /*Threads=*/32);
    LineMatch Found = Loops.empty() ? LineMatch() : matchLines(Loops, Kernel);
    if (!Found.Recurrence || tripsOf(Loops)->constant().value_or(8) < 8 ||
        !chooseSteps(Found.Plan, Code, Kernel, Context.Tuning))
      return {Node};
    const StmtRef Original = clone({Node}).front();
    Scheme &Nest = Kernel.Nest.emplace();
    Nest.Plan = Found.Plan;
    Nest.Loops = Loops.size();
    Nest.Threads = 32;
    Nest.Description =
        llvm::formatv("a thread a line, whose rows pass through shared memory in strips of {0}",
                      Found.Plan.Steps);
    Nest.Blocks = blocksFor(tripsOf(Loops), constant(Nest.Threads));
    Nest.SharedBytes = sharedBytesOf(Found.Plan);
    keepInOrder(Loops.back()->Inner);
    Found.Tests.push_back(
        call("acc2cuda::suitsStrips", {tripsOf(Loops), tripsOf(Found.Recurrence)}));
    if (const ExprRef Test = assumeUnaliased(Code, Kernel))
      Found.Tests.push_back(Test);
    return ifItPays(Code, Node, Original, join(" && ", Found.Tests),
                    "the lines are few or short, or their arrays overlap");
  });
}

} // namespace acc2cuda::transforms
