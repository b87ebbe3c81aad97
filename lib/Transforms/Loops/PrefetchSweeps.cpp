// A line solver has a thread for each line, which is too few to hide the time that a load takes,
// and its loads cannot pass the stores of earlier iterations. So each iteration asks the cache for
// what a later one will read. A launch with many threads does not, since that would overfill the
// cache.
//
//   for (i = 1; i < n; i++) {
//     if (acc2cuda::hasFewThreads() && acc2cuda::tripsBelow(i, n) > 8)
//       acc2cuda::prefetch(x[i + 8][j]);
//     ...
#include "IR/Elements.h"
#include "Transforms/Loops/Sweeps.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Of each thread. With the most threads that prefetch, that is a third of an H100's L2 cache.
static constexpr std::int64_t UsualBytesAhead = 256;
static constexpr std::uint64_t MostIterationsAhead = 16;

static bool isLongSweep(const Loop &Node) {
  const LoopHeader &Header = Node.Header;
  return isSweep(Node) && Header.Step->constant() && !Header.MayWrap && !Header.MustMeetLimit &&
         Header.Index->Ty.Kind == Type::Integer && isPureScalar(Header) &&
         isInvariant(Header, changedOrDeclared(Node.Inner)) &&
         tripCount(Header)->constant().value_or(INT64_MAX) > 2 * std::int64_t{MostIterationsAhead};
}

static bool isInMemory(const analysis::Reference *Item) {
  return Item->Base.Var && Item->Base.Var->IsOuter && !Item->Subscripts.empty();
}

static bool isPlainLoad(const analysis::Reference &Item) {
  if (!Item.Reads || Item.IsConditional || Item.IsAtomic || Item.IsInside || Item.IsAnywhere ||
      !Item.Member.empty() || !Item.Written.Element || !llvm::isa<Leaf, Declare>(Item.Statement))
    return false;
  const Type &Ty = typeOf(Item.Written);
  return Ty.isScalar() && !Ty.IsVolatile && !Ty.differsOnHost();
}

/// Returns how many iterations ahead the loop now fetches.
static std::int64_t prefetchIn(Loop &Node, const analysis::Summary &Facts,
                               llvm::function_ref<std::uint64_t()> BytesAhead) {
  std::vector<const analysis::Reference *> References = Facts.within(Node);
  llvm::erase_if(References, std::not_fn(isInMemory));
  // With no store in the way, nvcc starts loads early by itself.
  if (llvm::none_of(References, std::mem_fn(&analysis::Reference::Writes)))
    return 0;
  const Forwarder Top(Node);
  std::vector<ExprRef> Elements;
  std::uint64_t Bytes = 0;
  for (const analysis::Reference *Item : References) {
    const ExprRef Element = isPlainLoad(*Item) ? Top.elementOf(*Item) : nullptr;
    if (!Element || !uses(Element, Node.Header.Index) || hasSame(Elements, Element))
      continue;
    Elements.push_back(Element);
    Bytes += typeOf(Item->Written).Size;
  }
  // An iteration that loads more than that hides the wait by itself.
  if (Elements.empty() || Bytes > BytesAhead())
    return 0;

  const auto Distance =
      static_cast<std::int64_t>(std::min(BytesAhead() / Bytes, MostIterationsAhead));
  LoopHeader Rest = Node.Header;
  Rest.First = name(Rest.Index);
  const ExprRef Later = indexAfter(Rest, constant(Distance));
  Body Requests;
  for (const ExprRef &Element : Elements)
    if (const ExprRef Ahead = mutate(Element, [&](const ExprRef &Part) {
          return Part->Kind == Expr::Load && Part->loadedVariable() == Rest.Index ? Later : nullptr;
        }))
      Requests.push_back(makeLeaf(call("acc2cuda::prefetch", {load(Ahead)})));
  if (Requests.empty())
    return 0;
  Node.Inner.insert(Node.Inner.begin(),
                    makeIf(code("acc2cuda::hasFewThreads() && {} > {}",
                                {tripCount(Rest), constant(Distance)}, Expr::Loose),
                           std::move(Requests)));
  return Distance;
}

void prefetchSweeps(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    if (!mayRestructure(Code, *Kernel) || Kernel->isFallback() || !Kernel->BlockSums.empty() ||
        !hasPartitionedLoop(Kernel->Inner))
      continue;
    std::vector<Loop *> Sweeps = collect<Loop>(Kernel->Inner);
    llvm::erase_if(Sweeps, [](const Loop *Node) { return !isLongSweep(*Node); });
    if (Sweeps.empty())
      continue;
    const analysis::Summary Facts = analysis::summarise(Kernel->Inner);
    const auto BytesAhead = [&] {
      return Context.Tuning.choose(Code, *Kernel, "ahead", UsualBytesAhead, {0, 64, 1024});
    };
    for (Loop *Node : Sweeps)
      if (const std::int64_t Distance = prefetchIn(*Node, Facts, BytesAhead))
        Context.Report.remark(Node->Where, "in a small launch, the loop fetches its data " +
                                               std::to_string(Distance) + " ahead");
  }
}

} // namespace acc2cuda::transforms
