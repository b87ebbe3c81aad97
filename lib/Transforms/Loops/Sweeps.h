// Loops that one thread runs from end to end, and the elements that their bodies use.
#ifndef ACC2CUDA_TRANSFORMS_LOOPS_SWEEPS_H
#define ACC2CUDA_TRANSFORMS_LOOPS_SWEEPS_H

#include "Analysis/Summary.h"

namespace acc2cuda::transforms {

bool isSweep(const ir::Loop &Node);

/// Spells the elements that the statements of a body use so that they hold at its top.
class Forwarder {
public:
  explicit Forwarder(const ir::Loop &Node);

  /// Null if there is no such spelling, or if \p Use lies deeper in the body.
  ir::ExprRef elementOf(const analysis::Reference &Use) const;

private:
  using Definitions = std::map<const ir::Variable *, ir::ExprRef>;

  void define(ir::Variable *Var, const ir::Expr &Code, const Definitions &Here,
              Definitions &Known) const;
  ir::ExprRef substitute(const ir::ExprRef &Code, const Definitions &Known) const;

  ir::VariableSet Changed;
  std::map<const ir::Stmt *, Definitions> Before;
};

} // namespace acc2cuda::transforms

#endif
