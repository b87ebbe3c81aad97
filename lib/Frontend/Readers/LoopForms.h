// Recognises `for` loops whose iterations can be counted before they start.
#ifndef ACC2CUDA_FRONTEND_READERS_LOOPFORMS_H
#define ACC2CUDA_FRONTEND_READERS_LOOPFORMS_H

#include "Frontend/Readers/ExprReader.h"

namespace acc2cuda::frontend {

/// The parts of `for (Index = First; Index < Limit; Index += Step)`.
struct LoopForm {
  const clang::VarDecl *Index = nullptr;
  bool DeclaresIndex = false;
  const clang::Expr *First = nullptr, *Limit = nullptr;
  /// Null for `++` and `--`.
  const clang::Expr *Step = nullptr;
  bool Subtracts = false;
  /// With the index on the left.
  clang::BinaryOperatorKind Comparison = clang::BO_LT;

  /// What is wrong with the loop's header, if anything, and where.
  const char *Problem = nullptr;
  clang::SourceLocation ProblemAt;
};

LoopForm matchLoop(const clang::ForStmt &Node, const clang::ASTContext &Ast);

/// \p Form has no problem. Declares the index if the loop does.
ir::LoopHeader readHeader(const clang::ForStmt &Node, const LoopForm &Form, Unit &Source,
                          Variables &Names, ExprReader &Reader);

/// What the body does that keeps the header from counting its iterations, or null.
const char *bodyProblem(const ir::Loop &Node);

} // namespace acc2cuda::frontend

#endif
