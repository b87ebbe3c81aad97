// What the function round a region does with the variables that the region uses.
#ifndef ACC2CUDA_FRONTEND_HOST_HOSTFACTS_H
#define ACC2CUDA_FRONTEND_HOST_HOSTFACTS_H

#include "Frontend/Unit.h"

namespace clang {
class AnalysisDeclContext;
} // namespace clang

namespace acc2cuda::frontend {

class HostFacts {
public:
  HostFacts(const Unit &Source, const clang::FunctionDecl &Function);
  HostFacts(const HostFacts &) = delete;
  HostFacts &operator=(const HostFacts &) = delete;
  ~HostFacts();

  /// Whether the host may read the value that \p Var has when the construct ends.
  bool isLiveAfter(const clang::VarDecl &Var, const Directive &Construct) const;
  /// Whether the host code of the function takes the address, or binds a reference.
  bool isAddressed(const clang::VarDecl &Var) const { return Addressed.count(&Var) != 0; }
  bool mayBePresent(const clang::VarDecl &Var) const;
  /// An estimate, which overlooks what constructors do without a directive.
  bool isLikelyPresent(const clang::VarDecl &Var) const;
  /// Whether the methods of the type, or of its parts, have directives that move data.
  bool hasDataDirectives(clang::QualType Ty) const;
  /// Whether \p Var is an array or a struct that gets no value, and gives none, outside the
  /// construct.
  bool isOnlyUsedIn(const clang::VarDecl &Var, const Directive &Construct) const;

private:
  bool isReachableElsewhere(const clang::VarDecl &Var) const;
  void findAddresses(const clang::Stmt *Node, bool IsValueOnly);

  const Unit &Source;
  std::unique_ptr<clang::AnalysisDeclContext> Flow;
  /// Those whose address the host takes, and those that a data clause names.
  std::set<const clang::VarDecl *> Addressed, Mapped;
  std::map<const clang::VarDecl *, unsigned> Mentions;
};

} // namespace acc2cuda::frontend

#endif
