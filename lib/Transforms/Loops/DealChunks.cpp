// `gang(static:k)` deals the iterations to gangs k at a time, in turn, so that two such loops give
// each gang the same ones.
//
//   [gang(static:4)] for (int i = 0; i < n; i++) S
// becomes
//   [gang] for (i_chunk = 0; i_chunk < n; i_chunk += 4) for (i_step in the chunk) { int i = i_step;
//   S }
#include "IR/Walk.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

static bool hasParallelLoopInside(Loop &Node) {
  return llvm::any_of(collect<Loop>(chainOf(Node).back()->Inner),
                      [](const Loop *Inner) { return Inner->isIndependent(); });
}

static void deal(Region &Code, Loop &Node, const ExprRef &Size) {
  const LoopHeader Header = Node.Header;
  const ExprRef Trips = tripCount(Header);
  Variable *Chunk = Code.addTemporary(Header.Index->Name + "_chunk", Type::longLong());
  Variable *Step = Code.addTemporary(Header.Index->Name + "_step", Type::longLong());
  const auto Inside = std::make_shared<Loop>(Node);
  Inside->Header = makeLoop(Step, name(Chunk), minimum(Trips, add(name(Chunk), Size)))->Header;
  Inside->Inner = {makeDeclare(Header.Index, indexAfter(Header, name(Step))),
                   makeScope(Node.Inner)};
  Inside->Asked.Gang = {};
  Inside->Comments.clear();
  Inside->JoinsParent = false;
  if (!Inside->Asked.any() && (Size->constant() == 1 || hasParallelLoopInside(Node)))
    Inside->Mode = Loop::Order::Sequential;
  else if (!Inside->Asked.any())
    Inside->Asked.Vector.IsOn = true;

  Node.Header = makeLoop(Chunk, constant(0), Trips)->Header;
  Node.Header.Step = Size;
  Node.Header.Advance = code("{} += {}", {name(Chunk), Size});
  Node.Asked.Worker = Node.Asked.Vector = {};
  Node.TakesNoThreads = true;
  Node.Privates.clear();
  Node.Inner = {Inside};
}

void dealChunks(Region &Code, PassContext &Context) {
  constexpr std::int64_t RowOfThreads = 128;
  std::vector<Loop *> Loops = collect<Loop>(Code.Statements);
  llvm::erase_if(
      Loops, [](const Loop *Node) { return !Node->Asked.Gang.Chunk || !Node->isIndependent(); });
  // All loops of the region get the same size for `*`.
  const bool AreHeavy =
      llvm::any_of(Loops, [](Loop *Node) { return hasParallelLoopInside(*Node); });
  for (Loop *Node : Loops) {
    const ExprRef Asked = Node->Asked.Gang.Chunk;
    if (Node->MeetsAtBarrier)
      Context.Report.error(Node->Where,
                           "a loop whose iterations meet at a barrier cannot be 'gang(static:)'");
    else
      deal(Code, *Node,
           Asked->constant() == 0 ? constant(AreHeavy ? 1 : RowOfThreads)
                                  : Code.addHostValue("chunk", Asked));
  }
}

} // namespace acc2cuda::transforms
