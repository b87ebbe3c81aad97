// Fits the threads that share an inner reduction to the sizes at launch. Many rows get a warp each,
// or a part of one if they are short, and a few long rows get a block each. A few columns, which
// one thread each would walk too slowly, get several. A few long sums over the same data get a
// block each.
//
//   for (i...) for (j...) s += a[i][j];
// becomes
//   if (many rows) launch { [gang worker] for (i...) [vector] for (j...) } else launch { [gang] for
//   (i...) ... }
#include "Analysis/Dependence.h"
#include "Analysis/Nests.h"
#include "IR/Elements.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Transforms/Schemes/Versions.h"
#include "Tuning/Schedule.h"

namespace acc2cuda::transforms {

using namespace ir;

static constexpr std::int64_t BlockThreads = 256, ManyRows = 2048, ManyColumns = 1 << 15,
                              LongColumn = 64, LongSum = 1024;

/// The rows of a sparse matrix have no length on the host, but the arrays that they stream through
/// do.
static ExprRef lengthOf(const Loop &Row, const ExprRef &Rows, const Region &Code,
                        const Launch &Kernel, const analysis::Summary &Facts) {
  if (analysis::hasHostTrips(Row, Kernel))
    return tripCount(Row.Header);
  for (const analysis::Reference *Item : Facts.within(Row))
    if (isPlainElement(*Item) && Item->Base.Var->IsOuter && Item->Subscripts.size() == 1 &&
        isContiguousIn(*Item, Row, Facts) && !isPureScalar(Row.Header))
      return code(Code.Handle + ".mappedBytes({}) / {} / acc2cuda::maximum<long long>({}, 1)",
                  {name(Item->Base.Var), constant(typeOf(Item->Written).Size), Rows});
  return constant(1024);
}

static void giveWorkers(const Region &Code, Schedule &Tuning, Launch &Kernel,
                        const std::string &Function, const ExprRef &Size) {
  const unsigned Threads = Code.VectorLength
                               ? Code.VectorLength->Value
                               : Tuning.choose(Code, Kernel, "threads", BlockThreads, {128, 512});
  Kernel.Fitted = {call("acc2cuda::" + Function, {constant(Threads), Size}), Threads, true};
}

/// The inner loops that threads could share, if some are reductions. Otherwise none.
static std::vector<Loop *> sumsIn(const Chain &Loops, const Launch &Kernel) {
  if (Loops.empty() || !teamCanRun(Loops.back()->Inner) || !Kernel.BlockSums.empty() ||
      llvm::any_of(Loops, [](const Loop *Item) { return Item->Asked.any(); }) ||
      !llvm::all_of(declaredVariables(Kernel.Inner), std::mem_fn(&Variable::isTracked)))
    return {};
  std::vector<Loop *> Inner =
      outermostLoops(Loops.back()->Inner, std::mem_fn(&Loop::isIndependent));
  llvm::erase_if(Inner, [](const Loop *Item) { return isTiny(*Item); });
  const bool AreFlat = llvm::all_of(Inner, [](Loop *Item) {
    return Item->Uncontested.empty() && analysis::sharedScalars(*Item).empty() &&
           collect<Loop>(Item->Inner).empty();
  });
  const bool HasSum =
      llvm::any_of(Inner, [](const Loop *Item) { return !Item->Reductions.empty(); });
  return AreFlat && HasSum ? Inner : std::vector<Loop *>();
}

/// Whether all iterations of \p Loops sweep the same data, as in a sum over all pairs.
static bool sweepsCommonData(const Chain &Loops, const Loop &Sum, const analysis::Summary &Facts) {
  return llvm::none_of(Facts.within(Sum), [&](const analysis::Reference *Item) {
    return analysis::varies(*Item, Sum, Facts) && llvm::any_of(Loops, [&](const Loop *Outer) {
             return analysis::varies(*Item, *Outer, Facts);
           });
  });
}

/// A version in which each of a few long sums over common data has a block, with the test for it.
static std::pair<StmtRef, std::vector<ExprRef>> forFewSums(const StmtRef &Node, Launch &Kernel,
                                                           Region &Code) {
  const Chain Loops = freeNestOfAnyLength(Code, Kernel);
  const std::vector<Loop *> Inner = sumsIn(Loops, Kernel);
  if (Inner.empty())
    return {};
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  if (!llvm::all_of(Inner, [&](Loop *Sum) {
        return analysis::hasHostTrips(*Sum, Kernel) && sweepsCommonData(Loops, *Sum, Facts) &&
               !walksRows(Loops, *Sum, Facts);
      }))
    return {};
  const ExprRef Rows = tripsOf(Loops);
  const ExprRef Length = tripCount(Inner.front()->Header);
  if (Rows->constant() >= ManyColumns || Length->constant().value_or(LongSum) < LongSum)
    return {};
  const StmtRef Few = Code.addFallback(Node, "_few", "a few long sums need more threads");
  auto &Own = llvm::cast<Launch>(*Few);
  Own.Version.Rank = KernelVersion::Fallback;
  const Chain OwnLoops = findChain(*onlyChild(Own));
  Chain Trusted = sumsIn(OwnLoops, Own);
  for (Loop *Sum : Trusted) {
    Sum->Asked.Vector.IsOn = true;
    Sum->Asked.Vector.Size = Code.VectorLength;
  }
  if (!Code.VectorLength)
    Own.Fitted = {call("acc2cuda::blockForRows", {Rows, Length}), 1024, false};
  llvm::append_range(Trusted, OwnLoops);
  std::vector<ExprRef> Tests = testsFor(Trusted, Code, Own);
  Tests.insert(Tests.begin(), code("{} < {} && {} >= {}",
                                   {Rows, constant(ManyColumns), Length, constant(LongSum)}));
  return {Few, Tests};
}

static Body share(const StmtRef &Node, Launch &Kernel, Region &Code, PassContext &Context) {
  const Chain Loops = freeNestOfAnyLength(Code, Kernel);
  const std::vector<Loop *> Inner = sumsIn(Loops, Kernel);
  if (Inner.empty() || (Code.VectorLength && lengthOfWholeGang(Code, Loops) == 0))
    return {Node};
  const analysis::Summary Facts = analysis::summarise(Kernel.Inner);
  const ExprRef Rows = tripsOf(Loops);
  const ExprRef Length = lengthOf(*Inner.front(), Rows, Code, Kernel, Facts);
  const StmtRef Original = clone({Node}).front();
  if (!llvm::any_of(Inner, [&](Loop *Item) { return walksRows(Loops, *Item, Facts); })) {
    if (Rows->constant() >= ManyColumns || Length->constant().value_or(LongColumn) < LongColumn ||
        !analysis::hasHostTrips(*Inner.front(), Kernel))
      return {Node};
    giveWorkers(Code, Context.Tuning, Kernel, "workersForColumns", Rows);
    if (!Kernel.isFallback())
      Context.Report.remark(Loops.front()->Where, "with " + std::to_string(ManyColumns) +
                                                      " iterations or more, each has one thread");
    return ifItPays(
        Code, Node, Original,
        code("{} < {} && {} >= {}", {Rows, constant(ManyColumns), Length, constant(LongColumn)}),
        "one thread for each sum is enough");
  }
  const Launch::FittedBlock ForFew{Code.VectorLength
                                       ? call("acc2cuda::Block", {Code.VectorLength})
                                       : call("acc2cuda::blockForRows", {Rows, Length}),
                                   1024, false};
  if (Rows->constant().value_or(ManyRows) < ManyRows &&
      analysis::hasHostTrips(*Inner.front(), Kernel)) {
    Kernel.Fitted = ForFew;
    return {Node};
  }
  // Sparse rows differ in length, so their lanes take fewer elements at a time.
  const std::int64_t Each = Context.Tuning.choose(
      Code, Kernel, "each", isPureScalar(Inner.front()->Header) ? 8 : 6, {3, 16});
  giveWorkers(Code, Context.Tuning, Kernel, "workersForRows", join(", ", {Length, constant(Each)}));
  if (Rows->constant() || !analysis::hasHostTrips(*Inner.front(), Kernel) ||
      Length->constant().value_or(1024) <= 256)
    return {Node};
  llvm::cast<Launch>(*Original).Fitted = ForFew;
  return ifItPays(Code, Node, Original,
                  code("({} >= {} || {} <= 256)", {Rows, constant(ManyRows), Length}),
                  "the rows are few and long");
}

void shareRows(Region &Code, PassContext &Context) {
  rewriteLaunches(Code, [&](const StmtRef &Node, Launch &Kernel) {
    const auto [Few, Tests] = forFewSums(Node, Kernel, Code);
    const Body Usual = share(Node, Kernel, Code, Context);
    return Few ? Body{makeVersions(Tests, Few, Usual)} : Usual;
  });
}

} // namespace acc2cuda::transforms
