// Writes the host code that gives each launch its block and its grid, and notes the loops that
// have a thread for every iteration. A kernel with a reduction gets a few waves of blocks, since
// each block pays for one step of the final sum.
#include "Analysis/Nests.h"
#include "Transforms/Mapping/LevelPolicy.h"
#include "Transforms/Memory/PrivateData.h"
#include "Transforms/Passes.h"
#include "Tuning/Schedule.h"
#include "acc2cuda/Launch.h"

namespace acc2cuda::transforms {

using namespace ir;

namespace {

class Sizer {
public:
  Sizer(Region &Code, Launch &Kernel, Schedule &Tuning)
      : Code(Code), Kernel(Kernel), Tuning(Tuning) {
    for (Loop *Node : collect<Loop>(Kernel.Inner))
      if (Node->isPartitioned() && !Node->Map.IsCollapsed)
        Groups.push_back(Node);
  }

  void run() {
    if (Kernel.Nest) {
      sizeTiles(*Kernel.Nest);
      return;
    }
    if (Kernel.IsSharedCall) {
      Kernel.Block = declare("block", "Block", "(256)", {});
      Kernel.Grid = declare("grid", "Grid", "(" + Code.Handle + ".busyBlocks({}))", {Kernel.Block});
      return;
    }
    sizeBlock();
    sizeGrid();
    for (Loop *Node : Groups)
      if (Node->Map.Blocks == Axis::None)
        noteCover(*Node, 1);
  }

private:
  /// The positions of a loop and of those fused with it. Null if the host cannot count them.
  ExprRef positions(Loop &First) const {
    ExprRef Total = constant(1);
    for (const Loop *Node : collapsedWith(First)) {
      if (!analysis::hasHostTrips(*Node, Kernel))
        return nullptr;
      Total = multiply(Total, analysis::positionCount(*Node));
    }
    return Total;
  }

  ExprRef declare(const std::string &Hint, const std::string &Type, const std::string &Pattern,
                  const std::vector<ExprRef> &Parts) {
    const std::string Name = Code.freshName(Hint);
    Kernel.Prelude.push_back(makeLeaf(code(
        (Kernel.HasElasticGrid ? "acc2cuda::" : "const acc2cuda::") + Type + " " + Name + Pattern,
        Parts)));
    return code(Name);
  }

  static ExprRef argumentList(const std::array<ExprRef, 3> &Sizes) {
    std::vector<ExprRef> Given;
    Given.reserve(Sizes.size());
    for (const ExprRef &Size : Sizes)
      Given.push_back(Size ? Size : constant(1));
    while (Given.size() > 1 && Given.back()->constant() == 1)
      Given.pop_back();
    return join(", ", Given);
  }

  static bool areConstant(const std::array<ExprRef, 3> &Sizes) {
    return llvm::all_of(Sizes, [](const ExprRef &Size) { return !Size || Size->constant(); });
  }

  void sizeTiles(const Scheme &Nest) {
    Kernel.Block = declare("block", "Block", "({})",
                           {Nest.FittedThreads ? Nest.FittedThreads : constant(Nest.Threads)});
    Kernel.Grid = analysis::gridReductions(Kernel).empty() && Kernel.BlockSums.empty()
                      ? declare("grid", "Grid", "({})", {Nest.Blocks})
                      : thinnedGrid(Nest.Blocks);
    if (Nest.SharedBytes == 0)
      return;
    std::vector<ExprRef> Sizes{code("/*Bytes=*/{}", {constant(Nest.SharedBytes)})};
    if (const auto *Product = std::get_if<Contraction>(&Nest.Plan);
        Product && Product->UsesTensorCores && Product->Depth > 0)
      Sizes.push_back(code("/*OnOldGpus=*/{}", {constant(Nest.SharedBytes / Product->Depth *
                                                         depthOnOldGpus(Product->Depth))}));
    Kernel.Prelude.push_back(makeLeaf(call(Code.Handle + ".useSharedMemory", Sizes)));
  }

  /// An estimate: most iterations of a loop that is one `if` round a loop do next to nothing.
  bool onlyPicksSome() const {
    const Loop *Outer = onlyChild(Kernel);
    const auto *Test = Outer && Outer->Inner.size() == 1
                           ? llvm::dyn_cast<If>(Outer->Inner.front().get())
                           : nullptr;
    return Test && Test->Else.empty() && !collect<Loop>(Test->Inner).empty();
  }

  ExprRef thinnedGrid(const ExprRef &Sizes) {
    const bool HasCostlyEnd = !Kernel.Nest && (!Kernel.BlockSums.empty() || onlyPicksSome());
    const std::int64_t Waves =
        Tuning.choose(Code, Kernel, "waves", HasCostlyEnd ? 1 : 4, {1, 2, 4, 16});
    return declare("grid", "Grid", " = " + Code.Handle + ".waves({}, acc2cuda::Grid({}), {})",
                   {constant(Waves), Sizes, Kernel.Block});
  }

