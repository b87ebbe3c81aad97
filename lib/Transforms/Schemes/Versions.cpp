#include "Transforms/Schemes/Versions.h"
#include "Analysis/Dependence.h"
#include "Analysis/Extents.h"
#include "IR/Module.h"

namespace acc2cuda::transforms {

using namespace ir;

bool mayRestructure(const Region &Code, const Launch &Kernel) {
  return !Code.Parent->IsForCores && Code.Kind != Region::Construct::Serial && Code.Hints.empty() &&
         !Code.MoreGangs[0] && !Kernel.isLastResort() && !Kernel.Nest && !hasBarrier(Kernel.Inner);
}

void rewriteLaunches(Region &Code, llvm::function_ref<Body(const StmtRef &, Launch &)> Replace) {
  rewrite(Code.Statements, [&](const StmtRef &Node) {
    auto *Kernel = llvm::dyn_cast<Launch>(Node.get());
    return Kernel && mayRestructure(Code, *Kernel) ? Replace(Node, *Kernel) : Body{Node};
  });
}

bool hasKnownObjects(const Body &Statements) {
  return llvm::all_of(analysis::summarise(Statements).References,
                      [](const analysis::Reference &Item) {
                        return Item.Base.Var && Item.Base.Var->Symbol.empty();
                      });
}

ExprRef overlapTest(const Region &Code, const Launch &Kernel) {
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  std::vector<const analysis::Reference *> References = Facts.outside(Kernel.Inner);
  llvm::erase_if(References, [](const analysis::Reference *Item) { return !Item->Base.Var; });
  const std::vector<const analysis::Reference *> Doubtful = analysis::mayBeAliased(References);
  return Doubtful.empty()
             ? nullptr
             : analysis::disjointTest(Code.Handle, analysis::footprintsOf(Doubtful, Facts));
}

ExprRef assumeUnaliased(const Region &Code, Launch &Kernel) {
  const bool IsKnown = Kernel.isUnaliased();
  Kernel.Version.Arrays = KernelVersion::Disjoint;
  return IsKnown ? nullptr : overlapTest(Code, Kernel);
}

Body ifUnaliased(Region &Code, const StmtRef &Changed, const Body &Original,
                 std::vector<ExprRef> Tests) {
  auto &Kernel = llvm::cast<Launch>(*Changed);
  const bool HasOtherTests = !Tests.empty();
  if (const ExprRef Test = assumeUnaliased(Code, Kernel))
    Tests.push_back(Test);
  if (Tests.empty())
    return {Changed};
  Body Fallbacks;
  for (const StmtRef &Node : Original) {
    Fallbacks.push_back(Code.addFallback(Node, "_literal",
                                         HasOtherTests ? "the loops may depend on each other"
                                                       : "the arrays overlap"));
    if (!HasOtherTests && Original.size() == 1)
      llvm::cast<Launch>(*Fallbacks.back()).Version.Arrays = KernelVersion::Overlapping;
  }
  return {makeVersions(Tests, Changed, Fallbacks)};
}

std::vector<ExprRef> testsFor(const std::vector<Loop *> &Loops, const Region &Code,
                              const Launch &Kernel) {
  std::vector<ExprRef> Tests;
  const auto Add = [&](const ExprRef &Test) {
    if (!hasSame(Tests, Test) && !hasSame(Kernel.Version.Guards, Test))
      Tests.push_back(Test);
  };
  for (const Loop *Node : Loops) {
    for (const ExprRef &Condition : Node->Needs.Conditions)
      Add(code("{p}", {Condition}));
    if (!Node->Needs.Disjoint.empty() && !Kernel.isUnaliased())
      Add(analysis::disjointTest(Code.Handle, Node->Needs.Disjoint));
  }
  return Tests;
}

Body ifItPays(Region &Code, const StmtRef &Changed, const StmtRef &Original, const ExprRef &Pays,
              const std::string &Otherwise, bool IsSmall) {
  auto &Kernel = llvm::cast<Launch>(*Changed);
  std::vector<Loop *> Trusted = collect<Loop>(Kernel.Inner);
  llvm::erase_if(Trusted, [](const Loop *Node) { return !Node->isIndependent(); });
  std::vector<ExprRef> Tests = testsFor(Trusted, Code, Kernel);
  Tests.insert(Tests.begin(), Pays);
  const StmtRef Other = Code.addFallback(
      Original, IsSmall ? "_small" : "_plain",
      Otherwise + (Tests.size() > 1 ? ", or the iterations may depend on each other" : ""));
  if (!IsSmall)
    llvm::cast<Launch>(*Other).Version.Rank = KernelVersion::Fallback;
  return {makeVersions(Tests, Changed, {Other})};
}

} // namespace acc2cuda::transforms
