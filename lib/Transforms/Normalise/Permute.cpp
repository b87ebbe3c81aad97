// Follows `#pragma openarc transform permute`. The headers of a tight nest move, and the directives
// stay at their depth.
//
//   [gang] for (i...) for (j...)    under permute(j, i) becomes    [gang] for (j...) for (i...)
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

/// Any order is right for a nest in which only the innermost loop carries a dependence.
static bool onlyInnermostCarries(const std::vector<Loop *> &Nest) {
  const analysis::Summary Facts = analysis::summarise(only(*Nest.front()));
  return llvm::all_of(llvm::drop_end(Nest), [&](Loop *Node) {
    const analysis::Independence Verdict = analysis::testIndependence(*Node, Facts);
    return Verdict.Obstacle.empty() && Verdict.Needs.empty();
  });
}

static bool keepsDependences(const std::vector<Loop *> &Nest, llvm::ArrayRef<unsigned> Order) {
  const analysis::Summary Facts = analysis::summarise(only(*Nest.front()));
  const auto Found = analysis::dependencesOf(Nest, Facts);
  return Found && llvm::all_of(*Found, [&](const auto &Item) { return Item.allows(Order); });
}

static const char *permuteNest(Loop &Outer) {
  std::vector<Loop *> Nest;
  std::vector<LoopHeader> Before;
  for (Loop *Next = &Outer; Next && Nest.size() < Outer.Permutation.size();
       Next = onlyChild(*Next)) {
    if (!analysis::isRectangular(Outer, *Next) || exitsOf(Next->Inner).Breaks ||
        !Next->Header.DeclaresIndex)
      return "the loops' bounds depend on each other, or their indices are used elsewhere";
    Nest.push_back(Next);
    Before.push_back(Next->Header);
  }
  std::vector<LoopHeader> After;
  std::vector<unsigned> Order;
  for (const std::string &Index : Outer.Permutation) {
    const auto IsNamed = [&](const LoopHeader &Header) { return Header.Index->Name == Index; };
    if (llvm::none_of(Before, IsNamed) || llvm::any_of(After, IsNamed))
      return "it must name each index of a tight nest once";
    Order.push_back(llvm::find_if(Before, IsNamed) - Before.begin());
    After.push_back(Before[Order.back()]);
  }
  const auto Arrange = [&](const std::vector<LoopHeader> &Headers) {
    for (const auto &[Node, Header] : llvm::zip(Nest, Headers))
      Node->Header = Header;
  };
  const bool IsTrusted = llvm::any_of(Nest, [](const Loop *Node) { return Node->isIndependent(); });
  const bool WasSafe = IsTrusted || onlyInnermostCarries(Nest) || keepsDependences(Nest, Order);
  Arrange(After);
  if (WasSafe || onlyInnermostCarries(Nest))
    return nullptr;
  Arrange(Before);
  return "that order could change the result; if it cannot, declare the nest's pointers 'restrict' "
         "or a loop 'independent'";
}

void permute(Region &Code, PassContext &Context) {
  for (Loop *Node : collect<Loop>(Code.Statements))
    if (const char *Problem = Node->Permutation.empty() ? nullptr : permuteNest(*Node))
      Context.Report.warning(Node->Where, std::string("'permute' is not applied: ") + Problem);
}

} // namespace acc2cuda::transforms