  ExprRef cut(const ExprRef &Shape) const {
    return call("acc2cuda::withinLimits", {Shape, constant(Kernel.MostThreads)});
  }

  void sizeBlock() {
    if (Kernel.Fitted.Shape) {
      Kernel.Block =
          declare("block", "Block", " = {}",
                  {Kernel.Fitted.MostThreads > Kernel.MostThreads ? cut(Kernel.Fitted.Shape)
                                                                  : Kernel.Fitted.Shape});
      return;
    }
    if (Kernel.ThreadsToFit != 0 && !fitBlockNow())
      return;
    const ExprRef Sizes = argumentList(Kernel.BlockSizes);
    const ExprRef Allowed = code(Code.Handle + ".allowed(acc2cuda::Block({}))", {Sizes});
    Kernel.Block = areConstant(Kernel.BlockSizes)
                       ? declare("block", "Block", "({})", {Sizes})
                       : declare("block", "Block", " = {}",
                                 {Kernel.MostThreads < 1024 ? cut(Allowed) : Allowed});
  }

  /// Returns false if the shape has to wait for the program to run.
  bool fitBlockNow() {
    std::array<ExprRef, 3> Trips;
    for (Loop *Node : Groups) {
      if (Node->Map.Threads == Axis::None)
        continue;
      const ExprRef Count = positions(*Node);
      Trips[static_cast<int>(Node->Map.Threads)] =
          Count ? ir::blocksFor(Count, constant(Node->Map.PerThread)) : constant(32);
    }
    if (!areConstant(Trips)) {
      std::vector<ExprRef> Arguments(Trips.begin(), llvm::find(Trips, nullptr));
      if (!Kernel.MayHaveFewerThreads)
        Arguments.insert(Arguments.begin(), constant(Kernel.ThreadsToFit));
      Kernel.Block =
          declare("block", "Block", " = {}",
                  {call(Kernel.MayHaveFewerThreads ? "acc2cuda::spreadBlock" : "acc2cuda::fitBlock",
                        Arguments)});
      return false;
    }
    const auto Count = [&](int Position) { return Trips[Position] ? Trips[Position]->Value : 1; };
    const Block Shape = Kernel.MayHaveFewerThreads
                            ? spreadBlock(Count(0), Count(1), Count(2))
                            : fitBlock(Kernel.ThreadsToFit, Count(0), Count(1), Count(2));
    Kernel.BlockSizes = {constant(Shape.x), constant(Shape.y), constant(Shape.z)};
    Kernel.MostThreads = Kernel.MayHaveFewerThreads ? Shape.size() : Kernel.MostThreads;
    Kernel.ThreadsToFit = 0;
    return true;
  }

  /// The positions of \p Node that one block takes at a time.
  ExprRef perBlock(const Loop &Node) const {
    return multiply(analysis::threadsOnHost(Kernel, Node.Map.Threads),
                    constant(Node.Map.PerThread));
  }

  /// \p Blocks is the size of the loop's axis of the grid.
  void noteCover(Loop &Node, std::int64_t Blocks) const {
    const ExprRef Count = positions(Node);
    const ExprRef Reach = multiply(perBlock(Node), constant(Blocks));
    if (!Count || !Count->constant() || !Reach->constant())
      return;
    Node.Map.IsCovered = Count->Value <= Reach->Value;
    Node.Map.IsExact = Count->Value == Reach->Value;
  }

  /// For a loop with a block for each of its tiles. Returns whether it relies on an exact grid.
  bool coverAtRunTime(Loop &Node, bool MayBeExact) {
    Mapping &Map = Node.Map;
    // These stay loops even when covered, and would stride into the rows of a later launch.
    const Loop *Next = onlyChild(Node);
    const bool Strides =
        Node.MeetsAtBarrier || exitsOf(Node.Inner).Continues || (Next && Next->Map.IsCollapsed);
    if (Map.Blocks == Axis::Y && MayBeExact && !Strides) {
      Map.FirstRow = Code.freshName("first_row");
      Kernel.Parameters.push_back({Type::unsignedInt(), Map.FirstRow, constant(0), false, true});
    }
    Map.IsCovered = Map.Blocks == Axis::X || !Map.FirstRow.empty();
    Map.IsExact = Map.IsCovered && MayBeExact && Map.Threads == Axis::None;
    return Map.IsExact || !Map.FirstRow.empty();
  }

  /// Whether fewer gangs than the program asked for would do the same: nothing runs once in each.
  bool hasOnlyGangLoops() const {
    return !analysis::hasGangDimensions(Code, Kernel) &&
           llvm::all_of(Kernel.Inner, [](const StmtRef &Node) {
             const auto *Counted = llvm::dyn_cast<Loop>(Node.get());
             return Counted ? Counted->Given.Gang.IsOn
                            : llvm::isa<Declare>(*Node) && !hasEffects({Node});
           });
  }

