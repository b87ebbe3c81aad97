// A thread counts its iterations in 64 bits unless 32 are provably enough: there are at most 2^31
// iterations, and a stride is below 2^31, so that no unsigned sum wraps round.
#include "Analysis/Nests.h"
#include "Transforms/Passes.h"

#include <climits>
#include <cmath>

namespace acc2cuda::transforms {

using namespace ir;

static double mostTrips(const LoopHeader &Header) {
  if (const std::optional<std::int64_t> Trips = tripCount(Header)->constant())
    return static_cast<double>(*Trips);
  const Type &Index = Header.Index->Ty;
  // A loop that ends has each value of its index at most once.
  if (Header.MayWrap)
    return std::ldexp(1, static_cast<int>(8 * Index.Size));
  const bool IsInt = Index.Kind == Type::Integer && Index.IsSigned && Index.Size <= 4;
  const ExprRef &Low = Header.CountsDown ? Header.Limit : Header.First;
  const bool HasIntTop = Header.CountsDown ? IsInt : Header.HasIntLimit;
  const std::int64_t Lowest = Header.CountsDown && !Header.IncludesLimit ? -1 : 0;
  return HasIntTop && Low->constant() >= Lowest ? INT_MAX : static_cast<double>(LLONG_MAX);
}

void narrowCounters(Region &Code, PassContext & /*Context*/) {
  constexpr std::int64_t MostGangs = 1 << 18;
  for (const Launch *Kernel : collect<Launch>(Code.Statements)) {
    const ExprRef &Gangs = Kernel->GridSizes[0];
    const bool HasShortStride = !Gangs || Gangs->constant().value_or(LLONG_MAX) <= MostGangs;
    for (Loop *Node : collect<Loop>(Kernel->Inner)) {
      if (!Node->isPartitioned() || Node->Map.IsCollapsed)
        continue;
      double Trips = mostTrips(Node->Header);
      for (const Loop *Next = onlyChild(*Node); Next && Next->Map.IsCollapsed;
           Next = onlyChild(*Next))
        Trips *= std::max(1.0, mostTrips(Next->Header));
      Node->Map.HasNarrowCounter =
          Trips <= INT_MAX && (HasShortStride || Node->Map.Blocks != Axis::X);
    }
  }
}

} // namespace acc2cuda::transforms
