// In a member function, a region takes each data member that it names as a variable of its own,
// like a reference. Kernels then need no access to the class, and the passes see plain arrays and
// scalars. The same goes for the parts of a container.
#ifndef ACC2CUDA_FRONTEND_CXX_MEMBERS_H
#define ACC2CUDA_FRONTEND_CXX_MEMBERS_H

#include "Source/SourceText.h"
#include "clang/AST/ExprCXX.h"

namespace acc2cuda::frontend {

/// The variable for `this`, or for a data member of `*this`. Null for any other expression.
const clang::VarDecl *memberVariable(const clang::Expr &Code);
/// The member that \p Var stands for, or null.
const clang::FieldDecl *fieldOf(const clang::VarDecl &Var);
/// That member on the host, with the qualifier that it needs if another hides it: `this->Base::x`.
std::string throughThis(const clang::VarDecl &Var, const SourceText &Text);
bool standsForThis(const clang::VarDecl &Var);
/// Whether \p Field, which may be null, goes on past the end of its struct, as `v[]` and `v[1]`
/// may.
bool isFlexible(const clang::FieldDecl *Field);

/// A pointer to the elements of a standard container, and their number.
const clang::VarDecl &elementsOf(const clang::VarDecl &Container);
const clang::VarDecl &sizeOfContainer(const clang::VarDecl &Container);
/// The container that \p Var is one of those two for, or null.
const clang::VarDecl *containerOf(const clang::VarDecl &Var);

/// These variables belong to one tree, which is about to end.
void forgetMembers();

} // namespace acc2cuda::frontend

#endif
