// A region in a member function has the members that it names as variables of its own, while the
// functions that it calls reach them through the object. This finds out what those functions use.
#ifndef ACC2CUDA_FRONTEND_CXX_MEMBERUSES_H
#define ACC2CUDA_FRONTEND_CXX_MEMBERUSES_H

#include "clang/AST/ExprCXX.h"

#include <set>

namespace acc2cuda::frontend {

class MemberUses {
public:
  /// Covers \p Region and all that it calls, but for the members that it names plainly.
  explicit MemberUses(const clang::Stmt &Region) { visit(&Region, /*IsInRegion=*/true); }

  /// These go by the class, and so hold for any object of it.
  bool mayUse(const clang::FieldDecl &Field) const { return Used.includes(Field); }
  bool mayChange(const clang::FieldDecl &Field) const { return Changed.includes(Field); }

private:
  struct Parts {
    std::set<const clang::FieldDecl *> Fields;
    std::set<const clang::CXXRecordDecl *> Objects;

    bool includes(const clang::FieldDecl &Field) const;
  };

  void visit(const clang::Stmt *Node, bool IsInRegion, bool IsLoaded = false);
  void visitCall(const clang::FunctionDecl *Callee, const clang::Stmt &Call);

  Parts Used, Changed;
  std::set<const clang::FunctionDecl *> Visited;
};

} // namespace acc2cuda::frontend

#endif
