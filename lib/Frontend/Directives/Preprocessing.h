// Watches the preprocessor. Each directive is recorded, and the parser gets a carrier in its place,
// so that Clang resolves the operands and the tree shows what the directive applies to:
//
//   if ((void)(operand), (void)sizeof((variable), 0), 0) { (void)0; } else <statement>
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_PREPROCESSING_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_PREPROCESSING_H

#include "Frontend/Directives/MacroExpansions.h"

namespace acc2cuda::frontend {

/// It must live as long as the parser.
class Watcher {
public:
  Watcher(clang::Preprocessor &PP, Unit &Found);
  Watcher(const Watcher &) = delete;
  Watcher &operator=(const Watcher &) = delete;
  ~Watcher();

  /// After the directives have their statements. Empty if no macro has to be written out.
  ChangedFiles expandMacros() const;

private:
  class State;
  std::unique_ptr<State> Self;
};

} // namespace acc2cuda::frontend

#endif
