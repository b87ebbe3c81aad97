// Staging in shared memory.
//
//   [gang vector(128)] for (i...) b[i] = a[i - 1] + a[i + 1];
// becomes
//   [gang] for (i_tile...) {
//     [vector] for (e < 130) a_tile[e] = a[a_first + e];
//     [vector] for (i in the tile) b[i] = a_tile[i - 1 - a_first] + a_tile[i + 1 - a_first];
//   }
#include "Analysis/Nests.h"
#include "Analysis/Tiles.h"
#include "IR/Elements.h"
#include "Transforms/Memory/Caching.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda::transforms {

using namespace ir;
using analysis::Tile;

static bool canStripMine(const Loop &Node, const Launch &Kernel) {
  if (Node.Map.Threads == Axis::None || Node.Map.Blocks == Axis::None)
    return true;
  const ExprRef Threads = Node.Map.Threads == Axis::All
                              ? nullptr
                              : Kernel.BlockSizes[static_cast<int>(Node.Map.Threads)];
  return !Node.Map.IsCollapsed && !Node.Header.CountsDown && !Node.Header.MayWrap &&
         Node.Header.Step->constant() == 1 && Node.Header.Index->Ty.Kind == Type::Integer &&
         Threads && Threads->constant();
}

/// Moves the gang level of \p Node into a new loop over tiles, which it returns.
static std::shared_ptr<Loop> tileLoopOf(Region &Code, const Launch &Kernel, Loop &Node) {
  auto Outer = std::make_shared<Loop>(Node);
  LoopHeader &Header = Node.Header;
  if (Node.Map.Threads != Axis::None) {
    const std::int64_t Threads = Kernel.BlockSizes[static_cast<int>(Node.Map.Threads)]->Value;
    const ExprRef End = Header.IncludesLimit ? add(Header.Limit, constant(1)) : Header.Limit;
    Variable *Start = Code.addTemporary(Header.Index->Name + "_tile", Type::longLong());
    Outer->Header = makeLoop(Start, Header.First, End, Threads)->Header;
    Outer->Header.HasIntLimit = Header.HasIntLimit;
    Header = makeLoop(Header.Index, name(Start), minimum(End, add(name(Start), constant(Threads))))
                 ->Header;
    Header.HasIntLimit = false;
    Outer->Where = {};
    Outer->Needs = {};
  }
  Outer->Given.Worker = Outer->Given.Vector = Node.Given.Gang = Node.Asked.Gang = {};
  Outer->Map.Threads = Node.Map.Blocks = Axis::None;
  Outer->MeetsAtBarrier = Outer->Map.LeavesLanes = false;
  Outer->Privates.clear();
  Node.Comments.clear();
  return Outer;
}

/// Puts the chain's gang loops outside its thread loops. Returns what one gang runs, or null.
static Body *separateGangs(Region &Code, Launch &Kernel) {
  const std::vector<Loop *> Found =
      outermostLoops(Kernel.Inner, [](const Loop &Node) { return Node.Given.Gang.IsOn; });
  if (Found.size() != 1)
    return Found.empty() ? &Kernel.Inner : nullptr;
  const std::vector<Loop *> Loops = chainOf(*Found.front());
  if (!analysis::hasThreads(*Loops.front()))
    return &Loops.back()->Inner;
  if (const unsigned Threads = std::exchange(Kernel.ThreadsToFit, 0))
    Kernel.BlockSizes = {constant(std::min(Threads, 32U)), constant(std::max(Threads / 32, 1U)),
                         constant(1)};
  if (!llvm::all_of(Loops, [&](const Loop *Node) { return canStripMine(*Node, Kernel); }))
    return nullptr;

  std::vector<std::shared_ptr<Loop>> Gangs;
  std::vector<std::shared_ptr<Loop>> Threads;
  for (Loop *Node : Loops) {
    const bool Stays = Node->Map.Threads != Axis::None || Node->Map.Blocks == Axis::None;
    if (Node->Map.Blocks != Axis::None)
      Gangs.push_back(tileLoopOf(Code, Kernel, *Node));
    if (Stays)
      Threads.push_back(std::make_shared<Loop>(*Node));
  }
  Body Statements = Loops.back()->Inner;
  Threads.back()->Privates = Loops.back()->Privates;
  for (const auto *Nest : {&Threads, &Gangs}) {
    for (const std::shared_ptr<Loop> &Node : llvm::reverse(*Nest)) {
      Node->JoinsParent = Node != Nest->front();
      Node->Inner = std::exchange(Statements, {Node});
    }
  }
  *Loops.front() = *Gangs.front();
  return &chainOf(*Loops.front()).back()->Inner;
}

