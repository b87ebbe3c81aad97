// What the `routine` directives say about functions, and which functions hold parallel loops.
#ifndef ACC2CUDA_FRONTEND_FUNCTIONS_ROUTINES_H
#define ACC2CUDA_FRONTEND_FUNCTIONS_ROUTINES_H

#include "Frontend/Unit.h"

namespace acc2cuda::frontend {

class Routines {
public:
  /// Reports the directives that apply to no function.
  explicit Routines(Unit &Source);

  /// Null if the function has none.
  const Directive *directiveOf(const clang::FunctionDecl &Function) const;
  /// What device code calls in place of \p Function: itself, unless it has a `bind` clause.
  const clang::FunctionDecl &onDevice(const clang::FunctionDecl &Function) const;
  /// The first `loop` directive that could be parallel, or with \p OfGangs is for gangs, in the
  /// function or in what it calls. Null if there is none.
  const Directive *parallelLoopIn(const clang::FunctionDecl &Function, bool OfGangs = false) const;
  /// Whether the function, or what it calls, has a gang loop or is a gang routine that files share.
  bool isForGangs(const clang::FunctionDecl &Function) const;

  /// The definitions with a `routine` directive that other files may call.
  std::vector<const clang::FunctionDecl *> exported() const;
  bool isExported(const clang::FunctionDecl &Function) const;

private:
  /// A function, or a variable that holds a lambda.
  struct Candidate {
    const clang::NamedDecl *Named;
    const clang::FunctionDecl *Function;
  };

  void collect(const clang::DeclContext &Scope);
  std::vector<const clang::FunctionDecl *> named(const std::string &Name) const;
  const clang::FunctionDecl *after(const Directive &Written) const;
  void bind(const clang::FunctionDecl &Function, const Clause &Given);
  void checkLevels(const Directive &Loop) const;
  /// The function and those that it calls, unless they are `seq`.
  std::vector<const clang::FunctionDecl *> reachedFrom(const clang::FunctionDecl &Function) const;

  Unit &Source;
  /// In the order of the text.
  std::vector<Candidate> Candidates;
  std::map<const clang::FunctionDecl *, const Directive *> Directives;
  std::map<const clang::FunctionDecl *, const clang::FunctionDecl *> Targets;
  bool HasMain = false;
  mutable std::map<const clang::FunctionDecl *, bool> AreForGangs;
};

} // namespace acc2cuda::frontend

#endif
