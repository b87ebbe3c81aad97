// What an update does where the mathematical operator leaves a choice: with a NaN, with zeros of
// both signs, and with an integer that stands for a truth value.
#ifndef ACC2CUDA_IR_FOLDS_H
#define ACC2CUDA_IR_FOLDS_H

#include <string>

namespace acc2cuda::ir {

enum class ReductionOp : unsigned char {
  Sum,
  Product,
  Maximum,
  Minimum,
  BitAnd,
  BitOr,
  BitXor,
  LogicalAnd,
  LogicalOr,
};

/// As in a reduction clause.
const char *spelling(ReductionOp Op);

struct FoldRule {
  enum Form : unsigned char {
    Plain,     ///< The operator says all, or a clause has asked for the operator's own rule.
    SkipsNan,  ///< `m = fmax(m, e)`
    NewIf,     ///< `m = e > m ? e : m`, which keeps a NaN in `m` and passes over one in `e`.
    OldIf,     ///< `m = m > e ? m : e`, which starts again at each NaN.
    Truth,     ///< `m = m || e`, where `m` may at first be neither 0 nor 1.
    Irregular, ///< The updates differ, or a conversion loses a part of each step.
  };

  Form Kind = Plain;
  /// The comparison also holds for equal values.
  bool OrEqual = false;
  /// A value may be -0.0, so that it matters which of two equal ones is kept.
  bool MeetsNegativeZero = false;

  /// Whether the result depends on the order of the iterations.
  bool needsOrder() const { return Kind >= OldIf || (Kind == NewIf && MeetsNegativeZero); }
  /// The rule of a loop that has both updates.
  FoldRule with(const FoldRule &Other) const;
  /// The class template of include/acc2cuda that combines partial results.
  std::string functor(ReductionOp Op) const;
};

} // namespace acc2cuda::ir

#endif
