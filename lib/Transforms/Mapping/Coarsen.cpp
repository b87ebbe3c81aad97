// A loop that does little but move data needs many loads in flight to fill the memory system, so
// each thread takes several iterations. In one loop they lie a block apart, which keeps accesses
// coalesced. In a nest they are neighbouring rows, which share what a stencil loads. The lanes
// that share a row take several of its elements in the same way.
#include "Analysis/Nests.h"
#include "Analysis/Summary.h"
#include "Transforms/Passes.h"
#include "Transforms/Schemes/Tiling.h"
#include "Tuning/Schedule.h"

#include <climits>

namespace acc2cuda::transforms {

using namespace ir;

static bool isLight(const Body &Statements) {
  constexpr unsigned MostInstructions = 112;
  bool HasLoops = false;
  walk(Statements, [&](Stmt &Node) {
    const auto *Simple = llvm::dyn_cast<Leaf>(&Node);
    HasLoops |= llvm::isa<Barrier>(Node) || (Simple && Simple->IsWhole);
  });
  return !HasLoops && !hasPartitionedLoop(Statements) &&
         unrolledCostOf(Statements) <= MostInstructions && !hasEffects(Statements) &&
         !exitsOf(Statements).any();
}

static bool isFreeToCoarsen(const Launch &Kernel, const std::vector<Loop *> &Loops) {
  // Below this the device is not full, and more threads are better.
  constexpr double FewestIterations = 1 << 18;
  double Iterations = 1;
  for (const Loop *Node : Loops) {
    if (!Node->Given.Gang.IsOn || !Node->Given.hasThreads())
      return false;
    Iterations *= static_cast<double>(tripCount(Node->Header)->constant().value_or(INT_MAX));
  }
  return Iterations >= FewestIterations && Kernel.GridSizes == std::array<ExprRef, 3>() &&
         Kernel.MostThreads <= 512 && isLight(Loops.back()->Inner);
}

static std::uint64_t elementSize(const analysis::Reference &Item) {
  return Item.Base.Var ? Item.Base.Var->Ty.innermost().Size : 0;
}

static std::uint64_t widestElement(const analysis::Summary &Facts) {
  std::uint64_t Widest = 0;
  for (const analysis::Reference &Item : Facts.References)
    Widest = std::max(Widest, elementSize(Item));
  return Widest;
}

/// Whether one iteration has enough loads in flight, and shares none with the next of \p Chosen.
/// Taking several would then only cost registers and threads.
static bool loadsEnoughAlone(const Launch &Kernel, const Loop &Chosen,
                             const analysis::Summary &Facts) {
  constexpr std::uint64_t EnoughBytes = 40;
  const analysis::SymbolId Counter = Facts.Counters.at(&Chosen);
  std::vector<const analysis::Reference *> Loads;
  const auto IsLoaded = [&](const analysis::Element &Wanted) {
    return llvm::any_of(Loads, [&](const analysis::Reference *Known) {
      return Known->Base == Wanted.Base && Known->Subscripts == Wanted.Subscripts &&
             Known->Member == Wanted.Member;
    });
  };
  std::uint64_t Bytes = 0;
  for (const analysis::Reference *Item : Facts.outside(Kernel.Inner)) {
    if (!Item->Reads || !Item->IsCertain || Item->IsInside || IsLoaded(*Item))
      continue;
    Loads.push_back(Item);
    Bytes += elementSize(*Item);
  }
  return Bytes >= EnoughBytes && llvm::none_of(Loads, [&](const analysis::Reference *Item) {
           analysis::Element Next = *Item;
           for (analysis::Polynomial &Subscript : Next.Subscripts)
             Subscript = Subscript.with(Counter, analysis::Polynomial::symbol(Counter) + 1);
           return IsLoaded(Next);
         });
}

/// The loads of such an iteration cannot pass the stores of the one before it.
static bool updatesScatteredElements(const Launch &Kernel, const std::vector<Loop *> &Loops,
                                     const analysis::Summary &Facts) {
  const std::vector<const analysis::Reference *> References = Facts.outside(Kernel.Inner);
  return llvm::any_of(References, [&](const analysis::Reference *Store) {
    return Store->Writes && !Store->IsAtomic && !Store->IsConditional && Store->IsCertain &&
           !isAffineIn(*Store, Loops, Facts) &&
           llvm::any_of(References, [&](const analysis::Reference *Load) {
             return Load->Reads && Load->Base == Store->Base;
           });
  });
}

/// Whether it reads one array in several places and divides several times. Each exact division has
/// a branch, which nvcc moves no load across.
static bool isDividingStencil(const Launch &Kernel, const analysis::Summary &Facts) {
  int Divisions = 0;
  forEachTree(Kernel.Inner, [&](const ExprRef &Code) {
    walk(Code, [&](const Expr &Node) {
      Divisions += Node.Kind == Expr::Divide && Node.Ty.Kind == ValueType::Floating ? 1 : 0;
    });
  });
  return Divisions > 1 && llvm::any_of(Facts.References, [&](const analysis::Reference &Item) {
           return llvm::count_if(Facts.References, [&](const analysis::Reference &Other) {
                    return Other.Base == Item.Base && Other.Subscripts != Item.Subscripts;
                  }) >= 4;
         });
}

void coarsen(Region &Code, PassContext &Context) {
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    auto *Outer = onlyChild(*Kernel);
    if (!Outer || Kernel->Nest)
      continue;
    const std::vector<Loop *> Loops = chainOf(*Outer);
    for (Loop *Row : Kernel->Fitted.Shape ? analysis::outermostChains(Loops.back()->Inner)
                                          : std::vector<Loop *>())
      if (!onlyChild(*Row) && isLight(Row->Inner))
        Row->Map.PerThread = isPureScalar(Row->Header) ? 8 : 4;
    if (!isFreeToCoarsen(*Kernel, Loops))
      continue;
    Loop &Chosen = *Loops[Loops.size() > 1 ? Loops.size() - 2 : 0];
    if (Chosen.Map.IsCollapsed || Loops.back()->Map.IsCollapsed)
      continue;
    const analysis::Summary Facts = analysis::summarise(Kernel->Inner);
    const bool AddsUp = !Outer->Reductions.empty() || !Kernel->BlockSums.empty();
    if (!AddsUp && updatesScatteredElements(*Kernel, Loops, Facts))
      continue;
    const bool IsWideStream =
        Loops.size() == 1 && Outer->Reductions.empty() && widestElement(Facts) >= 8;
    // A gang with its own sums stays for many iterations anyway.
    const unsigned OtherCount = Kernel->BlockSums.empty() || Loops.size() > 1 ? 4 : 16;
    const unsigned Several = IsWideStream && Kernel->BlockSums.empty() ? 2 : OtherCount;
    unsigned Count = !AddsUp && loadsEnoughAlone(*Kernel, Chosen, Facts) ? 1 : Several;
    if (Count > 1 && Loops.size() == 2 && !AddsUp && isDividingStencil(*Kernel, Facts)) {
      Chosen.Map.Prefetches = true;
      Count = 8;
    }
    if (tripCount(Chosen.Header)->constant().value_or(INT_MAX) >= std::int64_t{4} * Count)
      Chosen.Map.PerThread = Context.Tuning.choose(Code, *Kernel, "each", Count, {1, 2, 4, 8, 16});
  }
}

} // namespace acc2cuda::transforms
