#include "IR/Folds.h"

namespace acc2cuda::ir {

const char *spelling(ReductionOp Op) {
  static constexpr const char *Spellings[] = {"+", "*", "max", "min", "&", "|", "^", "&&", "||"};
  return Spellings[static_cast<int>(Op)];
}

FoldRule FoldRule::with(const FoldRule &Other) const {
  return {Kind == Other.Kind && OrEqual == Other.OrEqual ? Kind : Irregular, OrEqual,
          MeetsNegativeZero || Other.MeetsNegativeZero};
}

std::string FoldRule::functor(ReductionOp Op) const {
  static constexpr const char *Names[] = {"Sum",   "Product", "Maximum",    "Minimum",  "BitAnd",
                                          "BitOr", "BitXor",  "LogicalAnd", "LogicalOr"};
  if (Kind != NewIf && Kind != OldIf)
    return std::string("acc2cuda::") + Names[static_cast<int>(Op)] +
           (Kind == SkipsNan ? "Number" : "");
  return std::string(Kind == NewIf ? "acc2cuda::NewIf" : "acc2cuda::OldIf") +
         (Op == ReductionOp::Maximum ? "Greater" : "Less") + (OrEqual ? "OrEqual" : "");
}

} // namespace acc2cuda::ir
