// Recognises the statements that fold a value into a variable, as a reduction does.
#ifndef ACC2CUDA_FRONTEND_READERS_UPDATES_H
#define ACC2CUDA_FRONTEND_READERS_UPDATES_H

#include "IR/Expr.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace acc2cuda::frontend {

/// Gives the tree of an expression that has been read, and else null.
using TreeFinder = llvm::function_ref<ir::ExprRef(const clang::Expr *)>;

struct FoldedUpdate {
  /// Null for an element, which is then what the expression stores to last.
  const clang::VarDecl *Var;
  ir::ReductionOp Op;
  ir::FoldRule Rule;
};

/// Such as `s += e`, `s = e * s`, `m = fmax(m, e)` or `if (e > m) m = e;`.
std::optional<FoldedUpdate> matchUpdate(const clang::Stmt &Node, const clang::ASTContext &Ast,
                                        TreeFinder TreeOf);

} // namespace acc2cuda::frontend

#endif