namespace {

class Stager {
public:
  Stager(Region &Code, Launch &Kernel, Variable *Array, const Tile &Box)
      : Code(Code), Kernel(Kernel), Array(Array), Box(Box) {
    const Type *Element = Array->Ty.Element.get();
    while (Element->Kind == Type::Array)
      Element = Element->Element.get();
    Cells = Type::arrayOf(Element->withConst(false), Box.size());
  }

  const char *run(Body &Scope, std::uint64_t MostBytes) {
    if (!Cells.IsTrivial || Cells.Size > MostBytes)
      return Cells.IsTrivial ? "a gang uses too much of it for shared memory"
                             : "its elements have a constructor";
    bool IsWritten = false;
    forEachAccess(Scope,
                  [&](const Access &Item) { IsWritten |= Item.What.Var == Array && Item.Writes; });
    if (IsWritten && exitsOf(Scope).any())
      return "a jump could skip the stores at the end";
    Body Before = declareTile();
    if (!canReplaceElements(Scope, llvm::to_vector(llvm::make_first_range(Box.Coordinates))))
      return "it is used through a pointer";
    replaceElements(Scope, replacements());
    Bounds = Code.passBounds(Kernel, Array);
    // Other gangs own some cells of the box, so only those that have changed go back.
    Variable *Loaded = IsWritten ? Code.addTemporary(Array->Name + "_loaded", Cells) : nullptr;
    if (Loaded)
      Before.push_back(makeDeclare(Loaded, nullptr));
    Before.push_back(forEachCell([&](const ExprRef &Cell, const ExprRef &Element) {
      const ExprRef Load = alsoWriting(code("{}[{}] = {}", {name(Staged), Cell, Element}), Staged);
      return makeLeaf(Loaded ? alsoWriting(code("{}[{}] = {}", {name(Loaded), Cell, Load}), Loaded)
                             : Load);
    }));
    Scope.insert(Scope.begin(), Before.begin(), Before.end());
    if (Loaded)
      Scope.push_back(forEachCell([&](const ExprRef &Cell, const ExprRef &Element) {
        return makeLeaf(withElement(code("acc2cuda::storeIfChanged({}, {}[{}], {}[{}])",
                                         {Element, name(Staged), Cell, name(Loaded), Cell}),
                                    true));
      }));
    return nullptr;
  }

private:
  Body declareTile() {
    Staged = Code.addTemporary(Array->Name + "_tile", Cells);
    Body Declarations{makeDeclare(Staged, nullptr)};
    for (const Tile::Dimension &Item : Box.Dimensions) {
      if (Firsts.emplace_back(Item.First)->constant())
        continue;
      Variable *First = Code.addTemporary(Array->Name + "_first", Type::longLong().withConst(true));
      Declarations.push_back(makeDeclare(First, Item.First));
      Firsts.back() = name(First);
    }
    return Declarations;
  }

