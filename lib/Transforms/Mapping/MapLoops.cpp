// Gives each partitioned loop its axes of the grid and the block, innermost on x, and finds the
// sizes that clauses ask for. Where the axes run out, or one size covers several loops, loops are
// fused into one sequence of iterations.
//
// If a thread loop has others inside it, it has the rows of the block and they have the lanes.
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Passes.h"
#include "Tuning/Schedule.h"
#include "acc2cuda/Launch.h"

#include "llvm/ADT/bit.h"

namespace acc2cuda::transforms {

using namespace ir;

static constexpr std::int64_t WarpLanes = 32;

namespace {

/// Loops that form one sequence of iterations.
using Group = std::vector<Loop *>;
using LevelTest = bool (*)(const Loop *);

bool hasGangs(const Loop *Node) { return Node->Given.Gang.IsOn; }
bool hasThreads(const Loop *Node) { return Node->Given.hasThreads(); }

bool canFuse(const Loop *Outer, const Loop *Inner) {
  return hasGangs(Outer) == hasGangs(Inner) && hasThreads(Outer) == hasThreads(Inner) &&
         Outer->Given.Gang.Dimension == Inner->Given.Gang.Dimension;
}

std::vector<Group> groupsOf(Loop &Chain, LevelTest Has) {
  std::vector<Group> Groups;
  for (Loop *Node : chainOf(Chain)) {
    if (Has(Node) && Node->Map.IsCollapsed)
      Groups.back().push_back(Node);
    else if (Has(Node))
      Groups.push_back({Node});
  }
  return Groups;
}

/// Fuses loops, or takes the level from some, until \p Axes are enough.
void fitToAxes(Loop &Chain, LevelTest Has, std::size_t Axes) {
  for (std::vector<Group> Groups; (Groups = groupsOf(Chain, Has)).size() > Axes;) {
    const auto Pair = llvm::adjacent_find(Groups, [](const Group &Outer, const Group &Inner) {
      return onlyChild(*Outer.back()) == Inner.front() && canFuse(Outer.back(), Inner.front());
    });
    if (Pair != Groups.end()) {
      std::next(Pair)->front()->Map.IsCollapsed = true;
      continue;
    }
    // Gangs matter most outside, and threads inside.
    for (Loop *Node : Has == hasGangs ? Groups.back() : Groups.front()) {
      if (Has == hasGangs)
        Node->Given.Gang = {};
      else
        Node->Given.Worker = Node->Given.Vector = {};
      Node->Map.IsCollapsed &= Node->isPartitioned();
    }
  }
}

ExprRef times(const ExprRef &Left, const ExprRef &Right) {
  if (!Left || !Right)
    return Left ? Left : Right;
  return multiply(Left, Right);
}

ExprRef larger(const ExprRef &Left, const ExprRef &Right) {
  if (!Left || !Right || areSame(Left, Right))
    return Left ? Left : Right;
  if (Left->constant() && Right->constant())
    return Left->Value < Right->Value ? Right : Left;
  return call("acc2cuda::maximum<long long>", {Left, Right});
}

class Mapper {
public:
  Mapper(const Region &Code, Launch &Kernel, PassContext &Context)
      : Code(Code), Kernel(Kernel), Report(Context.Report), Tuning(Context.Tuning) {
    for (Loop *Chain : analysis::allChains(Kernel.Inner)) {
      if (llvm::any_of(chainOf(*Chain), hasGangs))
        GangChains.push_back(Chain);
      if (analysis::hasThreads(*Chain))
        ThreadChains.push_back(Chain);
    }
  }

  void run() {
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      inferSizes(*Node);
    const bool HasRows = llvm::any_of(ThreadChains, leavesLanes);
    for (Loop *Chain : ThreadChains)
      Chain->Map.LeavesLanes = leavesLanes(Chain);
    const bool SharesOneAxis = HasRows || !blocksAgree();
    const bool HasDimensions = analysis::hasGangDimensions(Code, Kernel);
    for (Loop *Chain : analysis::allChains(Kernel.Inner)) {
      fuseSharedSizes(*Chain);
      if (HasDimensions)
        fuseDimensions(*Chain);
      else
        fitToAxes(*Chain, hasGangs, GangChains.size() > 1 || countsGangs(*Chain) ? 1 : 3);
      fitToAxes(*Chain, hasThreads, SharesOneAxis ? 1 : 3);
    }
    if (HasDimensions)
      mapDimensions();
    else
      mapGangs();
    if (HasRows)
      mapRowsAndLanes();
    else
      mapThreads();
    limitBlock();
    if (Kernel.Nest)
      Kernel.MostThreads = Kernel.Nest->Threads;
    if (Kernel.Fitted.Shape) {
      Kernel.MostThreads = Kernel.ThreadsToFit = Kernel.Fitted.MostThreads;
      Kernel.BlockSizes = {};
    }
    if (Code.CallsOtherFiles && !Kernel.Nest && !hasBarrier(Kernel.Inner))
      leaveRoomForRegisters();
  }

private:
  static bool leavesLanes(Loop *Chain) { return hasPartitionedLoop(chainOf(*Chain).back()->Inner); }

