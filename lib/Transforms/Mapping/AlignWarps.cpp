// A loop over the interior of a row starts at 1 or so, which would make every warp straddle two
// memory segments. Dealing threads from index 0 idles the first few and aligns the rest.
#include "Transforms/Passes.h"

namespace acc2cuda::transforms {

using namespace ir;

void alignWarps(Region &Code, PassContext & /*Context*/) {
  constexpr std::int64_t LargestHalo = 8;
  constexpr std::int64_t ShortestRow = 128;
  for (Loop *Node : collect<Loop>(Code.Statements)) {
    const LoopHeader &Header = Node->Header;
    const Loop *Next = onlyChild(*Node);
    const std::int64_t First = Header.First->constant().value_or(0);
    Node->Map.StartsAtZero = Node->Map.Threads == Axis::X && !Node->MeetsAtBarrier &&
                             Node->Map.Blocks != Axis::None && !Node->Map.IsCollapsed &&
                             !(Next && Next->Map.IsCollapsed) && First > 0 &&
                             First <= LargestHalo && !Header.CountsDown && !Header.MayWrap &&
                             Header.Step->constant() == 1 &&
                             tripCount(Header)->constant().value_or(ShortestRow) >= ShortestRow &&
                             Header.Limit->constant().value_or(0) < (std::int64_t{1} << 30);
  }
}

} // namespace acc2cuda::transforms
