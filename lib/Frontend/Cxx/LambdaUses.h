// What a lambda takes from the function round it. In a template this goes by the template's text,
// where Clang has not yet worked out the captures.
#ifndef ACC2CUDA_FRONTEND_CXX_LAMBDAUSES_H
#define ACC2CUDA_FRONTEND_CXX_LAMBDAUSES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

struct LambdaUses {
  /// The lambda as it is written. Null if the user's files do not have it.
  const clang::LambdaExpr *Code = nullptr;
  /// The variables, constants and types, and whether any use of each is evaluated.
  llvm::MapVector<const clang::NamedDecl *, bool> Locals;
  /// The places of `this`, and whether the text leaves it out there.
  std::map<clang::SourceLocation, bool> Objects;
  /// The variables that a lambda inside it uses, and those whose `decltype` it takes.
  std::set<const clang::NamedDecl *> Nested, Inspected;
  /// The variables with which it may do more than take the value.
  std::set<const clang::NamedDecl *> Addressed;
  bool HasNestedLambda = false;
  /// The functions that it names.
  std::set<const clang::Decl *> Functions;
};

LambdaUses findUses(const clang::CXXRecordDecl &Closure, const Unit &Source);

} // namespace acc2cuda::frontend

#endif