  std::vector<Replacement> replacements() const {
    std::vector<Replacement> With;
    for (const auto &[What, Coordinates] : Box.Coordinates) {
      ExprRef Cell = constant(0);
      for (const auto &[Item, First, Coordinate] : llvm::zip(Box.Dimensions, Firsts, Coordinates))
        Cell = add(multiply(Cell, constant(Item.Count)),
                   code("int({})", {subtract(Coordinate, First)}));
      With.push_back({What, element(Staged, {Cell})});
    }
    return With;
  }

  /// \p Text, which also reads or writes some element of the array.
  ExprRef withElement(const ExprRef &Text, bool Writes) const {
    return also(Text, touchData(Array, {!Writes, Writes}));
  }

  /// A loop in which the gang's threads share the cells that lie in mapped memory.
  StmtRef
  forEachCell(llvm::function_ref<StmtRef(const ExprRef &Cell, const ExprRef &Element)> Act) {
    Variable *Cell = Code.addTemporary("cell", Type::signedInt());
    ExprRef Flat = constant(0);
    ExprRef Element = name(Array);
    std::int64_t Inner = Box.size();
    for (const auto &[Item, First] : llvm::zip(Box.Dimensions, Firsts)) {
      const bool IsOutermost = Inner == Box.size();
      Inner /= Item.Count;
      ExprRef Offset =
          Inner == 1 ? name(Cell) : code("{} / {}", {name(Cell), constant(Inner)}, Expr::Factor);
      if (!IsOutermost)
        Offset = code("{} % {}", {Offset, constant(Item.Count)}, Expr::Factor);
      if (Item.Stride)
        Flat = add(Flat, multiply(add(First, Offset), Item.Stride));
      else // A tile may reach past the end of a row, which the row's type would rule out.
        Element = code(&Item == &Box.Dimensions.front() ? "{}[{}]" : "(+{})[{}]",
                       {Element, add(First, Offset)});
    }
    if (Box.Dimensions.front().Stride)
      Element = code("{}[{}]", {Element, Flat});
    Element = withElement(Element, false);

    const std::shared_ptr<Loop> Node = makeLoop(Cell, constant(0), constant(Box.size()));
    Node->Given.Vector.IsOn = true;
    Node->Map.Threads = Axis::All;
    Node->Inner = {makeIf(code(Bounds + ".holds({})", {Element}), {Act(name(Cell), Element)})};
    return Node;
  }

  Region &Code;
  Launch &Kernel;
  Variable *Array;
  const Tile &Box;
  Type Cells;
  Variable *Staged = nullptr;
  std::vector<ExprRef> Firsts;
  std::string Bounds;
};

} // namespace

const char *stageInSharedMemory(Region &Code, Launch &Kernel, Variable *Array, bool IsAdvice) {
  if (Kernel.MostThreads == 1)
    return "a gang has only one thread";
  Body *Scope = separateGangs(Code, Kernel);
  if (!Scope)
    return "a gang's iterations are not one tile of constant size";
  // If a gang uses too much, each pass of a sequential loop in it may use less.
  while (true) {
    if (const std::optional<Tile> Box = analysis::tileOf(*Scope, Array))
      return Stager(Code, Kernel, Array, *Box).run(*Scope, IsAdvice ? 16 << 10 : 1 << 20);
    const auto Uses = [&](const StmtRef &Node) { return freeVariables({Node}).contains(Array); };
    const auto Only = llvm::find_if(*Scope, Uses);
    const auto *Counted = Only == Scope->end() ? nullptr : llvm::dyn_cast<Loop>(Only->get());
    if (llvm::count_if(*Scope, Uses) != 1 || !llvm::isa<Loop, Repeat>(**Only) ||
        (Counted && analysis::startsPartitionedChain(*Counted)) ||
        !hasPartitionedLoop((*Only)->Inner) ||
        llvm::any_of(expressionsOf(**Only),
                     [&](const ExprRef *Control) { return uses(*Control, Array); }))
      return "the part that a gang uses has no constant size";
    Scope = &(*Only)->Inner;
  }
}

} // namespace acc2cuda::transforms