  /// A loop with a barrier needs a thread for each iteration, unless gangs share it.
  void inferSizes(Loop &Node) const {
    if (!Node.MeetsAtBarrier || hasGangs(&Node) || !hasThreads(&Node) || threadsAsked({&Node}) ||
        !analysis::hasHostTrips(Node, Kernel))
      return;
    if (Node.Given.Vector.IsOn)
      Node.Given.Worker = {};
    (Node.Given.Vector.IsOn ? Node.Given.Vector : Node.Given.Worker).Size =
        larger(constant(1), tripCount(Node.Header));
  }

  /// The clause that gives the loop's size at one level, or null.
  static ExprRef sizeOf(const Level &Given, const ExprRef &OfRegion) {
    if (!Given.IsOn)
      return nullptr;
    return Given.Size ? Given.Size : OfRegion;
  }

  std::pair<ExprRef, ExprRef> threadClauses(const Loop *Node) const {
    return {sizeOf(Node->Given.Worker, Code.NumWorkers),
            sizeOf(Node->Given.Vector, Code.VectorLength)};
  }

  /// The threads that clauses ask for, or null. A clause counts once, however many loops it covers.
  ExprRef threadsAsked(const Group &Loops) const {
    ExprRef Total;
    std::pair<ExprRef, ExprRef> Previous;
    for (const Loop *Node : Loops) {
      const auto Clauses = threadClauses(Node);
      Total = Clauses.first == Previous.first ? Total : times(Total, Clauses.first);
      Total = Clauses.second == Previous.second ? Total : times(Total, Clauses.second);
      Previous = Clauses;
    }
    const bool LanesAreUnstated = Loops.back()->Given.Vector.IsOn && !Previous.second;
    return Total && LanesAreUnstated ? times(Total, constant(WarpLanes)) : Total;
  }

  bool countsGangs(Loop &Chain) const {
    return Code.NumGangs &&
           llvm::none_of(chainOf(Chain), [](const Loop *Node) { return Node->Given.Gang.Size; });
  }

  /// Sibling nests can share a block of several dimensions only if each states all its sizes.
  bool blocksAgree() const {
    return ThreadChains.size() < 2 ||
           llvm::all_of(
               ThreadChains,
               [&](Loop *Chain) {
                 const std::vector<Group> Groups = groupsOf(*Chain, hasThreads);
                 std::set<const Expr *> Sizes;
                 for (const Group &Loops : Groups)
                   Sizes.insert(Loops.front()->Given.Vector.IsOn
                                    ? Loops.front()->Given.Vector.Size.get()
                                    : Loops.front()->Given.Worker.Size.get());
                 return Sizes.count(nullptr) == 0 && Sizes.size() == Groups.size() &&
                        Groups.size() <= 3 &&
                        Groups.size() == groupsOf(*ThreadChains.front(), hasThreads).size();
               });
  }

  /// The size of a block that the loops of \p Chain may share in any way, or zero.
  std::int64_t threadsToShare(Loop &Chain) const {
    Group Loops;
    llvm::copy_if(chainOf(Chain), std::back_inserter(Loops), hasThreads);
    if (Loops.empty() || ThreadChains.size() > 1 || llvm::any_of(Loops, [&](const Loop *Node) {
          return threadClauses(Node) != threadClauses(Loops.front());
        }))
      return 0;
    const ExprRef Asked = threadsAsked(Loops);
    const std::int64_t Threads = Asked ? Asked->constant().value_or(0) : DefaultThreads;
    return Threads <= 1024 && llvm::has_single_bit<std::uint64_t>(Threads) ? Threads : 0;
  }

  void fuseSharedSizes(Loop &Chain) const {
    const std::vector<Loop *> Loops = chainOf(Chain);
    const bool CanShare = threadsToShare(Chain) != 0;
    for (const auto &[Outer, Inner] : llvm::zip(Loops, llvm::drop_begin(Loops))) {
      const bool SharesGangs =
          Inner->Given.Gang.Size && Inner->Given.Gang.Size == Outer->Given.Gang.Size;
      const bool SharesThreads =
          threadsAsked({Inner}) && threadClauses(Inner) == threadClauses(Outer);
      Inner->Map.IsCollapsed =
          canFuse(Outer, Inner) && (SharesGangs || (SharesThreads && !CanShare));
    }
  }

