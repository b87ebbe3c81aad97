// The IR's operators and types for Clang's.
#ifndef ACC2CUDA_FRONTEND_READERS_OPERATORS_H
#define ACC2CUDA_FRONTEND_READERS_OPERATORS_H

#include "IR/Builders.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace acc2cuda::frontend {

ir::ValueType valueTypeOf(clang::QualType Ty, const clang::ASTContext &Ast);
ir::Expr::Binding bindingOf(const clang::Expr &Code);

// These give Opaque for what the IR has no operator.
ir::Expr::Operator operatorOf(clang::BinaryOperatorKind Kind);
ir::Expr::Operator operatorOf(const clang::UnaryOperator &Code);
ir::Expr::Operator operatorOf(const clang::CastExpr &Code, const clang::ASTContext &Ast);
/// For any operator that stores nothing. It has no operands yet.
ir::Operation operationOf(const clang::BinaryOperator &Code, const clang::ASTContext &Ast);

} // namespace acc2cuda::frontend

#endif