  /// Whether nothing runs outside the loops that have blocks.
  bool isOneNest() const {
    const Chain Nest = tightNest(*onlyChild(Kernel));
    return llvm::all_of(Groups, [&](Loop *Node) {
      return Node->Map.Blocks == Axis::None || llvm::is_contained(Nest, Node);
    });
  }

  void sizeGrid() {
    const bool Reduces = !analysis::gridReductions(Kernel).empty() || !Kernel.BlockSums.empty();
    const bool HasStatedSize = Kernel.GridSizes != std::array<ExprRef, 3>();
    // Private data in global memory takes room for every thread of the grid.
    const bool HasSlices =
        llvm::any_of(Kernel.Hints,
                     [](const Hint &Item) {
                       return Item.Kind == Hint::Global || Item.Kind == Hint::NoShared;
                     }) ||
        hasLargePrivates(Kernel);
    const bool IsThinned = (Reduces || HasSlices) && !HasStatedSize;
    Kernel.HasElasticGrid = HasSlices && (IsThinned || hasOnlyGangLoops());
    const bool IsFixed = !IsThinned && !Kernel.HasElasticGrid;
    // Only a kernel that is one nest does nothing when a loop is empty.
    const bool MayBeExact = !Reduces && !HasSlices && Kernel.Inner.size() == 1 &&
                            llvm::isa<Loop>(*Kernel.Inner.front()) &&
                            llvm::cast<Loop>(*Kernel.Inner.front()).Given.Gang.IsOn;
    bool IsExact = false;
    std::array<ExprRef, 3> Sizes = Kernel.GridSizes;
    // Of the loops whose iterations lie in the grid as they lie in a block.
    std::array<ExprRef, 3> Trips;
    for (Loop *Node : Groups) {
      if (Node->Map.Blocks == Axis::None)
        continue;
      const auto Position = static_cast<int>(Node->Map.Blocks);
      const bool IsAlone = llvm::count_if(Groups, [&](const Loop *Other) {
                             return Other->Map.Blocks == Node->Map.Blocks;
                           }) == 1;
      const ExprRef Count = IsAlone && !Sizes[Position] ? positions(*Node) : nullptr;
      if (Count)
        Sizes[Position] = ir::blocksFor(Count, perBlock(*Node));
      else if (!Sizes[Position])
        Sizes[Position] = busyBlocks(*Node);
      if (Node->Map.Threads == Node->Map.Blocks && Node->Map.PerThread == 1)
        Trips[Position] = Count;
      const std::int64_t Most = Position == 0 ? 0x7fffffff : 0xffff;
      if (IsFixed && Sizes[Position]->constant())
        noteCover(*Node, std::min(Sizes[Position]->Value, Most));
      else if (IsFixed && Count && Node->Map.HasNarrowCounter)
        IsExact |= coverAtRunTime(*Node, MayBeExact);
      else
        Node->Map.RarelyStrides = IsFixed && Count;
    }
    if (IsExact) {
      const bool FollowsBlock = llvm::equal(
          Sizes, Trips, [](const auto &Size, const auto &Count) { return !Size == !Count; });
      Kernel.Grid =
          declare("grid", "Grid", " = {}",
                  {FollowsBlock ? call("acc2cuda::gridFor", {Kernel.Block, argumentList(Trips)})
                                : call("acc2cuda::exactGrid", {argumentList(Sizes)})});
      return;
    }
    if (MayBeExact && !HasStatedSize && isOneNest() && (Sizes[1] || Sizes[2]) &&
        !areConstant(Sizes)) {
      Kernel.Grid =
          declare("grid", "Grid", " = {}", {call("acc2cuda::nestGrid", {argumentList(Sizes)})});
      return;
    }
    Kernel.Grid = IsThinned ? thinnedGrid(argumentList(Sizes))
                            : declare("grid", "Grid", "({})", {argumentList(Sizes)});
  }

  /// Blocks for a loop whose trips only the device knows. The outermost loop fills the device.
  ExprRef busyBlocks(const Loop &Node) const {
    const Loop *Outermost =
        *llvm::find_if(Groups, [](const Loop *Other) { return Other->Map.Blocks != Axis::None; });
    return Node.Map.Blocks == Outermost->Map.Blocks
               ? call(Code.Handle + ".busyBlocks", {Kernel.Block})
               : constant(4);
  }

  Region &Code;
  Launch &Kernel;
  Schedule &Tuning;
  /// The first loop of each fused group, outermost first.
  std::vector<Loop *> Groups;
};

} // namespace

void sizeLaunches(Region &Code, PassContext &Context) {
  for (Launch *Kernel : collect<Launch>(Code.Statements))
    Sizer(Code, *Kernel, Context.Tuning).run();
}

} // namespace acc2cuda::transforms