  /// Each dimension is shared out once: its other loops are fused with the first, or lose it.
  static void fuseDimensions(Loop &Chain) {
    std::set<int> Taken;
    const Loop *Outer = nullptr;
    for (Loop *Node : chainOf(Chain)) {
      if (hasGangs(Node) && !Taken.insert(Node->Given.Gang.Dimension).second) {
        Node->Map.IsCollapsed = canFuse(Outer, Node);
        Node->Given.Gang.IsOn = Node->Map.IsCollapsed;
      }
      Outer = Node;
    }
  }

  void mapDimensions() {
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      if (hasGangs(Node))
        Node->Map.Blocks = static_cast<Axis>(Node->Given.Gang.Dimension - 1);
    Kernel.GridSizes[0] = Code.NumGangs;
    for (const auto &[Position, Size] : llvm::enumerate(Code.MoreGangs))
      Kernel.GridSizes[Position + 1] = Size ? Size : constant(1);
  }

  void mapGangs() {
    for (Loop *Chain : GangChains) {
      const std::vector<Group> Groups = groupsOf(*Chain, hasGangs);
      for (const auto &[Position, Loops] : llvm::enumerate(llvm::reverse(Groups))) {
        for (Loop *Node : Loops)
          Node->Map.Blocks = static_cast<Axis>(Position);
        Kernel.GridSizes[Position] =
            larger(Kernel.GridSizes[Position], Loops.front()->Given.Gang.Size);
      }
    }
    if (Code.NumGangs &&
        llvm::all_of(GangChains, [&](Loop *Chain) { return countsGangs(*Chain); }) &&
        (Kernel.IsGangRedundant || !GangChains.empty()))
      Kernel.GridSizes[0] = Code.NumGangs;
  }

  void mapThreads() {
    std::size_t Rank = 0;
    for (Loop *Chain : ThreadChains) {
      const std::vector<Group> Groups = groupsOf(*Chain, hasThreads);
      Rank = Groups.size();
      for (const auto &[Position, Loops] : llvm::enumerate(llvm::reverse(Groups))) {
        for (Loop *Node : Loops)
          Node->Map.Threads = static_cast<Axis>(Position);
        Kernel.BlockSizes[Position] = larger(Kernel.BlockSizes[Position], threadsAsked(Loops));
      }
    }
    if (Rank > 1 && threadsToShare(*ThreadChains.front()) != 0) {
      shareThreads(*ThreadChains.front());
      return;
    }
    std::array<ExprRef, 3> &Sizes = Kernel.BlockSizes;
    if (Rank > 0 && !Sizes[0])
      Sizes[0] = constant(Rank > 1 ? WarpLanes : chooseThreads(defaultRowLength()));
    if (Rank > 1 && !Sizes[1])
      Sizes[1] =
          constant(std::max<std::int64_t>(1, DefaultThreads / Sizes[0]->constant().value_or(64)));
  }

  /// Whether tuning may shape the block. Otherwise an earlier pass or the program relies on it.
  bool hasFreeBlock() const {
    return !Kernel.Nest && !Kernel.Fitted.Shape && !hasBarrier(Kernel.Inner) && Code.Hints.empty();
  }

  std::int64_t chooseThreads(std::int64_t Default) const {
    return hasFreeBlock() ? Tuning.choose(Code, Kernel, "threads", Default, {64, 128, 256, 512})
                          : Default;
  }

  /// Unless tuning gives the block a width, its shape will follow the trips of the loops.
  void shareThreads(Loop &Chain) {
    const bool IsFree = hasFreeBlock() && !threadsAsked(groupsOf(Chain, hasThreads).front());
    const std::int64_t Threads = IsFree ? chooseThreads(DefaultThreads) : threadsToShare(Chain);
    const std::int64_t Width =
        std::min(Threads, IsFree ? Tuning.choose(Code, Kernel, "width", 0, {32, 128, 256}) : 0);
    Kernel.BlockSizes = {};
    if (Width == 0)
      Kernel.ThreadsToFit = Threads;
    else
      Kernel.BlockSizes = {constant(Width), constant(Threads / Width), constant(1)};
  }

  /// A gang that has one row to itself has fewer threads, and no gang has idle warps.
  std::int64_t defaultRowLength() const {
    std::int64_t Longest = 0;
    bool HasGangs = GangChains.empty();
    for (Loop *Chain : ThreadChains) {
      const Group Loops = groupsOf(*Chain, hasThreads).front();
      HasGangs |= hasGangs(Loops.front());
      const std::int64_t Trips =
          tripCount(Loops.front()->Header)->constant().value_or(DefaultThreads);
      Longest = std::max(Longest, Loops.size() > 1 ? DefaultThreads : Trips);
    }
    const auto Enough =
        static_cast<std::int64_t>(llvm::bit_ceil<std::uint64_t>(std::min(Longest, DefaultThreads)));
    return std::clamp(Enough, WarpLanes, HasGangs ? DefaultThreads : DefaultThreads / 2);
  }

