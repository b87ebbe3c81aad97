// Gives nodes the user's spelling: the text round their operands, with a slot for each.
#ifndef ACC2CUDA_FRONTEND_READERS_SPELLING_H
#define ACC2CUDA_FRONTEND_READERS_SPELLING_H

#include "IR/Builders.h"
#include "Source/SourceText.h"

namespace acc2cuda::frontend {

/// A node that has no spelling yet.
struct Draft {
  explicit Draft(ir::Expr::Operator Kind = ir::Expr::Opaque, ir::ValueType Ty = {})
      : Node(ir::definition(Kind, Ty)) {}

  /// \p Shown is where the text has the operand, if it does.
  Draft &add(ir::ExprRef Operand, clang::SourceRange Shown = {}) {
    Node.Operands.push_back(std::move(Operand));
    Ranges.push_back(Shown);
    return *this;
  }
  Draft &add(ir::ExprRef Operand, const clang::Expr *Shown) {
    return add(std::move(Operand), Shown->getSourceRange());
  }

  ir::Operation Node;
  std::vector<clang::SourceRange> Ranges;
  /// The accesses that follow the node's own, and that its text does not show.
  std::vector<ir::ExprRef> After;
  /// The first operand is the body of the function that the text calls.
  bool IsInlined = false;
  bool DropsComments = false;
};

/// The node with the text of \p Range, or with its usual spelling if that is invalid.
ir::ExprRef spell(Draft Unspelled, clang::SourceRange Range, const SourceText &Text);

} // namespace acc2cuda::frontend

#endif
