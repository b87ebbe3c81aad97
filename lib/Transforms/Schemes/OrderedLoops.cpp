#include "Transforms/Schemes/OrderedLoops.h"
#include "Analysis/Nests.h"
#include "Transforms/Normalise/Split.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"

namespace acc2cuda::transforms {

using namespace ir;

bool isCountedInOrder(const Loop &Node, const Launch &Kernel) {
  return !Node.SerialReason.empty() && Node.Header.DeclaresIndex && !Node.Header.MayWrap &&
         Node.Header.Index->Ty.Kind == Type::Integer && analysis::hasHostTrips(Node, Kernel) &&
         Node.Uncontested.empty() && !exitsOf(Node.Inner).Breaks &&
         !writtenVariables(Node.Inner).contains(Node.Header.Index) &&
         llvm::all_of(Node.Reductions, [](const Reduction &Item) {
           return Item.isScalar() && !Item.Rule.needsOrder();
         });
}

void shareOut(llvm::ArrayRef<Loop *> Loops) {
  keepInOrder(Loops.back()->Inner);
  for (Loop *Node : Loops) {
    Node->Mode = Loop::Order::Independent;
    Node->JoinsParent = Node != Loops.front();
    Node->SerialReason.clear();
    Node->Asked = {};
    Node->Needs = {};
  }
}

namespace {

class OrderedRewriter {
public:
  OrderedRewriter(Region &Code, Diagnostics &Report, const OrderedRewrite &Rules)
      : Code(Code), Report(Report), Rules(Rules) {}

  Body run(const StmtRef &Node) {
    findIn(Node->Inner);
    if (Loops.empty())
      return {Node};
    Body Pieces =
        onlyChild(*Node) == Loops.front() ? Body{Node} : splitRound(Code, Node, Loops, Report);
    rewrite(Pieces, [&](const StmtRef &Piece) {
      const auto Found = Matches.find(llvm::isa<Launch>(*Piece) ? onlyChild(*Piece) : nullptr);
      return Found == Matches.end() ? Body{Piece} : Body{versionsOf(Piece, Found->second)};
    });
    return Pieces;
  }

private:
  struct Match {
    StmtRef Kernel;
    std::vector<ExprRef> Tests;
  };

  void findIn(const Body &Statements) {
    for (const StmtRef &Node : Statements)
      if (!tryLoop(Node) && (Rules.MayBeNested || !llvm::isa<Loop, Repeat>(*Node)))
        for (const Body *Inner : bodiesOf(*Node))
          findIn(*Inner);
  }

  bool tryLoop(const StmtRef &Node) {
    auto *Counted = llvm::dyn_cast<Loop>(Node.get());
    if (!Counted)
      return false;
    const auto Kernel = std::make_shared<Launch>();
    Kernel->Inner = clone({Node});
    if (!isCountedInOrder(*Counted, *Kernel) || hasEffects(Kernel->Inner) ||
        llvm::any_of(declaredVariables(Kernel->Inner), std::mem_fn(&Variable::Count)) ||
        !hasKnownObjects(Kernel->Inner))
      return false;
    const std::optional<std::vector<ExprRef>> Tests = Rules.Match(*Kernel, *Counted);
    if (!Tests)
      return false;
    Loops.push_back(Counted);
    Matches[Counted] = {Kernel, *Tests};
    return true;
  }

  StmtRef versionsOf(const StmtRef &Piece, Match Found) {
    const auto &Serial = llvm::cast<Launch>(*Piece);
    auto &Kernel = llvm::cast<Launch>(*Found.Kernel);
    std::tie(Kernel.Name, Kernel.Where, Kernel.Version) =
        std::tie(Serial.Name, Serial.Where, Serial.Version);
    if (const ExprRef Test = assumeUnaliased(Code, Kernel))
      Found.Tests.push_back(Test);
    const std::string Reason =
        Found.Tests.size() > 1 ? "it is short, or its data overlap" : "it is short";
    Report.remark(Piece->Inner.front()->Where, "one thread runs the loop if " + Reason);
    const StmtRef Choice = makeVersions(
        Found.Tests, Found.Kernel,
        {Code.addFallback(Piece, "_ordered", "the loop must run in order, since " + Reason)});
    Choice->Inner = Rules.Surround(Found.Kernel);
    return Choice;
  }

  Region &Code;
  Diagnostics &Report;
  const OrderedRewrite &Rules;
  std::vector<Loop *> Loops;
  std::map<const Loop *, Match> Matches;
};

} // namespace

void rewriteOrderedLoops(Region &Code, Diagnostics &Report, const OrderedRewrite &Rules) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) {
    const bool IsSerial =
        !Kernel.IsGangRedundant && !Code.NumGangs &&
        llvm::none_of(collect<Loop>(Kernel.Inner), std::mem_fn(&Loop::isIndependent));
    return IsSerial ? OrderedRewriter(Code, Report, Rules).run(Node) : Body{Node};
  });
}

} // namespace acc2cuda::transforms