  void mapRowsAndLanes() {
    std::array<ExprRef, 3> &Sizes = Kernel.BlockSizes;
    for (Loop *Chain : analysis::allChains(Kernel.Inner)) {
      if (!analysis::hasThreads(*Chain))
        continue;
      const bool IsLanes = llvm::any_of(ThreadChains, [&](Loop *Other) {
        return Other != Chain && llvm::is_contained(collect<Loop>(Other->Inner), Chain);
      });
      const Axis Unnested = Chain->Map.LeavesLanes ? Axis::Y : Axis::All;
      const Group Loops = groupsOf(*Chain, hasThreads).front();
      for (Loop *Node : Loops)
        Node->Map.Threads = IsLanes ? Axis::X : Unnested;
      const auto [Workers, Lanes] = threadClauses(Loops.front());
      if (IsLanes)
        Sizes[0] = larger(Sizes[0], Lanes);
      else if (Chain->Map.LeavesLanes)
        Sizes[1] = larger(Sizes[1], Workers ? Workers : Loops.front()->Given.Vector.Size);
    }
    if (const std::int64_t Whole = lengthOfWholeGang(Code, chainOf(*ThreadChains.front()));
        Whole != 0 && !Sizes[1]) {
      Sizes = {constant(WarpLanes), constant(Whole / WarpLanes)};
      return;
    }
    const std::int64_t Lanes = Sizes[0] ? Sizes[0]->constant().value_or(0) : WarpLanes;
    const bool FitsWarp = Lanes > 0 && WarpLanes % Lanes == 0;
    if (!FitsWarp)
      Report.remark(Kernel.Where,
                    "a worker has 32 lanes, since it must be a warp or an even part of one");
    Sizes[0] = constant(FitsWarp ? Lanes : WarpLanes);
    if (!Sizes[1])
      Sizes[1] = constant(chooseThreads(DefaultThreads / 2) / Sizes[0]->Value);
  }

  void limitBlock() {
    std::array<ExprRef, 3> &Sizes = Kernel.BlockSizes;
    if (Kernel.ThreadsToFit != 0 ||
        llvm::any_of(Sizes, [](const ExprRef &Size) { return Size && !Size->constant(); })) {
      Kernel.MostThreads = Kernel.ThreadsToFit != 0 ? Kernel.ThreadsToFit : 1024;
      return;
    }
    const auto Size = [&](int Position) { return Sizes[Position] ? Sizes[Position]->Value : 1; };
    const Block Cut = withinLimits(Block(Size(0), Size(1), Size(2)));
    Kernel.MostThreads = Cut.size();
    if (Cut.x == Size(0) && Cut.y == Size(1) && Cut.z == Size(2))
      return;
    Report.warning(Kernel.Where,
                   "a gang has " + std::to_string(Cut.size()) +
                       " threads, since CUDA does not allow the size that was asked for");
    Sizes = {constant(Cut.x), constant(Cut.y), constant(Cut.z)};
  }

  /// nvcc limits the registers of a large block's kernel, and cannot do so for another file's code.
  void leaveRoomForRegisters() {
    constexpr auto Most = static_cast<unsigned>(AlwaysFittingThreads);
    if (Kernel.MostThreads <= Most)
      return;
    Report.remark(Kernel.Where,
                  "a gang has at most " + std::to_string(Most) +
                      " threads, since a routine in another file may need many registers");
    Kernel.MostThreads = Most;
    Kernel.ThreadsToFit = std::min(Kernel.ThreadsToFit, Most);
    std::array<ExprRef, 3> &Sizes = Kernel.BlockSizes;
    if (Kernel.ThreadsToFit != 0 ||
        llvm::any_of(Sizes, [](const ExprRef &Size) { return Size && !Size->constant(); }))
      return;
    const auto Size = [&](int Position) { return Sizes[Position] ? Sizes[Position]->Value : 1; };
    const Block Cut = withinLimits(Block(Size(0), Size(1), Size(2)), Most);
    Kernel.MostThreads = Cut.size();
    Sizes = {constant(Cut.x), constant(Cut.y), constant(Cut.z)};
  }

  const Region &Code;
  Launch &Kernel;
  Diagnostics &Report;
  Schedule &Tuning;
  std::vector<Loop *> GangChains, ThreadChains;
};

} // namespace

void mapLoops(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Mapper(Code, *Kernel, Context).run();
}

} // namespace acc2cuda::transforms
