// OpenARC's pragmas. They name variables and loops by their spelling, and so need no carrier.
#ifndef ACC2CUDA_FRONTEND_DIRECTIVES_ANNOTATIONS_H
#define ACC2CUDA_FRONTEND_DIRECTIVES_ANNOTATIONS_H

#include "IR/Stmt.h"
#include "Source/Reporter.h"
#include "Source/SourceText.h"

namespace acc2cuda::frontend {

struct Annotation {
  clang::SourceLocation Where;
  FileRange Bytes;
  std::string Text;
  /// The first token of the statement that it is on, after any other directives.
  clang::SourceLocation Target;

  std::vector<ir::Hint> Hints;
  std::vector<ir::CustomClause> Custom;
  std::vector<std::string> Permutation;
  std::string UnrollHint;
  bool KeepsLoopOrder = false;
  /// Some compute region has taken it.
  bool IsUsed = false;

  bool needsLoop() const { return !Permutation.empty() || !UnrollHint.empty(); }
};

/// Fills in \p Result from the tokens after `openarc`, which end with the end of the line.
/// \p CustomClauses are those of plug-ins.
void parseAnnotation(llvm::ArrayRef<clang::Token> Tokens, const clang::Preprocessor &PP,
                     const std::set<std::string> &CustomClauses, Annotation &Result,
                     Reporter &Report);

} // namespace acc2cuda::frontend

#endif
