// What an expression does to memory. The IR derives this from its trees.
#ifndef ACC2CUDA_IR_ACCESS_H
#define ACC2CUDA_IR_ACCESS_H

#include "IR/Folds.h"
#include "IR/Variable.h"

#include <vector>

namespace acc2cuda::ir {

using ExprRef = std::shared_ptr<const Expr>;

/// A variable, or what it points to, or a part of either.
struct Place {
  /// Null for memory behind a pointer that has no name.
  Variable *Var = nullptr;
  bool IsTarget = false;
  /// Outermost first, up to the first member.
  std::vector<ExprRef> Subscripts;
  /// Distinct members of one element do not overlap. Empty for the whole element.
  std::string Member;
  /// It lies somewhere inside the element, so that later subscripts say nothing.
  bool IsInsideElement = false;
  /// Any element may be meant.
  bool IsAnywhere = false;
  /// It is in an array inside the element, at a subscript that is not constant.
  bool HasHiddenSubscript = false;
  /// The node that names the element. Null if the program has only its address.
  ExprRef Element = nullptr;

  static Place whole(Variable *Var) { return {Var, false, {}, ""}; }

  bool isWholeVariable() const {
    return Var && !IsTarget && Subscripts.empty() && !IsInsideElement && !IsAnywhere;
  }
};

struct Access {
  Place What;
  Location Where;
  bool Reads = false;
  bool Writes = false;
  /// Its address is passed on, so that the type must stay as the user wrote it.
  bool TakesAddress = false;
  /// It may not happen when the expression is evaluated.
  bool IsConditional = false;
  /// What holds when it happens, from `?:`, `&&` and `||`.
  std::vector<ExprRef> Guards;
  /// It is part of an `atomic` construct.
  bool IsAtomic = false;
  /// It only folds a value into the variable.
  std::optional<ReductionOp> Update;
  FoldRule Rule;
  /// What is stored in a tracked variable, if that is known.
  ExprRef Value;
};

} // namespace acc2cuda::ir

#endif
