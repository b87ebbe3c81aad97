// Simple questions about Clang's statements and expressions.
#ifndef ACC2CUDA_SOURCE_SYNTAX_H
#define ACC2CUDA_SOURCE_SYNTAX_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

namespace acc2cuda::frontend {

/// Visits \p Root and all that is in it, parents first.
void forEachNode(const clang::Stmt *Root, llvm::function_ref<void(const clang::Stmt &)> Visit);
/// The first `break` or `continue` of class \p Kind that leaves \p Root, or null.
const clang::Stmt *findExit(const clang::Stmt *Root, clang::Stmt::StmtClass Kind);

/// \p Code without its parentheses and implicit nodes.
const clang::Expr *withoutWrapping(const clang::Expr *Code);
/// A reference that stands for the binding, with the initialiser of the whole if that is a
/// reference. Null for a bit-field.
const clang::VarDecl *variableOf(const clang::BindingDecl &Binding);
/// The variable that \p Code is, or null.
const clang::VarDecl *variableIn(const clang::Expr *Code);
bool mentions(const clang::Stmt *Code, const clang::VarDecl *Var);
/// What \p Node itself assigns, increments or decrements, or null.
const clang::Expr *storedBy(const clang::Stmt &Node);
/// Whether an assignment, an increment or a decrement in \p Code names the variable as its target.
bool assignsTo(const clang::Stmt &Code, const clang::VarDecl &Var);
/// Whether \p Node only loads from its operands or stores to them. \p IsValueOnly says the same of
/// its parent.
bool takesOnlyValues(const clang::Stmt &Node, bool IsValueOnly);
/// Whether \p Code does anything with the variable but load from it and store to it, or lets a
/// lambda that it holds reach the variable itself.
bool isAddressed(const clang::Stmt *Code, const clang::VarDecl *Var);
/// Whether two expressions are written alike, and change nothing.
bool areSame(const clang::Expr *First, const clang::Expr *Second, const clang::ASTContext &Ast);
/// The value of an integer expression, if it is constant and fits.
std::optional<std::int64_t> foldedValue(const clang::Expr &Code, const clang::ASTContext &Ast);

} // namespace acc2cuda::frontend

#endif
